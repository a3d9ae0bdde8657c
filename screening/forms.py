from typing import Any

from django import forms

from reviews.amendments import AmendmentForm
from screening.highlighting import MOST_KEYWORDS, split_keywords
from screening.models import Plan
from screening.rules import Ballot, Choice

MOST_REASONS = 50
BIGGEST_ID = 10**18


class BallotField(forms.CharField):
    """A button's value: a choice, and after a colon any reason's id."""

    def clean(self, value: Any) -> Ballot | None:
        choice, _, reason = super().clean(value).partition(":")
        if not choice:
            return None
        if choice not in list(Choice):
            raise forms.ValidationError("That is not one of the choices.")
        return Ballot(
            Choice(choice), forms.IntegerField(required=False, min_value=1, max_value=BIGGEST_ID).clean(reason)
        )


class IdsField(forms.CharField):
    def clean(self, value: Any) -> list[int]:
        return [
            forms.IntegerField(min_value=1, max_value=BIGGEST_ID).clean(each) for each in super().clean(value).split()
        ]


class TurnForm(forms.Form):
    """What the screening page sends: perhaps a vote or its undoing, and how many more records it wants."""

    case = forms.IntegerField(required=False, min_value=1, max_value=BIGGEST_ID)
    ballot = BallotField(required=False)
    note = forms.CharField(required=False, max_length=10_000)
    held = IdsField(required=False, max_length=20_000)
    want = forms.IntegerField(required=False, min_value=0, max_value=10)


class StepForm(forms.Form):
    action = forms.CharField(required=False, max_length=20)
    ballot = BallotField(required=False)
    vote = BallotField(required=False)
    text = forms.CharField(required=False, max_length=10_000)
    revision = forms.IntegerField(min_value=0)
    as_lead = forms.BooleanField(required=False)


def _keywords(label: str) -> forms.CharField:
    def check(typed: str) -> None:
        if len(split_keywords(typed)) > MOST_KEYWORDS:
            raise forms.ValidationError(f"Give at most {MOST_KEYWORDS} keywords.")

    widget = forms.Textarea({"rows": 2})
    help_text = "Between commas. End one with * for any ending, as in predict*."
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=10_000, widget=widget, validators=[check]
    )


class CriteriaForm(AmendmentForm):
    inclusion = forms.CharField(
        label="Inclusion criteria",
        help_text="Shown beside every record, with the PICOTS.",
        required=False,
        max_length=10_000,
        widget=forms.Textarea({"rows": 4}),
    )
    include_words = _keywords("Keywords that point to inclusion")
    exclude_words = _keywords("Keywords that point to exclusion")

    field_order = ["inclusion", "include_words", "exclude_words"]


class PlanForm(AmendmentForm):
    votes = forms.ChoiceField(label="Each record gets", choices=Plan.Votes.choices, widget=forms.RadioSelect)
    percent = forms.IntegerField(label="The random share, in percent", min_value=1, max_value=99)
    conflicts = forms.ChoiceField(label="If the votes differ", choices=Plan.Conflicts.choices, widget=forms.RadioSelect)
    ranks = forms.BooleanField(
        label="Show likely includes first",
        required=False,
        help_text="Each person’s order is learned from their own votes and the settled ones. Nothing is left out.",
    )

    field_order = ["votes", "percent", "conflicts", "ranks"]


class ReasonsForm(AmendmentForm):
    """A row for each reason, and a few empty ones. Rows keep their ids, so a reason can be reworded."""

    def __init__(self, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.stored = {each.pk: each.label for each in options["review"].reasons.current()}
        self.ids = [*self.stored, *range(-1, -1 - min(4, MOST_REASONS - len(self.stored)), -1)]
        for place, pk in enumerate(self.ids, 1):
            self.fields[f"place{pk}"] = forms.IntegerField(
                initial=place,
                required=False,
                widget=forms.NumberInput({"class": "form-control", "aria-label": f"Place of reason {place}"}),
            )
            self.fields[f"label{pk}"] = forms.CharField(
                initial=self.stored.get(pk),
                required=False,
                max_length=200,
                widget=forms.TextInput({"class": "form-control", "aria-label": f"Reason {place}"}),
            )

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"place{pk}"], self[f"label{pk}"]) for pk in self.ids]

    def reasons(self) -> list[tuple[int | None, str]]:
        """One that was added since the page was opened stays. One that moved goes before that which held its place."""
        data, rows = self.cleaned_data, []
        for was, pk in enumerate(self.ids, 1):
            label = data[f"label{pk}"] if f"label{pk}" in self.data else self.stored.get(pk)
            place = data[f"place{pk}"] or was
            if label:
                rows.append((place, place - was, pk if pk > 0 else None, label))
        return [(pk, label) for *_, pk, label in sorted(rows, key=lambda row: row[:2])]
