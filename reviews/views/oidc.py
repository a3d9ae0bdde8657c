"""Signing in through the OpenID Connect provider. Its libraries are loaded only where there is one."""

from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from reviews import identities
from reviews.access import UserRequest
from reviews.oidc_adapter import failed


def _through(name: str, request: HttpRequest, provider_id: str) -> HttpResponse:
    if not provider_id:
        raise Http404
    from jwt import PyJWTError

    view: Callable[..., HttpResponse] = import_string(f"allauth.socialaccount.providers.openid_connect.views.{name}")
    try:
        return view(request, provider_id)
    except (OSError, KeyError, PyJWTError) as error:  # The provider is out of reach, or its answer lacks something.
        return failed(request, error)


@login_not_required
@never_cache
@require_POST
def begin(request: HttpRequest, provider_id: str) -> HttpResponse:
    response = _through("login", request, provider_id)
    if (address := response["Location"]).startswith("/"):
        return response
    # Browsers hold every redirect after a form to form-action, and a provider may pass people on to any host.
    page = render(request, "socialaccount/leaving.html", {"address": address, "provider": settings.OIDC_NAME})
    page["Refresh"] = f"0; url={address}"
    return page


@login_not_required
@never_cache
@require_GET
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _through("callback", request, provider_id)


@require_POST
def disconnect(request: UserRequest) -> HttpResponse:
    identities.disconnect(request.user)
    messages.success(request, "You now sign in with your password.")
    return redirect("reviews:account")
