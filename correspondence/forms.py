from datetime import date
from email.utils import parseaddr
from typing import Any

from django import forms
from django.utils import timezone

from consensus.values import STUDY
from reviews.posting import as_id

EARLIEST, LATEST = date(1990, 1, 1), date(2099, 12, 31)
QUESTION_LENGTH, NOTE_LENGTH = 2000, 20_000


def _day(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        input_formats=["%Y-%m-%d"],
        error_messages={"invalid": "Give a real date, as year-month-day."},
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
    )


class MarkForm(forms.Form):
    evaluations = forms.CharField(max_length=5000)
    item = forms.CharField(max_length=60)
    slot = forms.CharField(max_length=40, required=False)
    row = forms.CharField(max_length=QUESTION_LENGTH, required=False)
    text = forms.CharField(label="The question", max_length=QUESTION_LENGTH, required=False)
    off = forms.BooleanField(required=False)

    def clean_evaluations(self) -> list[int]:
        ids = [as_id(each) for each in self.cleaned_data["evaluations"].split()]
        if None in ids:
            raise forms.ValidationError("Reload the page.")
        return [each or STUDY for each in ids]


class QuestionForm(forms.Form):
    text = forms.CharField(label="Another question, which the whole team sees", max_length=QUESTION_LENGTH)


class AddressField(forms.EmailField):
    def to_python(self, value: Any) -> str:
        """As it is copied from a paper or a mail program: with a name, as a link, or before a full stop."""
        typed = (super().to_python(value) or "").removeprefix("mailto:").rstrip(".,;")
        return (parseaddr(typed)[1] or typed) if typed.count("@") == 1 and "<" in typed else typed


class ContactForm(forms.Form):
    name = forms.CharField(label="Name, as you would greet them", max_length=200, required=False)
    address = AddressField(label="Mail address", max_length=254, required=False, widget=forms.TextInput)


class ReminderForm(forms.Form):
    remind_on = _day("Remind me on")

    def clean_remind_on(self) -> date | None:
        day: date | None = self.cleaned_data["remind_on"]
        if day and not EARLIEST <= day <= LATEST:
            raise forms.ValidationError(f"Give a year from {EARLIEST.year} to {LATEST.year}.")
        return day


class EventForm(ReminderForm):
    day = _day("Date")
    text = forms.CharField(label="Note", max_length=NOTE_LENGTH, required=False, widget=forms.Textarea({"rows": 2}))

    def clean_day(self) -> date | None:
        day: date | None = self.cleaned_data["day"]
        # A day's grace, since it is tomorrow already in some time zones.
        if day and (day < EARLIEST or (day - timezone.localdate()).days > 1):
            raise forms.ValidationError(f"Give a day from {EARLIEST.year} to today, or leave it empty if unknown.")
        return day

    def clean(self) -> None:
        day, remind_on = self.cleaned_data.get("day"), self.cleaned_data.get("remind_on")
        if day and remind_on and remind_on < day:
            self.add_error("remind_on", "The reminder cannot come before the date.")
