"""The pages of allauth that Concord uses, under the names that allauth looks for."""

from allauth.account import views
from django.conf import settings
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache
from django.views.generic import RedirectView

from reviews.access import View
from reviews.views import oidc


def _two_factor(name: str) -> View:
    """Imported on first use, since these views load cryptography."""

    @never_cache
    def view(request: HttpRequest) -> HttpResponseBase:
        loaded: View = import_string(f"allauth.mfa.{name}")
        return loaded(request)

    return view


@login_not_required
def _ask_for_code(request: HttpRequest) -> HttpResponseBase:
    # allauth takes a post without a code for a security key's, which Concord does not offer.
    if request.method == "POST" and "code" not in request.POST:
        return redirect("mfa_authenticate")
    response = _two_factor("base.views.authenticate")(request)
    if request.user.is_anonymous and response.get("Location") == reverse("account_login"):
        # The operator may have cleared the second factor, and a half-done sign-in would lead straight back here.
        logout(request)
    return response


_to_account = RedirectView.as_view(pattern_name="reviews:account")
_provider = {"provider_id": settings.OIDC_ISSUER}

urlpatterns = [
    path("login/", views.login, name="account_login"),
    path("logout/", views.logout, name="account_logout"),
    path("inactive/", views.account_inactive, name="account_inactive"),
    path("reauthenticate/", views.reauthenticate, name="account_reauthenticate"),
    path("password/change/", views.password_change, name="account_change_password"),
    # Someone without a password cannot add one, which would outlast their account at the provider.
    path("password/set/", _to_account, name="account_set_password"),
    path("2fa/", _to_account, name="mfa_index"),
    path("2fa/authenticate/", _ask_for_code, name="mfa_authenticate"),
    path("2fa/reauthenticate/", _two_factor("base.views.reauthenticate"), name="mfa_reauthenticate"),
    path("2fa/on/", _two_factor("totp.views.activate_totp"), name="mfa_activate_totp"),
    path("2fa/off/", _two_factor("totp.views.deactivate_totp"), name="mfa_deactivate_totp"),
    path("2fa/codes/", _two_factor("recovery_codes.views.view_recovery_codes"), name="mfa_view_recovery_codes"),
    path(
        "2fa/codes/new/",
        _two_factor("recovery_codes.views.generate_recovery_codes"),
        name="mfa_generate_recovery_codes",
    ),
    path("oidc/login/", oidc.begin, _provider, name="openid_connect_login"),
    path("oidc/callback/", oidc.callback, _provider, name="openid_connect_callback"),
    path("oidc/disconnect/", oidc.disconnect, name="oidc_disconnect"),
]
