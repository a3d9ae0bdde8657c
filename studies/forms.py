from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict

from references.forms import ReportForm
from references.models import Report
from reviews.edits import EditForm
from reviews.fields import SeveralOf
from reviews.models import Review
from studies.labels import LABEL_LENGTH
from studies.models import Study
from studies.names import split_names, tidy
from studies.pasting import Line, UnreadableList, read_list
from studies.placing import Outcome, Placement

MAX_NAMES = 500
MAX_NAME_LENGTH = 200
MAX_REPORTS = 20

ReportFormSet = forms.formset_factory(
    ReportForm, extra=0, max_num=MAX_REPORTS, absolute_max=MAX_REPORTS + 1, validate_max=True
)


class NewStudyForm(forms.Form):
    label = forms.CharField(
        required=False,
        max_length=LABEL_LENGTH,
        help_text="Such as “Klein 2018”. Left empty, it is made from the first report's author and year.",
    )


class LabelForm(EditForm):
    label = forms.CharField(max_length=LABEL_LENGTH, help_text="The study's name in every list and table.")


class LinkForm(forms.Form):
    def __init__(self, data: QueryDict | None, *, study: Study) -> None:
        super().__init__(data)
        reports = Report.objects.filter(review=study.review)
        self.reports = reports.exclude(pk__in=reports.held_back()).exclude(studies=study).order_by("authors", "pk")
        self.fields["report"] = forms.ModelChoiceField(
            self.reports,
            empty_label="Choose a report",
            help_text="One that was unlinked, or that describes two studies.",
        )


class JoinForm(forms.Form):
    def __init__(self, data: QueryDict, *, review: Review) -> None:
        super().__init__(data)
        self.fields["report"] = forms.ModelChoiceField(review.reports.all())
        self.fields["source"] = forms.ModelChoiceField(review.studies.all())


class PasteForm(forms.Form):
    text = forms.CharField(
        label="Studies, one on each line",
        strip=False,
        widget=forms.Textarea({"rows": 14, "wrap": "off", "class": "paste-box"}),
    )

    def clean_text(self) -> list[Line]:
        try:
            return read_list(self.cleaned_data["text"])
        except UnreadableList as error:
            raise forms.ValidationError(str(error)) from error


class PreviewForm(forms.Form):
    """A label for each pasted line."""

    def __init__(self, data: QueryDict | None, *, placements: Sequence[Placement]) -> None:
        super().__init__(data)
        self.placements = placements
        for number, placement in enumerate(placements, 1):
            self.fields[f"label-{number}"] = forms.CharField(
                required=False,
                max_length=LABEL_LENGTH,
                initial=placement.label,
                widget=forms.TextInput({"class": "form-control", "aria-label": f"Label of line {number}"}),
            )

    def rows(self) -> list[tuple[Placement, forms.BoundField]]:
        return list(zip(self.placements, self, strict=True))

    def lines(self) -> list[Line]:
        """The lines under the labels that the person settled on, without those whose label they emptied."""
        typed = [tidy(self.cleaned_data[field.name]) for field in self]
        lines = []
        for placement, label in zip(self.placements, typed, strict=True):
            if placement.outcome == Outcome.KNOWN_REPORT:
                label = placement.label if placement.first_line is None else typed[placement.first_line]
            if label:
                lines.append(replace(placement.line, label=label, is_suggested=False))
        return lines


def _category(**options: Any) -> forms.CharField:
    return forms.CharField(required=False, max_length=100, widget=forms.TextInput({"list": "categories"}), **options)


class NamesForm(forms.Form):
    names = forms.CharField(
        max_length=MAX_NAMES * MAX_NAME_LENGTH,
        widget=forms.Textarea({"rows": 6, "class": "names-box"}),
        help_text=f"One on each line, or a list with commas. Up to {MAX_NAMES} at a time.",
    )
    category = _category(help_text="Optional, such as “Demographics”.")

    def clean_names(self) -> list[str]:
        names = split_names(self.cleaned_data["names"])
        if not 0 < len(names) <= MAX_NAMES:
            raise forms.ValidationError(f"That is {len(names)} names. Give between 1 and {MAX_NAMES} at a time.")
        if long := next((name for name in names if len(name) > MAX_NAME_LENGTH), None):
            raise forms.ValidationError(f"“{long[:40]}…” is over {MAX_NAME_LENGTH} characters. Shorten or split it.")
        return names


class TickedForm(forms.Form):
    def __init__(self, data: QueryDict, *, review: Review) -> None:
        super().__init__(data)
        messages = {
            "required": "Tick the predictors first.",
            "invalid_choice": "A ticked predictor is no longer listed.",
        }
        self.fields["predictors"] = SeveralOf(review.predictors.all(), error_messages=messages)


class CategoryForm(TickedForm):
    category = _category()


class ConstructForm(TickedForm):
    construct = forms.CharField(required=False, max_length=100)


class MergeForm(TickedForm):
    name = forms.CharField(required=False, max_length=MAX_NAME_LENGTH)


class ConstructsCategoryForm(forms.Form):
    category = _category()

    def __init__(self, data: QueryDict, *, review: Review) -> None:
        super().__init__(data)
        messages = {"required": "Tick the constructs first.", "invalid_choice": "A ticked construct has been removed."}
        self.fields["constructs"] = SeveralOf(review.constructs.all(), error_messages=messages)


class DefinitionForm(EditForm):
    name = forms.CharField(max_length=100)
    definition = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 4, "autofocus": True}),
        help_text="What belongs here and what does not, so that another person would sort alike.",
    )

    def clean_name(self) -> str:
        if name := tidy(self.cleaned_data["name"]):
            return name
        raise forms.ValidationError("Give it a name.")


class ExclusionForm(forms.Form):
    reason = forms.CharField(label="Reason for excluding it", max_length=2000)
