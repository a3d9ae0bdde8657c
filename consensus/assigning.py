"""Giving a study's form to people, and changing who has it and in which mode."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.utils import timezone

from consensus.blinding import ORIGINALS
from consensus.locking import lock, lock_as_lead
from consensus.models import Assignment, Round, Sheet
from consensus.modes import Mode, Team
from consensus.reconciling import advance
from consensus.rounds import cancel, cover_outline, hand_out_sheets, note, open_round, outline_of
from consensus.scope import Scope
from consensus.staleness import check_unchanged, team_as_shown
from consensus.submitting import proceed
from consensus.versions import current_version
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.models import Study


def _check(review: Review, teams: Iterable[Team]) -> None:
    workers = set(review.workers())
    for team in teams:
        people = [person for person in (team.first, team.second, team.third) if person]
        if team.first is None:
            raise Refused("Choose a reviewer.")
        if team.mode.takes_two != bool(team.second):
            needed = "two people" if team.mode.takes_two else "no second reviewer"
            raise Refused(f"“{team.mode.label}” takes {needed}.")
        if len(set(people)) < len(people):
            raise Refused("One person cannot hold two roles. The third reviewer is someone outside the pair.")
        if strangers := set(people) - workers:
            raise Refused(f"{strangers.pop()} is not a lead or reviewer of this review.")


def assign(study: Study, key: str, team: Team, *, by: User) -> Assignment:
    assignment = Assignment(study=study, key=key)
    assignment.seat(team)
    assign_all([assignment], by=by)
    return assignment


@transaction.atomic
def assign_all(assignments: Sequence[Assignment], *, by: User) -> None:
    """Store new assignments of one review, each with a first round that covers everything, and its empty sheets."""
    review, outlines = assignments[0].study.review, {}
    lock_as_lead(assignments[0].study, by)
    for study in dict.fromkeys(each.study for each in assignments):
        lock(study)
        outlines[study] = outline_of(study)
    _check(review, (each.team for each in assignments))
    taken = set(Assignment.objects.filter(study__review=review).values_list("study", "key"))
    if again := next((each for each in assignments if (each.study_id, each.key) in taken), None):
        raise Refused(f"{again} is already assigned. Change its people on the study's page.")
    versions = {key: current_version(review, key) for key in {each.key for each in assignments}}
    forms = {key: version.form for key, version in versions.items()}

    rounds = []
    for each in Assignment.objects.bulk_create(assignments):
        covers = Scope.everything(forms[each.key], outlines[each.study]).to_json()
        rounds.append(Round(assignment=each, number=1, form_version=versions[each.key], covers=covers))
        rounds[-1].seat(each.team)
        note(each, by, "assigned {}", after=str(each.team))
    Sheet.objects.bulk_create(
        Sheet(round=each, author_id=author, blind=True)
        for each in Round.objects.bulk_create(rounds)
        for author in (each.pair_ids if each.mode == Mode.DUAL else [each.first_id])
    )


@transaction.atomic
def reassign(
    assignment: Assignment,
    team: Team,
    *,
    by: User,
    reason: str,
    start_again: bool = False,
    seen: dict[str, str] | None = None,
) -> None:
    """Replace anyone, or change the mode. Every sheet is kept, and a blind one that goes out of use stays blind."""
    lock_as_lead(assignment.study, by, assignment)
    if seen:
        check_unchanged(seen, team_as_shown(Assignment.objects.get(pk=assignment.pk)))
    _check(assignment.study.review, [team])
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
