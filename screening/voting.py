"""Casting a vote, changing it and taking it back."""

from django.db import transaction
from django.utils import timezone

from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused
from screening.models import Case, Plan, Seat, Step
from screening.outcomes import has_been_worked_on, tally
from screening.rules import Ballot, Choice, Stage


def locked_case(review: Review, pk: int) -> Case:
    """Every write to a review's screening first locks the review. One lock leaves no order to get wrong."""
    lock(review)
    case = Case.objects.select_related("plan").filter(plan__review=review, pk=pk).first()
    if case is None:
        raise Refused("That record has left the review, since its import was undone.")
    case.plan.review = review
    return case


def check_ballot(plan: Plan, ballot: Ballot, allowed: list[Choice]) -> None:
    if ballot.choice not in allowed:
        raise Refused(f"“{ballot.choice.label}” is not a choice here.")
    takes_reason = plan.stage == Stage.FULL_TEXTS and ballot.choice is Choice.EXCLUDE
    if takes_reason != bool(ballot.reason):
        raise Refused(
            "Choose the reason for excluding it." if takes_reason else "Only an excluded full text has a reason."
        )
    if ballot.reason and not plan.review.reasons.filter(pk=ballot.reason).exists():
        raise Refused("That is not one of this review's reasons.")


def add_step(case: Case, by: User | None, kind: Step.Kind, ballot: Ballot | None = None, text: str = "") -> None:
    choice, reason = ballot or ("", None)
    Step.objects.create(case=case, by=by, kind=kind, choice=choice, reason_id=reason, text=text)


def add_step_once(case: Case, by: User, kind: Step.Kind, ballot: Ballot | None = None, text: str = "") -> None:
    """Adds nothing if that is the case's last step already, as after a double click or a lost reply."""
    last = case.steps.order_by("pk").values_list("by", "kind", "choice", "reason", "text").last()
    if last != (by.pk, kind, *(ballot or ("", None)), text):
        add_step(case, by, kind, ballot, text)


def may_take_seats(plan: Plan, person: User) -> bool:
    return plan.scheme == Plan.Scheme.ANY and (not plan.teams or any(person.pk in people for people, _ in plan.teams))


@transaction.atomic
def vote(review: Review, case_id: int, ballot: Ballot, *, by: User, note: str = "") -> bool:
    """Returns whether it counts. One that is too late for a seat is kept in the history. A repeat is harmless."""
    case = locked_case(review, case_id)
    check_ballot(case.plan, ballot, case.plan.kind.choices)
    seats = list(case.seats.all())
    seat = next((each for each in seats if each.reviewer_id == by.pk), None)
    if seat is None and may_take_seats(case.plan, by):
        seat = next((each for each in seats if each.reviewer_id is None), None)
    if seat is None or not case.is_active:
        add_step_once(case, by, Step.Kind.SPARE, ballot, note)
        return False
    is_same = bool(seat.voted_at) and seat.ballot == ballot
    if is_same and seat.note == note:
        return True
    if not is_same:
        _check_changeable(case)
    add_step(case, by, Step.Kind.CHANGE if case.is_revealed and not is_same else Step.Kind.VOTE, ballot, note)
    seat.reviewer, seat.note, seat.voted_at = by, note, seat.voted_at or timezone.now()
    seat.choice, seat.reason_id = ballot
    seat.save()
    if not is_same:
        tally(case, seats)
    if not review.protocol_fixed_at:
        Review.objects.filter(pk=review.pk, protocol_fixed_at=None).update(protocol_fixed_at=seat.voted_at)
    return True


@transaction.atomic
def take_back(review: Review, case_id: int, *, by: User) -> bool:
    """Returns whether a partner could have seen it. The blind vote then stays on record, for measuring agreement."""
    case = locked_case(review, case_id)
    seats = list(case.seats.all())
    seat = next((each for each in seats if each.reviewer_id == by.pk and each.voted_at), None)
    if seat is None:
        return False
    _check_changeable(case)
    add_step(case, by, Step.Kind.UNDO)
    seat.choice, seat.reason, seat.voted_at = "", None, None
    seat.save()
    tally(case, seats)
    return case.is_revealed and len(seats) > 1


def why_fixed(case: Case) -> str:
    """Why its votes can no longer be changed, if so."""
    if not case.is_revealed:
        return ""
    own_steps = (Step.Kind.VOTE, Step.Kind.CHANGE, Step.Kind.UNDO, Step.Kind.SPARE, Step.Kind.COMMENT)
    later = Seat.objects.filter(case__record=case.record_id, plan__stage=Stage.FULL_TEXTS).exclude(case=case)
    if case.steps.exclude(kind__in=own_steps).exists():
        return "it has been discussed"
    if case.outcome == Choice.INCLUDE and (later.exclude(voted_at=None).exists() or has_been_worked_on(case)):
        return "the next stage's work on it has begun"
    return ""


def _check_changeable(case: Case) -> None:
    if cause := why_fixed(case):
        raise Refused(f"Your vote on {case} can no longer be changed, since {cause}. Open it from Your votes.")
