from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def tab(context: template.Context, label: str, view: str) -> str:
    """A link to one of the review's pages, marked while the person is on it or on a page below it."""
    request = context["request"]
    review = request.member.review
    url = reverse(view, args=[review.slug])
    is_current = request.path == url or (url != review.get_absolute_url() and request.path.startswith(url))
    return _link(label, url, is_current=is_current)


@register.simple_tag(takes_context=True)
def subtab(context: template.Context, label: str, view: str) -> str:
    """A link among a tab's own pages, marked only on that page."""
    request = context["request"]
    url = reverse(view, args=[request.member.review.slug])
    return _link(label, url, is_current=request.path == url)


def _link(label: str, url: str, *, is_current: bool) -> str:
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if is_current else "false", label)
