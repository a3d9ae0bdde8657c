from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from reviews import invitations
from reviews.access import ReviewRequest, for_leads, for_members
from reviews.account_mail import mail_invitation
from reviews.forms import InvitationForm, MailedInvitationForm, RoleForm
from reviews.models import Invitation, Review, Role, User
from reviews.refusal import Refused
from reviews.team import change_role, remove_member


def _form(data: QueryDict | None = None) -> InvitationForm:
    return MailedInvitationForm(data) if settings.SENDS_MAIL else InvitationForm(data)


def _deliver(request: ReviewRequest, invitation: Invitation) -> HttpResponse:
    if not invitation.mailed_to:
        messages.success(request, "The link is ready, under Open invitations. Copy it, and send it to one person.")
    else:
        try:
            if not ratelimit.consume(request, action="mail_invitation"):
                raise Refused("You have mailed too many invitations today.")
            mail_invitation(invitation)
        except Refused as refusal:
            invitations.renew(invitation, by_mail=False, by=request.user)
            messages.error(request, f"{refusal} You can copy the link under Open invitations, and send it yourself.")
        else:
            messages.success(request, f"The invitation is mailed to {invitation.mailed_to}.")
    return redirect("reviews:team", invitation.review.slug)


def _page(request: ReviewRequest, review: Review, form: InvitationForm) -> HttpResponse:
    members = review.members.select_related("user").order_by("role", "user__name", "pk")
    open_invitations = review.invitations.open().select_related("created_by").order_by("-pk")
    context = {
        "review": review,
        "members": [member for member in members if not member.retired_at],
        "former": [member for member in members if member.retired_at],
        "invitations": [(each, request.build_absolute_uri(each.get_absolute_url())) for each in open_invitations],
        "can_sign_in": set(
            User.objects.filter(User.CAN_SIGN_IN, memberships__review=review).values_list("pk", flat=True)
        ),
        "roles": Role.choices,
        "form": form,
    }
    return render(request, "reviews/team.html", context)


@for_members
def team(request: ReviewRequest, review: Review) -> HttpResponse:
    return _page(request, review, _form())


@for_leads
@require_POST
def invite(request: ReviewRequest, review: Review) -> HttpResponse:
    form = _form(request.POST)
    if not form.is_valid():
        return _page(request, review, form)
    return _deliver(request, invitations.invite(review, by=request.user, **form.cleaned_data))


@for_leads
@require_POST
def renew(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    invitation = get_object_or_404(review.invitations, pk=pk)
    invitations.renew(invitation, by_mail="by_mail" in request.POST, by=request.user)
    return _deliver(request, invitation)


@for_leads
@require_POST
def revoke(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    invitations.revoke(get_object_or_404(review.invitations, pk=pk), by=request.user)
    messages.success(request, "That link no longer works.")
    return redirect("reviews:team", review.slug)


@for_leads
@require_POST
def set_role(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    member = get_object_or_404(review.members, pk=pk)
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise Refused("Choose a role: lead, reviewer or viewer.")
    change_role(member, by=request.user, **form.cleaned_data)
    messages.success(request, f"{member.user} is now a {member.role}.")
    return redirect("reviews:team", review.slug)


@for_leads
@require_POST
def remove(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    member = get_object_or_404(review.members, pk=pk)
    remove_member(member, by=request.user)
    if member.user == request.user:
        messages.success(request, f"You have left “{review}”.")
        return redirect("home")
    messages.success(
        request, f"{member.user} is removed. Their answers are kept. The overview shows any work to hand over."
    )
    return redirect("reviews:team", review.slug)
