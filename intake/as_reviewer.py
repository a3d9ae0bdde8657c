"""A file's answers as one reviewer's sheets. What is said about a sheet rests on its progress, never on its answers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from consensus.assigning import reassign
from consensus.importing import Delivery, open_rounds, write_new
from consensus.models import Assignment, FormVersion, Round, Row, Sheet
from consensus.modes import Mode, Team
from consensus.rounds import note
from consensus.scope import Scope
from consensus.storage import write
from consensus.values import Content
from intake.answers import scope_of, within
from intake.models import HeldSheet
from intake.report import FormLine, Outcome
from reviews.bulk import batches, update_rows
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
    batch = _Batch(version, filling)
    batch.load([each.assignment for each in deliveries if each.assignment])
    said = [batch.fill(each.assignment, each) if each.assignment else unassigned for each in deliveries]
    batch.save()
    return [[FormLine(version.form.title, *each)] for each in said]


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


class _Batch:
    """Fills the sheets of forms that are assigned already. It decides study by study, and writes all at once."""

    def __init__(self, version: FormVersion, filling: Filling) -> None:
        self.filling, self.now = filling, timezone.now()
        self.workers = {each.pk: each for each in version.review.workers()}
        self.rounds: dict[int, Round] = {}  # The one being answered, by assignment.
        self.sheets: defaultdict[int, list[Sheet]] = defaultdict(list)  # By round, retired ones too.
        self.held: set[int] = set()
        self.with_rows: set[int] = set()
        self.paired: list[Round] = []
        self.filled: list[tuple[Round, Sheet, Content]] = []
        self.submitted: list[Sheet] = []

    def load(self, assignments: Sequence[Assignment]) -> None:
        for some in batches(assignments):
            rounds = Round.objects.filter(assignment__in=some, state=Round.State.ANSWERING, is_correction=False)
            for round_ in rounds.prefetch_related("form_version").order_by("-number"):
                self.rounds[round_.assignment_id] = round_
                self.sheets[round_.pk] = []
            sheets = Sheet.objects.filter(round__in=rounds)
            for sheet in sheets.order_by("pk"):
                self.sheets[sheet.round_id].append(sheet)
            self.held.update(sheets.filter(held__isnull=False).values_list("pk", flat=True))
            with_rows = sheets.filter(Exists(Row.objects.filter(sheet=OuterRef("pk"))))
            self.with_rows.update(with_rows.values_list("pk", flat=True))

    def fill(self, assignment: Assignment, delivery: Delivery) -> tuple[Outcome, str]:
        filling, reviewer, round_ = self.filling, self.filling.reviewer, self.rounds.get(assignment.pk)
        free = round_.scope - round_.carried.tables(round_.form_version.form) if round_ else Scope()
        content = within(delivery.content, free)
        if round_ is None or not content:
            return Outcome.SKIPPED, "Its sheets are revealed or agreed, and those are permanent."
        round_.assignment = assignment
        if filling.by.is_lead and reviewer.pk not in assignment.pair_ids:
            round_ = self._seat(assignment, round_)
        standing = self._standing(round_)
        sheet = next((each for each in standing if (each.author_id, each.kind) == (reviewer.pk, Sheet.Kind.OWN)), None)
        if sheet is None:
            return Outcome.SKIPPED, f"{reviewer} has no sheet of their own for it."
        if sheet.saved_at or sheet.submitted_at:
            return Outcome.SKIPPED, f"The sheet of {reviewer} is not empty."

        self.filled.append((round_, sheet, content))
        note(assignment, filling.by.user, f"imported {{}} as the sheet of {reviewer}")
        is_cut = scope_of(delivery.content) - scope_of(content)
        rest = " Answers that an earlier round covers are left out." if is_cut else ""
        if not (filling.submits and Mode(round_.mode).takes_two):
            return Outcome.FILLED, f"It is left for {reviewer} to submit.{rest}"
        # Answers that fail a check go through, since reconciling raises the same flags before anything is agreed.
        self.submitted += [
            each for each in standing if not each.submitted_at and (each is sheet or each.pk in filling.ready)
        ]
        return Outcome.FILLED, f"It is submitted.{rest}"

    def save(self) -> None:
        by = self.filling.by.user
        seats = [(each.mode, each.first_id, each.second_id, each.third_id) for each in self.paired]
        names = ("mode", "first", "second", "third")
        update_rows(Round, names, ((*seat, each.pk) for seat, each in zip(seats, self.paired, strict=True)))
        update_rows(
            Assignment, names, ((*seat, each.assignment_id) for seat, each in zip(seats, self.paired, strict=True))
        )
        Sheet.objects.bulk_create(sheet for _, sheet, _ in self.filled if sheet.pk is None)
        write_new({sheet: content for _, sheet, content in self.filled if sheet.pk not in self.with_rows}, by=by)
        for _, sheet, content in self.filled:
            if sheet.pk in self.with_rows:
                write(sheet, content, by=by)
        update_rows(Sheet, ["saved_at"], ((self.now, sheet.pk) for _, sheet, _ in self.filled))
        update_rows(Sheet, ["submitted_at"], ((self.now, sheet.pk) for sheet in self.submitted))
        HeldSheet.objects.bulk_create(
            HeldSheet(sheet=sheet, filled_at=self.now, submits=self.filling.submits) for _, sheet, _ in self.filled
        )
        if not self.filling.is_own:  # The file has been in other hands than its author's.
            for some in batches(round_.pk for round_, _, _ in self.filled):
                Round.objects.filter(pk__in=some).update(exposed=True)
                Sheet.objects.filter(round__in=some, author=by).update(blind=False)

    def _standing(self, round_: Round) -> list[Sheet]:
        return [each for each in self.sheets[round_.pk] if not each.retired_at]

    def _seat(self, assignment: Assignment, round_: Round) -> Round:
        """A form that nobody has goes to this reviewer. One that was imported for another gets them as the second."""
        by, reviewer = self.filling.by.user, self.filling.reviewer
        reason = f"The answers of {reviewer} were imported."
        is_held = assignment.mode == Mode.SINGLE and any(each.pk in self.held for each in self._standing(round_))
        if assignment.first_id and not is_held:
            return round_
        first = self.workers.get(assignment.first_id or 0)
        has_no_past = len(assignment.rounds.all()) == len(self.sheets[round_.pk]) == 1
        if first and has_no_past and not (assignment.third_id or assignment.sampled):
            # All that `reassign` would do here is add an empty sheet.
            before, team = Team(Mode.SINGLE, first), Team(Mode.DUAL, first, reviewer)
            assignment.seat(team)
            round_.seat(team)
            self.paired.append(round_)
            self.sheets[round_.pk].append(Sheet(round=round_, author=reviewer, blind=True))
            note(assignment, by, "reassigned {}", before=str(before), after=str(team), reason=reason)
            return round_
        third = None if assignment.third == reviewer else assignment.third
        if assignment.first:
            team = Team(Mode.DUAL, assignment.first, reviewer, third)
        else:
            team = Team(Mode.SINGLE, reviewer, None, third)
        reassign(assignment, team, by=by, reason=reason)
        self.load([assignment])
        return self.rounds[assignment.pk]
