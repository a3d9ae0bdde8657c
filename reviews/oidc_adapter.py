"""Hands allauth's OpenID Connect sign-in over to Concord's own rule of who may have an account."""

import logging
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import Resolver404, resolve, reverse

from reviews.identities import admit
from reviews.models.invitations import Invitation, digest_of
from reviews.refusal import Refused

logger = logging.getLogger(__name__)


def turned_back(request: HttpRequest, reason: str) -> HttpResponse:
    messages.error(request, reason)
    return redirect("reviews:account" if request.user.is_authenticated else "account_login")


def failed(request: HttpRequest, cause: object) -> HttpResponse:
    logger.warning("OpenID Connect sign-in failed: %r", cause)
    return turned_back(request, "Your sign-in provider did not complete the sign-in. Try again.")


def _invitation_token(path: str) -> str:
    try:
        match = resolve(path)
    except Resolver404:
        return ""
    return str(match.kwargs["token"]) if match.view_name == "reviews:join" else ""


class OidcAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return False

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        if sociallogin.is_existing or sociallogin.state.get("process") == "connect":
            return
        address = next(iter(sociallogin.email_addresses), None)
        token = _invitation_token(sociallogin.state.get("next", ""))
        try:
            with transaction.atomic():
                user = admit(
                    email=address.email if address else "",
                    is_verified=bool(address and address.verified),
                    name=str(sociallogin.account.get_provider_account().get_user_data().get("name") or ""),
                    token=token,
                )
                sociallogin.connect(request, user)
        except Refused as refusal:
            raise ImmediateHttpResponse(turned_back(request, str(refusal))) from refusal
        if token and not Invitation.objects.open().filter(digest=digest_of(token)).exists():
            sociallogin.state["next"] = reverse("home")

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        return reverse("reviews:account")

    def on_authentication_error(
        self, request: HttpRequest, provider: object, error: object = None, exception: object = None, **more: Any
    ) -> None:
        raise ImmediateHttpResponse(failed(request, exception or request.GET.get("error") or error))
