from django import forms
from django.http import QueryDict

from consensus.forms.outline import COHORT_LENGTH, NAME_LENGTH, within
from reviews.edits import EditForm
from studies.models import Evaluation, Study
from studies.names import in_order, split_names, tidy
from studies.outline import MAX_EVALUATIONS, index_tests

SAMPLE_HELP = "Only if the study evaluates a test in several separate samples. Subgroups go in the 2×2 tables."


class TestsForm(forms.Form):
    known = forms.MultipleChoiceField(
        label="Index tests already in this review",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": "“%(value)s” has just been renamed or removed. Choose again."},
    )
    names = forms.CharField(
        label="Other index tests",
        required=False,
        max_length=MAX_EVALUATIONS * (NAME_LENGTH + 10),
        widget=forms.Textarea({"rows": 3}),
        help_text="One on each line, without cut-offs: those go in the 2×2 tables.",
    )
    sample = forms.CharField(required=False, max_length=COHORT_LENGTH, help_text=SAMPLE_HELP)

    def __init__(self, data: QueryDict | None, *, study: Study) -> None:
        super().__init__(data)
        known = index_tests(study.review).filter(evaluations__retired_at=None).values_list("name", flat=True)
        field = self.fields["known"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(name, name) for name in sorted(known, key=in_order)]
        if not known:
            del self.fields["known"]
            self.fields["names"].label = "Index tests"

    def clean_names(self) -> list[str]:
        return within(split_names(self.cleaned_data["names"]), NAME_LENGTH)

    def clean_sample(self) -> str:
        return tidy(self.cleaned_data["sample"])

    def clean(self) -> None:
        if not self.errors and not 0 < len(self.chosen()) <= MAX_EVALUATIONS:
            many = f"A study can have {MAX_EVALUATIONS} index tests at most."
            raise forms.ValidationError(many if self.chosen() else "Name at least one index test.")

    def chosen(self) -> list[str]:
        return [*self.cleaned_data.get("known", []), *self.cleaned_data["names"]]


class TestForm(EditForm):
    name = forms.CharField(
        label="Index test", max_length=NAME_LENGTH, help_text="Studies that give the same name share one test."
    )
    everywhere = forms.BooleanField(label="Rename this test in every study that has it", required=False)
    cohort = forms.CharField(label="Sample", required=False, max_length=COHORT_LENGTH, help_text=SAMPLE_HELP)

    def __init__(self, data: QueryDict | None, *, evaluation: Evaluation) -> None:
        shown = {"name": evaluation.model.name, "cohort": evaluation.cohort}
        super().__init__(data, initial={**shown, "seen": shown})

    def clean_seen(self) -> dict[str, str]:
        return {name: value for name, value in super().clean_seen().items() if name in ("name", "cohort")}

    def clean_name(self) -> str:
        if name := tidy(self.cleaned_data["name"]):
            return name
        raise forms.ValidationError("Give the index test a name.")

    def clean_cohort(self) -> str:
        return tidy(self.cleaned_data["cohort"])
