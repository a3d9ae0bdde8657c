"""Sheets into values, and values into sheets."""

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from django.db.models import Q

from consensus.blinding import visible_answers, visible_sheets
from consensus.models import Answer, Row, Sheet
from consensus.values import BLANK, REMOVED, STUDY, Cells, Content, RowId, Settled, Source, State, Value
from reviews.models import User

VALUE_FIELDS = ("state", "text", "note", "quote", "source", "basis", "settled", "passages")
Versions = dict[tuple[int, RowId, str], int]


def value_from(
    state: str, text: str, note: str, quote: str, source: str, basis: str, settled: str, passages: str
) -> Value:
    as_state, as_source, as_settled = _enums(state, source, settled)
    return Value(as_state, text, note, quote, as_source, basis, as_settled, passages)


@lru_cache
def _enums(state: str, source: str, settled: str) -> tuple[State, Source, Settled | None]:
    return State(state), Source(source), Settled(settled) if settled else None


def _of(evaluations: Collection[int] | None, prefix: str = "") -> Q:
    if evaluations is None:
        return Q()
    named = Q(**{f"{prefix}evaluation__in": evaluations})
    return named | Q(**{f"{prefix}evaluation": None}) if STUDY in evaluations else named


def read_sheets(
    viewer: User | None,
    sheets: Q,
    evaluations: Collection[int] | None = None,
    versions: Versions | None = None,
    items: Collection[tuple[str, str]] | None = None,
) -> defaultdict[int, Content]:
    """The latest answers, by sheet id, in the matching sheets that the viewer may see. Fills `versions` if given.

    `items` narrows what is read to those pairs of a section and an item.
    """
    contents: defaultdict[int, Content] = defaultdict(dict)
    cells_of: dict[int, Cells] = {}
    places: dict[int, tuple[int, RowId]] = {}
    # Answers before rows: a row that is saved between the two queries then has no answers, which is harmless.
    found = visible_answers(viewer, sheets).filter(_of(evaluations, "row__")).order_by("row", "item", "version")
    rows = Row.objects.filter(_of(evaluations), sheet__in=visible_sheets(viewer).filter(sheets)).order_by("pk")
    if items is not None:
        sections = {section for section, _ in items}
        found = found.filter(item__in=[REMOVED, *(key for _, key in items)], row__section__in=sections)
        rows = rows.filter(section__in=sections)
    answers = list(found.values_list("row", "item", "version", *VALUE_FIELDS))
    for pk, sheet, evaluation, section, slot in rows.values_list("pk", "sheet", "evaluation", "section", "slot"):
        places[pk] = evaluation, row = evaluation or STUDY, RowId(section, slot)
        cells_of[pk] = contents[sheet].setdefault(evaluation, {}).setdefault(row, {})
    for answer in answers:
        cells_of[answer[0]][answer[1]] = value_from(*answer[3:])
        if versions is not None:
            versions[*places[answer[0]], answer[1]] = answer[2]
    return contents


def read(
    viewer: User | None, sheet: Sheet, evaluations: Collection[int] | None = None, versions: Versions | None = None
) -> Content:
    return read_sheets(viewer, Q(pk=sheet.pk), evaluations, versions)[sheet.pk]


def write(sheet: Sheet, content: Content, *, by: User | None) -> None:
    """Append a version for each of these answers that is new or changed. The caller holds the study's lock."""
    versions: Versions = {}
    before = read(sheet.author, sheet, content.keys(), versions)
    places = [(evaluation, row) for evaluation, part in content.items() for row in part]
    Row.objects.bulk_create(
        Row(sheet=sheet, evaluation_id=evaluation or None, section=row.section, slot=row.slot)
        for evaluation, row in places
        if row not in before.get(evaluation, {})
    )
    stored = sheet.rows.filter(_of(content.keys())).values_list("pk", "evaluation", "section", "slot")
    pks = {(evaluation or STUDY, RowId(section, slot)): pk for pk, evaluation, section, slot in stored}
    Answer.objects.bulk_create(
        Answer(
            row_id=pks[evaluation, row],
            item=key,
            version=versions.get((evaluation, row, key), 0) + 1,
            author=by,
            **{name: getattr(value, name) or "" for name in VALUE_FIELDS},
        )
        for evaluation, row in places
        for key, value in content[evaluation][row].items()
        if value != before.get(evaluation, {}).get(row, {}).get(key, BLANK)
    )
