"""A person's own account, and the pages that one-time links open."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from allauth.account.utils import perform_login
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from reviews import accounts, invitations, links
from reviews.access import UserRequest, View
from reviews.forms import AccountForm, NameForm, PasswordForm
from reviews.models import User
from reviews.posting import posted
from reviews.refusal import Refused


def by_link(view: View) -> View:
    """A page whose address is the secret that opens it."""

    @login_not_required
    @never_cache
    @sensitive_post_parameters("password")
    @wraps(view)
    def opened(request: HttpRequest, **kwargs: Any) -> Any:
        try:
            response = view(request, **kwargs)
        except accounts.DeadLink as reason:
            response = render(request, "account/dead_link.html", {"reason": reason}, status=410)
        # Not no-referrer: browsers would then post with "Origin: null", which fails the CSRF check.
        response["Referrer-Policy"] = "strict-origin"
        return response

    return opened


def _sign_in_through(
    request: HttpRequest, form: Form, act: Callable[..., User], template: str, then: str = "/", **context: object
) -> HttpResponse:
    if form.is_valid():
        try:
            user = act(**form.cleaned_data)
        except accounts.DeadLink:
            raise
        except Refused as refusal:
            form.add_error("email", str(refusal))
        else:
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
        form = AccountForm(posted(request))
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


def account(request: UserRequest) -> HttpResponse:
    form = NameForm(posted(request), initial={"name": request.user.name})
    if not form.is_valid():
        return render(request, "account/account.html", {"form": form})
    accounts.rename(request.user, **form.cleaned_data)
    messages.success(request, "Your name is saved.")
    return redirect("reviews:account")
