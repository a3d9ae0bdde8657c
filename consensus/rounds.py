"""Opening and closing rounds, so that every item of the outline is covered and no two open rounds overlap."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import Max, Q
from django.utils import timezone

from consensus.definition import Form, Kind
from consensus.frame import Frame, overlay
from consensus.layering import agreed_layers
from consensus.models import Assignment, Round, Sheet
from consensus.modes import Mode
from consensus.revising import loosened, newly_asked, out_of_reach
from consensus.scope import Outline, Scope
from consensus.storage import read, read_sheets, write
from consensus.values import BLANK, REMOVED, STUDY, Content, given
from consensus.versions import current_version, form_of
from reviews.history import record
from reviews.models import User
from studies.kinds import EvaluationKind
from studies.models import Study
from studies.vocabulary import add_predictors


def outline_of(study: Study) -> Outline:
    kinds = study.evaluations.current().values_list("pk", "kind")
    return {STUDY: None} | {pk: EvaluationKind(kind) for pk, kind in kinds}


def frame_of(round_: Round, evaluations: Collection[int] | None = None) -> Frame:
    """`evaluations` narrows the agreed answers that are loaded to those that will be looked at."""
    assignment, form = round_.assignment, form_of(round_)
    outline = outline_of(assignment.study)
    agreed = agreed_layers(assignment, form, evaluations).content if round_.number > 1 else {}
    scope = round_.scope & Scope.everything(form, outline)
    return Frame(assignment.instrument, form, outline, scope, agreed, round_.is_correction, round_.carried)


def note(assignment: Assignment, by: User | None, text: str, **details: str) -> None:
    """Add to the study's history. "{}" in the text stands for the form and the study."""
    study = assignment.study
    record(study.review, by, text.replace("{}", str(assignment), 1), about=study, **details)


def open_round(assignment: Assignment, scope: Scope, **fields: Any) -> Round:
    number = (assignment.rounds.aggregate(last=Max("number"))["last"] or 0) + 1
    version = current_version(assignment.study.review, assignment.key)
    opened = Round(assignment=assignment, number=number, form_version=version, covers=scope.to_json(), **fields)
    opened.seat(Assignment.objects.get(pk=assignment.pk).team)  # The caller's copy may be older than its lock.
    opened.save()
    return opened


def agreed_within(assignment: Assignment, form: Form, scope: Scope) -> Content:
    content = agreed_layers(assignment, form, list(scope)).content if scope else {}
    return {each: overlay(form, {}, content.get(each, {}), scope[each]) for each in scope}


def hand_out_sheets(round_: Round) -> None:
    """Give each reviewer of a blind round a sheet: an empty one, or their own back. A checker gets a copy later."""
    for author in filter(None, [round_.first, round_.second] if round_.mode == Mode.DUAL else [round_.first]):
        sheet = round_.sheets.filter(author=author, retired_at=None).first()
        if sheet is None:
            sheet = round_.sheets.filter(author=author, kind=Sheet.Kind.OWN).last()
            sheet = sheet or Sheet(round=round_, author=author, blind=True)
            sheet.retired_at = sheet.submitted_at = None
            sheet.save()
            _carry(sheet, round_.carried)
        checked = Q(round__assignment=round_.assignment, kind=Sheet.Kind.CHECK, author=author)
        if _has_answers(author, checked, round_.scope - round_.carried):
            round_.sheets.filter(pk=sheet.pk).update(blind=False)


def _carry(sheet: Sheet, tables: Scope) -> None:
    """Put the agreed rows in a sheet, in place of any that it was given before a correction."""
    if not tables:
        return
    content = agreed_within(sheet.round.assignment, sheet.round.form_version.form, tables)
    for evaluation, part in read(sheet.author, sheet, list(tables)).items():
        for row, cells in part.items():
            if earlier := {key: BLANK for key, value in cells.items() if value.settled and key in tables[evaluation]}:
                now = content[evaluation].get(row)
                content[evaluation][row] = earlier | now if now else {REMOVED: given("yes")}
    write(sheet, content, by=None)


def _has_answers(viewer: User | None, sheets: Q, scope: Scope) -> bool:
    return any(
        value.answered and key in scope[evaluation]
        for content in read_sheets(viewer, sheets, list(scope)).values()
        for evaluation, part in content.items()
        for cells in part.values()
        for key, value in cells.items()
    )


@dataclass(frozen=True)
class Cover:
    """What an assignment's blind round has to ask, for a form to be answered in full."""

    rounds: list[Round]  # Those that still count.
    blind: Round | None
    wanted: Scope
    carried: Scope
    new: Scope  # What the blind round does not ask yet, or asks of fewer people.
    later: Scope  # What may be asked once another round has closed.

    @property
    def handed_back(self) -> list[Sheet]:
        if not (self.blind and self.new):
            return []
        return list(self.blind.sheets.standing().exclude(submitted_at=None).select_related("author"))


