from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def ways_in() -> dict[str, object]:
    """What the operator has set up."""
    return {"mail": settings.SENDS_MAIL, "sign_up": settings.OPEN_SIGNUP, "provider": settings.OIDC_NAME}
