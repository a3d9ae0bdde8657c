"""A person's own account, and the pages that one-time links open."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from allauth.account.utils import perform_login
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from reviews import account_mail, accounts, identities, invitations, links
from reviews.access import UserRequest, View
from reviews.forms import AccountForm, AddressForm, NameForm, PasswordForm
from reviews.models import User
from reviews.posting import posted
from reviews.refusal import Refused


def too_many(request: HttpRequest) -> HttpResponse:
    return render(request, "account/too_many.html", status=429)


def by_link(view: View) -> View:
    """A page whose address is the secret that opens it."""

    @login_not_required
    @never_cache
    @sensitive_post_parameters("password")
    @wraps(view)
    def opened(request: HttpRequest, **kwargs: Any) -> Any:
        if request.method == "POST" and not ratelimit.consume(request, action="signup"):
            return too_many(request)
        try:
            response = view(request, **kwargs)
        except accounts.DeadLink as reason:
            response = render(request, "account/dead_link.html", {"reason": reason}, status=410)
        # Not no-referrer: browsers would then post with "Origin: null", which fails the CSRF check.
        response["Referrer-Policy"] = "strict-origin"
        return response

    return opened


def _ask_to_confirm(request: HttpRequest, user: User) -> None:
    try:
        account_mail.mail_confirmation_link(user)
    except Refused as refusal:
        messages.warning(request, f"Your address is not confirmed yet. {refusal}")
    else:
        messages.info(request, f"Open the link mailed to {user.email}, so that you can reset your password by mail.")


def _sign_in_through(
    request: HttpRequest, form: Form, act: Callable[..., User], template: str, then: str = "/", **context: object
) -> HttpResponse:
    if form.is_valid():
        try:
            user = act(**form.cleaned_data)
        except accounts.DeadLink:
            raise
        except Refused as refusal:
            form.add_error("email" if "email" in form.fields else None, str(refusal))
        else:
            if request.user.is_authenticated:
                logout(request)
            if user.email_is_unproven and settings.SENDS_MAIL:
                _ask_to_confirm(request, user)
            # This asks for the second factor of an account that has one.
            response: HttpResponse = perform_login(request, user, redirect_url=then)
            return response
    return render(request, template, {"form": form, **context})


@by_link
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    links.check_first_account_link(token)
    act = partial(links.create_first_account, token)
    return _sign_in_through(request, AccountForm(posted(request)), act, "account/first.html")


@by_link
def set_password(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    owner = accounts.owner_of_link(pk, token)
    form = PasswordForm(posted(request))
    act = partial(accounts.set_password, pk, token)
    if owner.name:
        del form.fields["name"]
        act = partial(act, name=owner.name)
    return _sign_in_through(request, form, act, "account/set_password.html", owner=owner)


@by_link
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.open_invitation(token)
    review_url = invitation.review.get_absolute_url()
    if not request.user.is_authenticated:
        act = partial(invitations.accept_as_newcomer, token)
        form = AccountForm(posted(request), initial={"email": invitation.mailed_to})
        return _sign_in_through(request, form, act, "account/join.html", review_url, invitation=invitation)
    if request.method == "POST":
        try:
            invitations.accept(token, user=request.user)
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            return redirect(review_url)
    member = invitation.review.members.current().filter(user=request.user).first()
    return render(request, "account/join.html", {"invitation": invitation, "member": member})


def _mail_a_link(request: HttpRequest, send: Callable[[str], None], template: str) -> HttpResponse:
    form = AddressForm(posted(request))
    if settings.SENDS_MAIL and form.is_valid():
        email = form.cleaned_data["email"]
        if not ratelimit.consume(request, action="reset_password", key=email):
            return too_many(request)
        try:
            send(email)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"A mail is on its way to {email}. It says what to do next.")
            return redirect("account_login")
    return render(request, template, {"form": form})


@login_not_required
@never_cache
def reset_password(request: HttpRequest) -> HttpResponse:
    return _mail_a_link(request, account_mail.mail_password_link, "account/reset.html")


@by_link
def sign_up(request: HttpRequest) -> HttpResponse:
    if not settings.OPEN_SIGNUP:
        raise Http404
    if settings.SENDS_MAIL:
        return _mail_a_link(request, account_mail.mail_sign_up_link, "account/sign_up.html")
    act = partial(accounts.create_account, is_proven=False)
    return _sign_in_through(request, AccountForm(posted(request)), act, "account/sign_up.html")


@by_link
def finish_sign_up(request: HttpRequest, token: str) -> HttpResponse:
    owner = User(email=links.address_signing_up(token))
    act = partial(links.finish_sign_up, token)
    return _sign_in_through(request, PasswordForm(posted(request)), act, "account/set_password.html", owner=owner)


@require_POST
def send_confirmation(request: UserRequest) -> HttpResponse:
    if request.user.email_is_unproven:
        if not ratelimit.consume(request, action="reset_password", key=request.user.email):
            return too_many(request)
        _ask_to_confirm(request, request.user)
    return redirect("reviews:account")


@never_cache
def confirm_address(request: UserRequest, token: str) -> HttpResponse:
    links.check_confirmation_link(token, request.user)
    if request.method != "POST":
        return render(request, "account/confirm_address.html")
    links.confirm_address(token, user=request.user)
    messages.success(request, "Your address is confirmed.")
    return redirect("reviews:account")


def account(request: UserRequest) -> HttpResponse:
    form = NameForm(posted(request), initial={"name": request.user.name})
    if not form.is_valid():
        context = {
            "form": form,
            "has_second_factor": accounts.has_second_factor(request.user),
            "is_connected": identities.is_connected(request.user),
        }
        return render(request, "account/account.html", context)
    accounts.rename(request.user, **form.cleaned_data)
    messages.success(request, "Your name is saved.")
    return redirect("reviews:account")
