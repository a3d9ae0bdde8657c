from django.http import HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from reviews.access import UserRequest


@never_cache
@require_safe
def session(request: UserRequest) -> HttpResponse:
    """Tells a page that has been open for a while who is signed in now, and with which token."""
    return JsonResponse({"user": request.user.pk, "token": get_token(request)})
