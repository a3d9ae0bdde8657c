"""A file's answers as one reviewer's sheets. What is said about a sheet rests on its progress, never on its answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import F
from django.utils import timezone

from consensus.assigning import reassign
from consensus.importing import Delivery, open_rounds, write_new
from consensus.models import Assignment, FormVersion, Round, Sheet
from consensus.modes import Mode, Team
from consensus.rounds import note
from consensus.scope import Scope
from consensus.storage import write
from consensus.submitting import proceed
from intake.answers import scope_of, within
from intake.models import HeldSheet
from intake.report import FormLine, Outcome
from reviews.models import Member, Review, User


@dataclass(frozen=True)
class Filling:
    by: Member
    reviewer: User
    submits: bool
    ready: set[int]  # From `ready_sheets`.

    @property
    def is_own(self) -> bool:
        return self.by.user == self.reviewer


def ready_sheets(review: Review) -> set[int]:
    """Imported sheets that wait for a second file. Ask before the outline grows, since that hands sheets back."""
    held = HeldSheet.objects.filter(sheet__round__assignment__study__review=review, sheet__saved_at=F("filled_at"))
    withdrawn = held.filter(sheet__round__mode=Mode.DUAL, sheet__submitted_at=None)
    return set(held.filter(submits=True).exclude(pk__in=withdrawn).values_list("sheet", flat=True))


def store_sheets(version: FormVersion, deliveries: Sequence[Delivery], filling: Filling) -> list[list[FormLine]]:
    if filling.by.is_lead:
        _assign(version, [each for each in deliveries if each.assignment is None], filling)
        unassigned = (Outcome.FILLED, f"It is {filling.reviewer}'s alone, until a second reviewer's file is imported.")
    else:
        unassigned = (Outcome.SKIPPED, "It is not assigned yet. Ask a lead to assign it to you.")
    return [
        [FormLine(version.form.title, *(_fill(each.assignment, each, filling) if each.assignment else unassigned))]
        for each in deliveries
    ]


def _assign(version: FormVersion, deliveries: list[Delivery], filling: Filling) -> None:
    """Left unsubmitted, since a lone reviewer's submission is agreed at once."""
    now, team = timezone.now(), Team(Mode.SINGLE, filling.reviewer)
    whole = [replace(each, scope=Scope.everything(version.form, each.outline)) for each in deliveries]
    rounds = open_rounds(version, whole, team, exposed=not filling.is_own)
    sheets = Sheet.objects.bulk_create(
        Sheet(round=round_, author=filling.reviewer, blind=True, saved_at=now) for round_ in rounds
    )
    write_new({sheet: each.content for sheet, each in zip(sheets, whole, strict=True)}, by=filling.by.user)
    HeldSheet.objects.bulk_create(HeldSheet(sheet=sheet, filled_at=now, submits=filling.submits) for sheet in sheets)
    for round_ in rounds:
        note(round_.assignment, filling.by.user, f"imported {{}} as the sheet of {filling.reviewer}", after=str(team))


def _fill(assignment: Assignment, delivery: Delivery, filling: Filling) -> tuple[Outcome, str]:
    by, reviewer = filling.by.user, filling.reviewer
    round_ = assignment.rounds.filter(state=Round.State.ANSWERING, is_correction=False).first()
    content = within(delivery.content, round_.scope - round_.carried.tables(round_.form_version.form)) if round_ else {}
    if round_ is None or not content:
        return Outcome.SKIPPED, "Its sheets are revealed or agreed, and those are permanent."
    if filling.by.is_lead and reviewer.pk not in assignment.pair_ids:
        _seat(assignment, round_, filling)
    sheet = round_.sheets.standing().filter(author=reviewer, kind=Sheet.Kind.OWN).first()
    if sheet is None:
        return Outcome.SKIPPED, f"{reviewer} has no sheet of their own for it."
    if sheet.saved_at or sheet.submitted_at:
        return Outcome.SKIPPED, f"The sheet of {reviewer} is not empty."

    now = timezone.now()
    write(sheet, content, by=by)
    round_.sheets.filter(pk=sheet.pk).update(saved_at=now)
    note(assignment, by, f"imported {{}} as the sheet of {reviewer}")
    if not filling.is_own:  # The file has been in other hands than its author's.
        round_.exposed = True
        round_.save()
        round_.sheets.filter(author=by).update(blind=False)
    rest = (
        " Answers that an earlier round covers are left out." if scope_of(delivery.content) - scope_of(content) else ""
    )
    HeldSheet.objects.create(sheet=sheet, filled_at=now, submits=filling.submits)
    if not (filling.submits and Mode(round_.mode).takes_two):
        return Outcome.FILLED, f"It is left for {reviewer} to submit.{rest}"
    # Answers that fail a check go through, since reconciling raises the same flags before anything is agreed.
    for each in round_.sheets.standing().filter(submitted_at=None):
        if each == sheet or each.pk in filling.ready:
            each.submitted_at = now
            each.save()
    proceed(round_, by=by)
    return Outcome.FILLED, f"It is submitted.{rest}"


def _seat(assignment: Assignment, round_: Round, filling: Filling) -> None:
    """A form that nobody has goes to this reviewer. One that was imported for another gets this one as the second."""
    third = None if assignment.third == filling.reviewer else assignment.third
    if assignment.first is None:
        team = Team(Mode.SINGLE, filling.reviewer, None, third)
    elif assignment.mode == Mode.SINGLE and round_.sheets.standing().filter(held__isnull=False).exists():
        team = Team(Mode.DUAL, assignment.first, filling.reviewer, third)
    else:
        return
    reassign(assignment, team, by=filling.by.user, reason=f"The answers of {filling.reviewer} were imported.")
    round_.refresh_from_db()
