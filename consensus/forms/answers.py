"""What the pages post about answers and decisions."""

from collections.abc import Iterable
from typing import Any, TypeVar

from django import forms
from django.http import QueryDict

from consensus.definition import Item, Kind
from consensus.parsing import MAX_LENGTH, MAX_TEXT, Unreadable, clean_text, parse
from consensus.passages import is_well_formed
from consensus.saving import MAX_ROWS
from consensus.topics import Action
from consensus.values import Cells, RowId, Source, State, Value
from reviews.refusal import Refused

F = TypeVar("F", bound=forms.Form)


def valid(form: F) -> F:
    """For forms whose fields a page fills in itself, so that an error has no field to stand beside."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refused(f"{name.capitalize()}: {errors[0]}")
    return form


def posted_value(item: Item, data: QueryDict, prefix: str = "") -> Value:
    """One answer from its controls. Raises Unreadable."""
    text = parse(item, " ".join(data.getlist(f"{prefix}text")))
    try:
        state = State(data.get(f"{prefix}state") or State.BLANK)
        source = Source(data.get(f"{prefix}source") or Source.REPORTED)
    except ValueError as error:
        raise Unreadable("That is not one of the choices.") from error
    if state.label and not item.takes_states:
        raise Unreadable(f"This item cannot be answered “{state.label}”.")
    if state.label and text:
        raise Unreadable(f"Give either a value or “{state.label}”, not both.")
    note, quote = (clean_text(data.get(f"{prefix}{name}", "")) for name in ("note", "quote"))
    passages = " ".join(data.get(f"{prefix}passages", "").split()) if quote else ""
    if not is_well_formed(passages):
        raise Unreadable("The quotation's place in the paper cannot be stored. Remove it, and select less.")
    state = State.GIVEN if text else state if state.label else State.BLANK
    return Value(state, text, note, quote, source, passages=passages)


def posted_cells(items: Iterable[Item], data: QueryDict) -> Cells:
    cells = {}
    for item in items:
        try:
            cells[item.key] = posted_value(item, data, f"{item.key}-")
        except Unreadable as error:
            raise Refused(f"{item.label}: {error}") from error
    return cells


class EvaluationForm(forms.Form):
    evaluation = forms.IntegerField(min_value=0, max_value=2**63 - 1)


class RowForm(EvaluationForm):
    section = forms.CharField(max_length=60)
    slot = forms.CharField(max_length=40, required=False)

    @property
    def row(self) -> RowId:
        return RowId(self.cleaned_data["section"], self.cleaned_data["slot"])


class NewRowForm(RowForm):
    slot = forms.RegexField(r"\A[0-9a-f]{12}\Z", required=False)


class PasteForm(RowForm):
    names = forms.CharField(max_length=MAX_ROWS * MAX_LENGTH[Kind.PREDICTOR], required=False)


class SaveForm(RowForm):
    item = forms.CharField(max_length=60)
    version = forms.IntegerField(min_value=0)


class ReasonForm(forms.Form):
    reason = forms.CharField(max_length=MAX_TEXT, required=False)


class SignatureForm(ReasonForm):
    revision = forms.IntegerField()


class TopicsField(forms.Field):
    """Topics with the versions that the page shows, each as "key@version"."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> dict[str, int]:
        try:
            return {key: int(version) for key, _, version in (each.rpartition("@") for each in value or [])}
        except ValueError as error:
            raise forms.ValidationError("Reload the page, and try again.") from error


class TopicsForm(ReasonForm):
    topics = TopicsField()


class DecisionForm(TopicsForm):
    action = forms.TypedChoiceField(choices=[(each, each) for each in Action], coerce=Action)
    partner_slot = forms.CharField(max_length=40, required=False)
