"""Opening and closing rounds, so that every item of the outline is covered and no two open rounds overlap."""

from collections.abc import Collection
from typing import Any

from django.db.models import Max, Q
from django.utils import timezone

from consensus.definition import Form, Kind
from consensus.frame import Frame, asked, overlay
from consensus.layering import agreed_layers
from consensus.models import Assignment, Round, Sheet
from consensus.modes import Mode
from consensus.scope import Outline, Scope
from consensus.storage import read_sheets, write
from consensus.values import STUDY, Content
from consensus.versions import current_version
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
    assignment, form = round_.assignment, round_.form_version.form
    outline = outline_of(assignment.study)
    agreed = agreed_layers(assignment, form, evaluations).content if round_.number > 1 else {}
    scope = round_.scope & Scope.everything(form, outline)
    return Frame(assignment.instrument, form, outline, scope, agreed, round_.is_correction)


def note(assignment: Assignment, by: User | None, text: str, **details: str) -> None:
    """Add to the study's history. "{}" in the text stands for the form and the study."""
    study = assignment.study
    record(study.review, by, text.replace("{}", str(assignment), 1), about=study, **details)


def open_round(assignment: Assignment, scope: Scope, **fields: Any) -> Round:
    number = (assignment.rounds.aggregate(last=Max("number"))["last"] or 0) + 1
    version = current_version(assignment.study.review, assignment.key)
    opened = Round(assignment=assignment, number=number, form_version=version, covers=scope.to_json(), **fields)
    opened.seat(assignment.team)
    opened.save()
    return opened


def agreed_within(assignment: Assignment, form: Form, scope: Scope) -> Content:
    content = agreed_layers(assignment, form, list(scope)).content if scope else {}
    return {each: overlay(form, {}, content.get(each, {}), scope[each]) for each in scope}


def hand_out_sheets(round_: Round) -> None:
    """Give an empty sheet to each reviewer of an unrevealed round who has none. A checker gets a copy later."""
    authors = [round_.first_id, round_.second_id] if round_.mode == Mode.DUAL else [round_.first_id]
    sheets = list(round_.sheets.order_by("pk"))
    for author in filter(None, authors):
        theirs = [sheet for sheet in sheets if sheet.author_id == author]
        if all(sheet.retired_at for sheet in theirs):
            has_checked = any(sheet.kind == Sheet.Kind.CHECK for sheet in theirs)
            _carry(round_.sheets.create(author_id=author, blind=not has_checked), Scope.from_json(round_.carries))


def _carry(sheet: Sheet, tables: Scope) -> None:
    if tables:
        write(sheet, agreed_within(sheet.round.assignment, sheet.round.form_version.form, tables), by=None)


def is_exposed(assignment: Assignment, scope: Scope) -> bool:
    """Whether answers to any of these items have been revealed already."""
    contents = read_sheets(None, Q(round__assignment=assignment), list(scope)).values()
    return any(
        value.answered and key in scope[evaluation]
        for content in contents
        for evaluation, part in content.items()
        for cells in part.values()
        for key, value in cells.items()
    )


def cover_outline(assignment: Assignment) -> None:
    """Have whatever the outline asks, and no round covers, answered blind."""
    form = current_version(assignment.study.review, assignment.key).form
    everything = Scope.everything(form, outline_of(assignment.study))
    rounds = list(assignment.rounds.exclude(state=Round.State.CANCELLED))
    blind = next((each for each in rounds if each.state in Round.UNREVEALED and not each.is_correction), None)
    agreed, busy = Scope(), Scope()
    for each in rounds:
        if each.state == Round.State.AGREED:
            agreed |= each.scope
        elif each is not blind:
            busy |= each.scope
    ours = blind.scope & everything if blind else Scope()
    # A new column of a table that another round has open waits until that round closes.
    missing = everything - agreed - busy - busy.tables(form) - ours
    carried = (missing.tables(form) & agreed) - ours

    if blind is None:
        if rounds and not missing:
            return
        blind = open_round(assignment, Scope())
    blind.covers = ((ours | missing | carried) & everything).to_json()
    blind.carries = ((Scope.from_json(blind.carries) | carried) & everything).to_json()
    if missing:
        blind.exposed |= blind.number > 1 and is_exposed(assignment, missing)
        for sheet in blind.sheets.standing():
            _carry(sheet, carried)
        ask_again(blind)
    is_idle = any(each is not blind for each in rounds) and not blind.covers
    blind.state = Round.State.DORMANT if is_idle else Round.State.ANSWERING
    blind.save()
    hand_out_sheets(blind)


def ask_again(round_: Round) -> None:
    """Hand back the submitted sheets of an unrevealed round that now asks more."""
    for sheet in round_.sheets.standing().exclude(submitted_at=None):
        note(round_.assignment, None, f"handed {{}} back to {sheet.author}, since the outline now asks more")
    round_.sheets.standing().update(submitted_at=None)


def agree(round_: Round, frame: Frame, content: Content, *, by: User | None, hints_seen: dict[str, list[str]]) -> None:
    """Write the agreed sheet, and close the round."""
    now = timezone.now()
    round_.state, round_.agreed_at, round_.covers = Round.State.AGREED, now, frame.scope.to_json()
    round_.with_pair = round_.with_third = 0
    round_.save()
    content = {each: overlay(frame.form, {}, content.get(each, {}), frame.scope[each]) for each in frame.evaluations}
    write(round_.sheets.create(kind=Sheet.Kind.AGREED, revealed_at=now, hints_seen=hints_seen), content, by=by)
    names = [
        value.text
        for evaluation, part in content.items()
        for cells in asked(frame.form, frame.outline[evaluation], part).values()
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
