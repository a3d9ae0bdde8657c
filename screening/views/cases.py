"""One record at one stage: its votes side by side, its history, and the next step on it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from reviews.access import ReviewRequest, for_members
from reviews.models import Review
from reviews.posting import posted
from reviews.refusal import Refused
from screening import settling, voting
from screening.blinding import visible_votes
from screening.forms import StepForm
from screening.models import Case, Criteria, Reason
from screening.progress import waiting_for
from screening.rules import Ballot, Choice
from screening.settling import Standing
from screening.views.showing import buttons, reading


@for_members
def case(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    found = get_object_or_404(Case.objects.select_related("plan", "record", "reason"), plan__review=review, pk=pk)
    form, refusal = StepForm(posted(request)), ""
    if form.is_valid():
        try:
            return _take_step(request, found, form.cleaned_data)
        except Refused as error:
            refusal = str(error)
    elif form.is_bound:
        refusal = "That was not saved. A note can have 10,000 characters."
    standing, stage, reasons = Standing(found, request.member), found.plan.kind, list(review.reasons.current())
    own = visible_votes(request.user).filter(case=found, reviewer=request.user).select_related("reason").first()
    criteria, waiting = Criteria.of(review), list(waiting_for(request.member).values_list("pk", flat=True))
    has_seat = found.seats.filter(reviewer=request.user).exists()
    studies = review.studies.filter(reports__cases=found) if found.outcome == Choice.INCLUDE else review.studies.none()
    context = {
        "excluded_later": studies.exclude(excluded_at=None),
        "review": review,
        "criteria": criteria,
        "standing": standing,
        "seats": found.seats.order_by("pk").values("reviewer__name", "reviewer__email", "voted_at"),
        "own": own,
        "can_vote": found.is_active and request.member.can_work and has_seat and not voting.why_fixed(found),
        "votes": buttons(stage, stage.choices, reasons),
        "outcomes": buttons(stage, stage.outcomes, reasons),
        "suggested": _suggested(standing, reasons),
        "other_stage": found.record.cases.exclude(pk=pk).select_related("plan").first(),
        "left": len(waiting),
        "next": _after(pk, waiting),
        "refusal": refusal,
        "text": request.POST.get("text", own.note if own and not found.is_revealed else ""),
    }
    return render(request, "screening/case.html", context | reading(found, criteria))


def _suggested(standing: Standing, reasons: list[Reason]) -> Ballot | None:
    """Of two exclusions for different reasons, the earlier in the list."""
    votes = standing.votes
    if standing.case.outcome or any(each.choice != Choice.EXCLUDE for each in votes):
        return None
    given = {each.reason_id for each in votes}
    return next((Ballot(Choice.EXCLUDE, each.pk) for each in reasons if each.pk in given), None)


def _after(pk: int, waiting: list[int]) -> int | None:
    others = [each for each in waiting if each != pk]
    return min(others, key=lambda each: (each < pk, each), default=None)


def _take_step(request: ReviewRequest, found: Case, data: dict[str, Any]) -> HttpResponse:
    member, review, text = request.member, request.member.review, data["text"]
    if not member.can_work:
        raise Refused("Viewers can read this review, but cannot change it.")
    if data["vote"]:
        if not found.seats.filter(reviewer=request.user).exists():
            raise Refused("This record is not yours to vote on.")
        voting.vote(review, found.pk, data["vote"], by=request.user, note=text)
        return redirect(found)
    if data["action"] == "comment":
        settling.comment(found.pk, by=member, text=text)
        return redirect(found)
    if data["action"] == "take_back":
        settling.take_referral_back(found.pk, by=member, revision=data["revision"])
        return redirect(found)
    if data["action"] == "refer":
        settling.refer(found.pk, by=member, revision=data["revision"], text=text)
    elif data["ballot"]:
        settling.decide(
            found.pk, data["ballot"], by=member, revision=data["revision"], text=text, as_lead=data["as_lead"]
        )
    else:
        raise Refused("Choose an outcome.")
    was_waiting = found.state in Case.UNSETTLED
    found.refresh_from_db()
    following = _after(found.pk, list(waiting_for(member).values_list("pk", flat=True))) if was_waiting else None
    result = found.get_outcome_display() if found.state == Case.State.SETTLED else found.get_state_display()
    messages.success(request, f"Record {found.record_id}: {result.lower()}.")
    if was_waiting and not following:
        return redirect("screening:conflicts", review.slug)
    return redirect("screening:case", review.slug, following or found.pk)
