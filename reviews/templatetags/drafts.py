from base64 import b64encode

from django import template
from django.utils.crypto import salted_hmac
from django.utils.html import format_html

from reviews.models import User

register = template.Library()


@register.simple_tag
def draft_key(user: User) -> str:
    """The key with which a browser encrypts this person's unsent work. Only for pages that are never cached."""
    key = salted_hmac("concord.drafts", str(user.pk), algorithm="sha256").digest()
    return format_html('<meta name="draft-key" content="{}">', b64encode(key).decode())
