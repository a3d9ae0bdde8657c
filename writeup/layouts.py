"""The rows of the characteristics table and the columns of the summaries: their defaults, and a lead's choice."""

from collections.abc import Iterator, Mapping, Sequence

import msgspec
from django.db import transaction
from msgspec import Struct

from consensus.versions import current_forms
from exports.table import Note
from extraction.charms import CHARMS
from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.names import fold
from writeup.fields import Field, fields_of
from writeup.material import Source
from writeup.models import Layout

CHARACTERISTICS, STUDY_SUMMARY, MODEL_SUMMARY = "characteristics", "study-summary", "model-summary"
SETTINGS = "writeup:layout"
MOST = 40


class Slot(Struct, frozen=True):
    """A row with its items, or a column with its one item. A column with no label takes its item's."""

    label: str
    items: tuple[str, ...]


def _row(label: str, items: str) -> Slot:
    return Slot(label, tuple(items.split()))


def _columns(items: str) -> list[Slot]:
    return [Slot("", (key,)) for key in items.split()]


DEFAULTS = {
    CHARACTERISTICS: [
        _row("Study details", "funding country setting recruitment_dates"),
        _row(
            "Methods",
            ":type data_source data_source_detail method method_detail selection_before selection_during "
            "selection_detail shrinkage internal_validation external_validation validation_detail missing_handling "
            "missing_detail clinical_utility",
        ),
        _row("Sample size", ":sample candidate_predictors candidate_parameters final_predictors :epp epp_reason"),
        _row("Population", "inclusion exclusion"),
        _row("Baseline characteristics", ":age female_percent baseline"),
        _row("Start-point", "start_point"),
        _row("End-point", "outcome_name outcome_definition"),
        _row("Timing", "horizon follow_up"),
        _row("Notes", "study_notes"),
    ],
    STUDY_SUMMARY: _columns(
        ":type country setting data_source recruitment_dates :age female_percent outcome_name horizon"
    ),
    MODEL_SUMMARY: _columns(
        "method :participants :events final_predictors :epp missing_handling internal_validation :c :calibration"
    ),
}
Chosen = dict[str, list[Slot]]


def _read(review: Review) -> Chosen:
    return msgspec.convert(
        dict(Layout.objects.filter(review=review, table__in=DEFAULTS).values_list("table", "choice")), Chosen
    )


LAYOUTS = Source("layouts", "The chosen rows and columns", Chosen, _read)


def shown(slots: Sequence[Slot], fields: Mapping[str, Field]) -> list[Slot]:
    """Without the items that the form does not have. They stay in the saved choice, in case they come back."""
    kept = (Slot(slot.label, tuple(key for key in slot.items if key in fields)) for slot in slots)
    return [slot for slot in kept if slot.items]


def lost_items(slots: Sequence[Slot], fields: Mapping[str, Field]) -> list[str]:
    return list(dict.fromkeys(key for slot in slots for key in slot.items if key not in fields))


def name_of(key: str, fields: Mapping[str, Field]) -> str:
    field = fields.get(key) or fields_of(CHARMS).get(key)
    return field.label if field else key


def lost_notes(chosen: Chosen, table: str, fields: Mapping[str, Field]) -> Iterator[Note]:
    if lost := lost_items(chosen.get(table, []), fields):
        yield Note(f"Chosen, but no longer in the form: {'; '.join(name_of(key, fields) for key in lost)}.")


def current_fields(review: Review) -> dict[str, Field]:
    return fields_of(current_forms(review)[CHARMS.key])


def current_slots(review: Review, table: str, fields: Mapping[str, Field]) -> list[Slot]:
    return _read(review).get(table) or shown(DEFAULTS[table], fields)


def _described(slots: Sequence[Slot], fields: Mapping[str, Field]) -> str:
    lines = ((slot.label, ", ".join(name_of(key, fields) for key in slot.items)) for slot in slots)
    return "; ".join(f"{label}: {items}" if label else items for label, items in lines)


@transaction.atomic
def save_layout(review: Review, table: str, slots: Sequence[Slot], *, by: User) -> None:
    lock(review)
    fields = current_fields(review)
    before = current_slots(review, table, fields)
    if unknown := set(lost_items(slots, fields)) - set(lost_items(before, fields)):
        raise Refused(f"The form has no item called “{name_of(min(unknown), fields)}”.")
    if not shown(slots, fields):
        raise Refused("Choose at least one item that the form has.")
    if len(slots) > MOST:
        raise Refused(f"A layout can have {MOST} rows or columns.")
    labels = [slot.label or name_of(slot.items[0], fields) for slot in slots]
    folded = list(map(fold, labels))
    if twice := next((label for label in labels if folded.count(fold(label)) > 1), None):
        raise Refused(f"“{twice}” appears twice. Rename or remove one.")
    if list(slots) != before:
        Layout.objects.update_or_create(
            review=review, table=table, defaults={"choice": msgspec.to_builtins(list(slots))}
        )
        was, now = _described(before, fields), _described(slots, fields)
        record(review, by, f"changed the layout of the table “{table}”", before=was, after=now)


@transaction.atomic
def reset_layout(review: Review, table: str, *, by: User) -> None:
    lock(review)
    if before := _read(review).get(table):
        Layout.objects.filter(review=review, table=table).delete()
        was = _described(before, current_fields(review))
        record(review, by, f"reset the layout of the table “{table}”", before=was, after="The default")
