from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest
from django.urls import reverse


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("reviews:account")

    def is_reauthentication_required(self, *, app: str, **kwargs: object) -> bool:
        """Before a change to how someone signs in, unless they have neither a password nor a code to give."""
        return app in ("allauth.mfa", "allauth.socialaccount") and bool(
            self.get_reauthentication_methods(self.request.user)
        )
