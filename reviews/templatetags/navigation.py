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
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if is_current else "false", label)
