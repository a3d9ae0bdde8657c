"""One person's values, which are read and then forgotten."""

from collections.abc import Mapping
from decimal import Decimal
from hashlib import sha256
from typing import Any

from django import forms

from consensus.parsing import Unreadable, parse
from extraction.charms import CHARMS
from synthesis.calculator.equation import Equation, Prediction, Predictor


class _NumberField(forms.Field):
    def to_python(self, value: Any) -> Decimal | None:
        try:
            text = parse(CHARMS.items["effect"], value or "")
        except Unreadable as error:
            raise forms.ValidationError(str(error)) from error
        return Decimal(text) if text else None


def _field(predictor: Predictor) -> forms.Field:
    if predictor.levels:
        choices = [("", ""), *((level, level) for level in predictor.levels)]
        return forms.ChoiceField(label=predictor.name, help_text=predictor.unit, choices=choices)
    return _NumberField(label=predictor.name, help_text=predictor.unit)


def field_name(predictor: str) -> str:
    """From the name, so that a tab opened before a correction cannot give one predictor another's value."""
    return f"p{sha256(predictor.encode()).hexdigest()[:12]}"


class ValuesForm(forms.Form):
    def __init__(self, equation: Equation, data: Mapping[str, Any] | None) -> None:
        super().__init__(data, label_suffix="")
        self.equation = equation
        self.fields.update({field_name(each.name): _field(each) for each in equation.predictors})

    def prediction(self) -> Prediction | None:
        if not self.is_valid():
            return None
        inputs = {each.name: self.cleaned_data[field_name(each.name)] for each in self.equation.predictors}
        try:
            return self.equation.predict(inputs)
        except OverflowError as error:
            self.add_error(None, str(error))
            return None
