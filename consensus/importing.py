"""Answers that were given elsewhere, written for many studies at once. The caller holds those studies' locks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from consensus.definition import Kind
from consensus.frame import asked
from consensus.hints import digest_of, key_of
from consensus.instrument import INSTRUMENTS
from consensus.layering import layer
from consensus.locking import lock
from consensus.models import Answer, Assignment, FormVersion, Round, Row, Sheet
from consensus.modes import Mode, Team
from consensus.rounds import cover_outline, note, outline_of
from consensus.scope import Outline, Scope
from consensus.storage import VALUE_FIELDS
from consensus.values import Content, Settled, marked
from consensus.versions import current_forms, current_version
from reviews.bulk import batches, insert_rows
from reviews.models import User
from reviews.refusal import Refused
from studies.models import Study
from studies.vocabulary import add_predictors


@dataclass
class Delivery:
    """One form's answers for one study."""

    study: Study
    outline: Outline
    content: Content
    scope: Scope  # What they are the answers to, even where they are blank.
    assignment: Assignment | None = None
    round_number: int = 1


@transaction.atomic
def import_agreed(study: Study, key: str, content: Content, *, by: User) -> Assignment:
    """Store these answers as the study's agreed ones, labelled as imported. Whatever they lack stays unanswered."""
    lock(study)
    if assignment := study.assignments.filter(key=key).first():
        raise Refused(f"{assignment} is already assigned, so nothing was imported into it.")
    version, outline = current_version(study.review, key), outline_of(study)
    content = {
        each: asked(version.form, kind, content.get(each, {}), keep_blanks=True) for each, kind in outline.items()
    }
    delivery = Delivery(study, outline, content, Scope.everything(version.form, outline))
    return agree_all(version, [delivery], by=by)[0].assignment


def agree_all(version: FormVersion, deliveries: Sequence[Delivery], *, by: User) -> list[Round]:
    """An agreed round for each, with nobody's name on it. What it leaves unanswered goes to a round of its own."""
    form, now = version.form, timezone.now()
    are_partial = [each.assignment or Scope.everything(form, each.outline) - each.scope for each in deliveries]
    rounds = open_rounds(version, deliveries, Team(Mode.IMPORTED, None), state=Round.State.AGREED, agreed_at=now)
    sheets = Sheet.objects.bulk_create(
        Sheet(round=round_, kind=Sheet.Kind.AGREED, revealed_at=now, hints_seen=seen)
        for round_, seen in zip(rounds, _hints_seen(version, deliveries), strict=True)
    )
    contents = [marked(each.content, Settled.IMPORTED) for each in deliveries]
    write_new(dict(zip(sheets, contents, strict=True)), by=by)
    naming = {key for key, item in form.items.items() if item.kind is Kind.PREDICTOR}
    rows = (cells for content in contents for part in content.values() for cells in part.values())
    add_predictors(
        version.review, (cells[key].text for cells in rows for key in naming & cells.keys() if cells[key].given)
    )
    for round_, is_partial in zip(rounds, are_partial, strict=True):
        note(round_.assignment, by, "imported {}")
        if is_partial:
            cover_outline(round_.assignment)
    return rounds


def open_rounds(version: FormVersion, deliveries: Sequence[Delivery], team: Team, **fields: object) -> list[Round]:
    """A round for each, and an assignment where there is none."""
    rounds, new = [], []
    for each in deliveries:
        assignment = each.assignment
        if assignment is None:
            new.append(assignment := Assignment(study=each.study, key=version.key))
            assignment.seat(team)
        covers = each.scope.to_json()
        rounds.append(
            Round(assignment=assignment, number=each.round_number, form_version=version, covers=covers, **fields)
        )
        rounds[-1].seat(team)
    Assignment.objects.bulk_create(new)
    return Round.objects.bulk_create(rounds)


def write_new(contents: Mapping[Sheet, Content], *, by: User) -> None:
    """The first answers of sheets that have no rows yet."""
    rows = {
        (sheet.pk, evaluation or None, *row): cells
        for sheet, content in contents.items()
        for evaluation, part in content.items()
        for row, cells in part.items()
    }
    place = ("sheet", "evaluation", "section", "slot")
    insert_rows(Row, place, rows)
    stored = [
        each for some in batches(contents) for each in Row.objects.filter(sheet__in=some).values_list("pk", *place)
    ]
    insert_rows(
        Answer,
        ("row", "item", "version", "author", *VALUE_FIELDS),
        (
            (each[0], key, 1, by.pk, *(str(getattr(value, name) or "") for name in VALUE_FIELDS))
            for each in stored
            for key, value in rows[each[1:]].items()
        ),
    )


def _hints_seen(version: FormVersion, deliveries: Sequence[Delivery]) -> Iterator[dict[str, list[str]]]:
    """The hints that the agreed extraction gives now, so that a later change to it flags these answers."""
    instrument = INSTRUMENTS[version.key]
    source = current_forms(version.review).get(instrument.reads)
    facts: dict[int, Content] = {}
    for some in batches(each.study for each in deliveries) if source else ():
        agreed = Q(round__assignment__study__in=some, kind=Sheet.Kind.AGREED)
        for layers in layer(None, agreed, filter(None, [source])).values():
            facts[layers.sheets[0][0].round.assignment.study_id] = layers.content
    for each in deliveries:
        seen: dict[str, list[str]] = {}
        for evaluation, kind in each.outline.items():
            if source and each.study.pk in facts:
                for hint in instrument.hints(asked(source, kind, facts[each.study.pk].get(evaluation, {})), kind):
                    seen.setdefault(key_of(evaluation, hint), []).append(digest_of(hint))
        yield seen
