"""Form fields that several packages use."""

from typing import Any

from django import forms
from django.db.models import Model, QuerySet


class SeveralOf(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]  # Not generic at run time.
    """Django's own field lets SQLite's error through for an id of more than 64 bits."""

    def clean(self, value: Any) -> QuerySet[Model]:
        try:
            return super().clean(value)
        except OverflowError as error:
            raise forms.ValidationError(self.error_messages["invalid_list"], "invalid_list") from error
