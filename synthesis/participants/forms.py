"""What a reviewer says about a participant file."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict

from consensus.parsing import Unreadable, read_number
from synthesis.participants.counting import COMPARISONS, NONE_OF, ONE_OF, Choices, Filter, Range

MAX_FILTERS = 6
_FILTER_PARTS = ("column", "test", "value")
_COLUMNS = ("score", "diagnosis", "subgroup", *(f"column{at}" for at in range(MAX_FILTERS)))


def named_columns(data: QueryDict) -> set[str]:
    return {data.get(name, "") for name in _COLUMNS}


def answers_in(data: Mapping[str, Any]) -> dict[str, str]:
    """To the questions, and the names of the groups, whose controls depend on the file."""
    return {name: data[name] for name in data if name.startswith(("q-", "g-"))}


class NumberField(forms.CharField):
    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False, max_length=30)

    def clean(self, value: Any) -> Decimal | None:
        try:
            return Decimal(read_number(text)) if (text := super().clean(value)) else None
        except Unreadable as error:
            raise forms.ValidationError(str(error)) from error


class ChoicesForm(forms.Form):
    use_required_attribute = False
    direction = forms.ChoiceField(
        choices=[("high", "High scores"), ("low", "Low scores")], widget=forms.RadioSelect, initial="high"
    )
    missing = forms.CharField(label="Missing codes", required=False, max_length=200)
    split_at = NumberField("Split it at")
    lowest, highest, step = NumberField("Cut-offs from"), NumberField("To"), NumberField("In steps of")

    def __init__(self, data: QueryDict | None, headings: list[str]) -> None:
        super().__init__(data, label_suffix="")
        labels = {"score": "Score column", "diagnosis": "Diagnosis column", "subgroup": "Subgroup column"}
        errors = {"required": "Choose a column.", "invalid_choice": "This file has no column “%(value)s”."}
        for name in _COLUMNS:
            is_needed = name in ("score", "diagnosis")
            choices = [("", "Choose…" if is_needed else "None"), *((each, each) for each in headings)]
            self.fields[name] = forms.ChoiceField(
                label=labels.get(name, "Keep rows where"), choices=choices, required=is_needed, error_messages=errors
            )
        tests = [(each, each) for each in (*COMPARISONS, ONE_OF, NONE_OF)]
        for at in range(MAX_FILTERS):
            self.fields[f"test{at}"] = forms.ChoiceField(label="Comparison", choices=tests, required=False)
            self.fields[f"value{at}"] = forms.CharField(label="Value", required=False, max_length=200)
        for field in self.fields.values():
            if field is not self.fields["direction"]:
                field.widget.attrs["class"] = "form-select" if isinstance(field, forms.ChoiceField) else "form-control"

    def filter_rows(self) -> list[list[forms.BoundField]]:
        """Those in use, and one more."""
        rows = [[self[f"{part}{at}"] for part in _FILTER_PARTS] for at in range(MAX_FILTERS)]
        used = max((at for at, (column, _, value) in enumerate(rows, 1) if column.value() or value.value()), default=0)
        return rows[: used + 1]

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        if data["score"] == data["diagnosis"]:
            self.add_error("diagnosis", "The score and the diagnosis need a column each.")
        if data["split_at"] is not None and not data["subgroup"]:
            self.add_error("subgroup", "Choose the column to split.")
        for at in range(MAX_FILTERS):
            column, test, value = (data[f"{part}{at}"] for part in _FILTER_PARTS)
            if (column or value) and not (column and test and value):
                self.add_error(f"value{at}", "A filter needs a column, a test and a value.")
        lowest, highest, step = data["lowest"], data["highest"], data["step"]
        if (lowest, highest, step) != (None, None, None) and (lowest is None or highest is None or lowest > highest):
            self.add_error("highest", "Give both ends of the range, the lower first.")
        if step is not None and step <= 0:
            self.add_error("step", "The step must be above 0.")

    def choices(self) -> Choices:
        data = self.cleaned_data
        filters = (Filter(*(data[f"{part}{at}"] for part in _FILTER_PARTS)) for at in range(MAX_FILTERS))
        span = None if data["lowest"] is None else Range(data["lowest"], data["highest"], data["step"] or Decimal(1))
        return Choices(
            score=data["score"],
            diagnosis=data["diagnosis"],
            low_is_positive=data["direction"] == "low",
            missing=data["missing"],
            filters=tuple(each for each in filters if each.column),
            subgroup=data["subgroup"],
            split_at=data["split_at"],
            cutoffs=span,
            answers=answers_in(self.data),
        )
