"""Giving a study's form to people, and changing who has it and in which mode."""

from django.db import transaction
from django.utils import timezone

from consensus.blinding import ORIGINALS
from consensus.locking import lock, lock_as_lead
from consensus.models import Assignment, Round, Sheet
from consensus.modes import Mode, Team
from consensus.reconciling import advance
from consensus.rounds import cancel, cover_outline, hand_out_sheets, note, open_round
from consensus.scope import Scope
from consensus.submitting import proceed
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.models import Study


def _check(review: Review, team: Team) -> None:
    people = [person for person in (team.first, team.second, team.third) if person]
    if team.first is None:
        raise Refused("Choose a reviewer.")
    if team.mode.takes_two != bool(team.second):
        raise Refused(f"“{team.mode.label}” takes {'two people' if team.mode.takes_two else 'no second reviewer'}.")
    if len(set(people)) < len(people):
        raise Refused("One person cannot hold two roles. The third reviewer is someone outside the pair.")
    if strangers := set(people) - set(review.workers()):
        raise Refused(f"{strangers.pop()} is not a lead or reviewer of this review.")


@transaction.atomic
def assign(study: Study, key: str, team: Team, *, by: User, sampled: bool = False) -> Assignment:
    lock_as_lead(study, by)
    _check(study.review, team)
    assignment = Assignment(study=study, key=key, sampled=sampled)
    if study.assignments.filter(key=key).exists():
        raise Refused(f"{assignment} is already assigned. Change its people on the study's page.")
    assignment.seat(team)
    assignment.save()
    cover_outline(assignment)
    note(assignment, by, "assigned {}", after=str(team))
    return assignment


@transaction.atomic
def reassign(assignment: Assignment, team: Team, *, by: User, reason: str, start_again: bool = False) -> None:
    """Replace anyone, or change the mode. Every sheet is kept, and a blind one that goes out of use stays blind."""
    lock_as_lead(assignment.study, by, assignment)
    _check(assignment.study.review, team)
    if not reason:
        raise Refused("Give a reason for the change.")
    rounds = list(assignment.rounds.filter(state__in=Round.OPEN))
    compared = Sheet.objects.filter(round__in=rounds, kind__in=ORIGINALS).exclude(revealed_at=None)
    if team.third and not start_again and compared.filter(author=team.third).exists():
        raise Refused(f"{team.third} wrote one of the two sheets, so cannot be the third reviewer.")

    before = Assignment.objects.get(pk=assignment.pk).team
    assignment.seat(team)
    assignment.sampled &= team.mode == Mode.DUAL
    assignment.save()
    text = "started {} again" if start_again else "reassigned {}"
    note(assignment, by, text, before=str(before), after=str(team), reason=reason)
    if start_again:
        for round_ in rounds:
            cancel(round_)
        open_round(assignment, Scope(), reason=reason)
        cover_outline(assignment)
        return
    for round_ in rounds:  # All are seated before any moves on, since closing one round can widen another.
        _seat(round_, team)
    move_on(assignment, by=by)


def move_on(assignment: Assignment, *, by: User) -> None:
    """Take each open round as far as it can go, after a change to its people or to the outline."""
    for round_ in assignment.rounds.filter(state__in=Round.OPEN).order_by("number"):
        lock(assignment.study, round_)
        if round_.state in Round.SETTLING:
            advance(round_)
        else:
            proceed(round_, by=by)


def _seat(round_: Round, team: Team) -> None:
    is_blind = round_.state in Round.UNREVEALED and not round_.is_correction
    checks_same_sheet = team.mode == Mode.CHECKED and round_.first == team.first
    # Once sheets are revealed, the round keeps the mode in which they were really written.
    round_.seat(team if is_blind else Team(Mode(round_.mode), team.first, team.second, team.third))
    round_.save()
    if not is_blind:
        return
    for sheet in round_.sheets.standing():
        if sheet.kind == Sheet.Kind.CHECK:
            stays = checks_same_sheet and sheet.author == team.second
        else:
            stays = sheet.author == team.first or (team.mode == Mode.DUAL and sheet.author == team.second)
        if not stays:
            sheet.retired_at = timezone.now()
            sheet.save()
    hand_out_sheets(round_)