def plan_cover(assignment: Assignment, form: Form) -> Cover:
    """Writes nothing, so it can also say what a form would do if it were published."""
    outline = outline_of(assignment.study)
    everything = Scope.everything(form, outline)
    counting = assignment.rounds.exclude(state=Round.State.CANCELLED).select_related("form_version")
    rounds = list(counting.order_by("number"))
    rounds = rounds[max((at for at, each in enumerate(rounds) if each.starts_again), default=0) :]
    blind = next((each for each in rounds if each.state in Round.UNREVEALED and not each.is_correction), None)
    agreed, busy, busy_loosened = Scope(), Scope(), Scope()
    doubted: list[tuple[Form, Scope]] = []  # What was agreed under a narrower condition than today's.
    for each in sorted(rounds, key=lambda each: (each.agreed_at is None, each.agreed_at)):
        earlier, scope = each.form_version.form, each.scope
        if each.state == Round.State.AGREED:
            agreed |= scope
            doubted = [(was, left - scope) for was, left in doubted]
            doubted.append((earlier, scope.only(loosened(earlier, form)) & everything))
        elif each is not blind:
            busy |= scope
            if each.state in Round.SETTLING:
                busy_loosened |= scope.only(loosened(earlier, form))
    # A new column of a table that another round has open waits until that round closes.
    held = busy | busy.tables(form)
    wanted, later = everything - agreed - held, ((held - busy - agreed) | busy_loosened) & everything

    conditional = wanted.only({key for key, item in form.items.items() if item.when})
    if any(left for _, left in doubted) or (conditional and (agreed or busy)):
        content = agreed_layers(assignment, form).content if agreed else {}
        for was, left in doubted:
            asks = {each: newly_asked(was, form, outline[each], content.get(each, {}), left[each]) for each in left}
            wanted |= (Scope(asks) & everything) - held
        unreached = Scope(
            {each: out_of_reach(form, outline[each], content.get(each, {}), wanted[each]) for each in wanted}
        )
        wanted -= unreached
        later |= unreached & (busy & everything).with_dependants(form)
    carried = wanted.tables(form) & agreed & everything

    new = wanted
    if blind:
        # Whatever the sheets say: which of them are handed back must not betray a blind answer.
        new = (wanted - blind.scope) | wanted.only(loosened(blind.form_version.form, form))
    return Cover(rounds, blind, wanted, carried, new, later)


def cover_outline(assignment: Assignment) -> None:
    """Have whatever the outline and the latest form ask, and no round covers, answered blind."""
    version = current_version(assignment.study.review, assignment.key)
    for correction in assignment.rounds.filter(is_correction=True, state__in=Round.UNREVEALED):
        if correction.scope and not correction.scope.only(set(version.form.in_use.items)):
            cancel(correction)
            note(assignment, None, "cancelled a correction to {}, since all its items were retired")
    cover = plan_cover(assignment, version.form)
    blind, wanted, carried = cover.blind, cover.wanted, cover.carried
    if any(each.is_correction and each.state in Round.UNREVEALED for each in cover.rounds):
        assignment.rounds.filter(is_correction=True, state__in=Round.UNREVEALED).update(form_version=version)
    if blind is None:
        if cover.rounds and not wanted:
            return
        blind = open_round(assignment, Scope())
    asker = "outline" if blind.form_version_id == version.pk else "form"
    newly_carried = carried - blind.carried
    blind.form_version, blind.covers, blind.carries = version, (wanted | carried).to_json(), carried.to_json()
    for sheet in blind.sheets.standing() if newly_carried else ():
        _carry(sheet, newly_carried)
    for sheet in cover.handed_back:
        hand_back(sheet, f"the {asker} now asks more")
    if blind.number > 1 and (unseen := cover.new - carried):
        blind.exposed |= _has_answers(None, Q(round__assignment=assignment), unseen)
    is_idle = not wanted and any(each is not blind for each in cover.rounds)
    blind.state = Round.State.DORMANT if is_idle else Round.State.ANSWERING
    blind.save()
    hand_out_sheets(blind)


def hand_back(sheet: Sheet, why: str) -> None:
    """Undo the submission of a sheet that is not revealed yet."""
    sheet.submitted_at = None
    sheet.save()
    note(sheet.round.assignment, None, f"handed {{}} back to {sheet.author}, since {why}")


def agree(round_: Round, frame: Frame, content: Content, *, by: User | None, hints_seen: dict[str, list[str]]) -> None:
    """Write the agreed sheet, with no removed row and no answer that is not asked, and close the round."""
    now = timezone.now()
    round_.state, round_.agreed_at, round_.covers = Round.State.AGREED, now, frame.scope.to_json()
    round_.with_pair = round_.with_third = 0
    round_.save()
    content = {
        each: overlay(frame.form, {}, frame.whole(each, content.get(each, {}), keep_blanks=True), frame.scope[each])
        for each in frame.evaluations
    }
    write(round_.sheets.create(kind=Sheet.Kind.AGREED, revealed_at=now, hints_seen=hints_seen), content, by=by)
    names = [
        value.text
        for part in content.values()
        for cells in part.values()
        for key, value in cells.items()
        if frame.form.items[key].kind is Kind.PREDICTOR and value.given
    ]
    add_predictors(round_.assignment.study.review, names)
    cover_outline(round_.assignment)


def cancel(round_: Round) -> None:
    """Close a round with no result. Its sheets are kept, and those that were blind stay so."""
    round_.state, round_.with_pair, round_.with_third = Round.State.CANCELLED, 0, 0
    round_.save()
    round_.sheets.filter(revealed_at=None, retired_at=None).update(retired_at=timezone.now())
