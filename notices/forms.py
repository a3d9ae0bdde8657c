from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator

from notices.models import Mailbox

FIRST_DAY, LAST_DAY = date(2000, 1, 1), date(2099, 12, 31)
_OUT_OF_RANGE = f"Give a year from {FIRST_DAY.year} to {LAST_DAY.year}."


class PaceForm(forms.Form):
    pace = forms.ChoiceField(label="Mail me", choices=Mailbox.Pace.choices, widget=forms.RadioSelect)


class ReadForm(forms.Form):
    shown_at = forms.DateTimeField()
    open = forms.IntegerField(required=False)


class DueDatesForm(forms.Form):
    def __init__(self, data: Any = None, *, initial: dict[str, date], titles: dict[str, str]) -> None:
        super().__init__(data, initial=initial)
        for key, title in titles.items():
            self.fields[key] = forms.DateField(
                label=title,
                required=False,
                input_formats=["%Y-%m-%d"],
                error_messages={"invalid": "Give a real date, as year-month-day."},
                validators=[MinValueValidator(FIRST_DAY, _OUT_OF_RANGE), MaxValueValidator(LAST_DAY, _OUT_OF_RANGE)],
                widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
                show_hidden_initial=True,
            )

    def changes(self) -> dict[str, date | None]:
        """Only what this person changed on the page, so that a stale tab leaves another lead's dates alone."""
        return {key: self.cleaned_data[key] for key in self.changed_data}
