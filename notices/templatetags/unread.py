from django import template

from notices.models import Notice
from reviews.models import User

register = template.Library()


@register.inclusion_tag("notices/_count.html")
def notices_link(user: User) -> dict[str, int]:
    return {"count": Notice.objects.of(user).unread().count()}
