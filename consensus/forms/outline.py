from typing import Any

from django import forms
from django.db import models
from django.http import QueryDict

from consensus.models import Dispute
from consensus.staleness import evaluation_as_shown
from reviews.edits import EditForm
from studies.kinds import OF_MODELS, EvaluationKind
from studies.models import Evaluation, PredictionModel, Study
from studies.names import fold, in_order, split_names, tidy, without_marker
from studies.outline import MAX_EVALUATIONS, origins

NAME_LENGTH = 200
COHORT_LENGTH = 100
SOURCE_HELP = "Where it was developed: a citation or a DOI."


class Work(models.TextChoices):
    DEVELOPED = "developed", "Developed models"
    BOTH = "both", "Developed models, and validated them externally"
    KNOWN = "known", "Validated a model from a study in this review, or one that is already listed"
    OUTSIDE = "outside", "Validated models from outside this review"


def reason_field(*, required: bool, help_text: str = "") -> forms.CharField:
    return forms.CharField(required=required, max_length=2000, help_text=help_text, widget=forms.Textarea({"rows": 2}))


class ModelField(forms.ChoiceField):
    """One of the review's models, or a study whose outline has no model of its own yet."""

    def __init__(self, study: Study, **options: Any) -> None:
        self.origins = origins(study.review)
        self.targets: dict[str, PredictionModel | Study] = {}
        titles = [
            "Developed in this study",
            "Developed in another study",
            "From outside the review",
            "Origin not given",
        ]
        groups: dict[str, list[tuple[str, str]]] = {title: [] for title in titles}
        current = Evaluation.objects.current().filter(study__review=study.review, kind__in=OF_MODELS)
        in_use = set(current.values_list("model", flat=True))
        for origin in self.origins.values():
            model, home = origin.model, origin.study
            if model.pk not in in_use:
                continue
            if home and (origin.is_developed or home != study):
                group, label = (titles[0], model.name) if home == study else (titles[1], f"{home}: {model}")
            elif model.outside_source:
                group, label = titles[2], f"{model} ({model.outside_source[:60]})"
            else:
                group, label = titles[3], model.name
            groups[group].append((f"model-{model.pk}", label))
            self.targets[f"model-{model.pk}"] = model
        listed = {origin.study for origin in self.origins.values() if origin.model.pk in in_use}
        for other in study.review.studies.included().exclude(pk=study.pk):
            if other not in listed:
                groups[titles[1]].append((f"study-{other.pk}", f"{other}: its model, not outlined yet"))
                self.targets[f"study-{other.pk}"] = other
        choices = [
            (title, sorted(group, key=lambda each: in_order(each[1]))) for title, group in groups.items() if group
        ]
        stale = {"invalid_choice": "That study's outline has changed. Choose the model again."}
        super().__init__(choices=[("", "Choose a model"), *choices], error_messages=stale, **options)

    def clean(self, value: Any) -> PredictionModel | Study | None:
        return self.targets.get(super().clean(value))


class StartForm(forms.Form):
    work = forms.ChoiceField(choices=[(each.value, each.label) for each in (Work.DEVELOPED, Work.BOTH)])

    def kinds(self) -> list[EvaluationKind]:
        return list(OF_MODELS) if self.cleaned_data["work"] == Work.BOTH else [EvaluationKind.DEVELOPMENT]


class OutlineForm(forms.Form):
    """Only the fields that the chosen kind of work needs are shown, and only those are read."""

    NEEDS = {
        Work.DEVELOPED: ["names"],
        Work.BOTH: ["names", "cohorts"],
        Work.KNOWN: ["model", "cohorts"],
        Work.OUTSIDE: ["names", "source", "cohorts"],
    }
    use_required_attribute = False

    work = forms.ChoiceField(
        label="What did the study do?", choices=Work, initial=Work.DEVELOPED, widget=forms.RadioSelect
    )
    names = forms.CharField(
        label="Model names",
        max_length=MAX_EVALUATIONS * (NAME_LENGTH + 10),
        widget=forms.Textarea({"rows": 4}),
        help_text="One on each line, or a list with commas. Paste them all at once.",
        error_messages={"required": "Name at least one model."},
    )
    source = forms.CharField(
        max_length=1000, help_text=SOURCE_HELP, error_messages={"required": "Say where the model was developed."}
    )
    cohorts = forms.CharField(
        label="Validation cohorts",
        required=False,
        max_length=MAX_EVALUATIONS * (COHORT_LENGTH + 10),
        widget=forms.Textarea({"rows": 2}),
        help_text="One on each line. Each is a validation of its own. With only one, you can leave this empty.",
    )

    def __init__(self, data: QueryDict | None, *, study: Study, work: str | None = None) -> None:
        super().__init__(data, initial={"work": work} if work in Work.values else None)
        self.fields["model"] = ModelField(
            study, help_text="If its study is not outlined yet, choose it anyway. The two are joined up when it is."
        )

    def clean_names(self) -> list[str]:
        if names := split_names(self.cleaned_data["names"]):
            return within(names, NAME_LENGTH)
        raise forms.ValidationError(self.fields["names"].error_messages["required"])

    def clean_source(self) -> str:
        return tidy(self.cleaned_data["source"])

    def clean_cohorts(self) -> list[str]:
        lines = [tidy(without_marker(line)) for line in self.cleaned_data["cohorts"].splitlines()]
        return within(list({fold(line): line for line in lines if line}.values()), COHORT_LENGTH) or [""]

    def clean(self) -> None:
        data = self.cleaned_data
        needed = self.NEEDS.get(data.get("work", ""), [])
        for name in {"names", "model", "source", "cohorts"} - set(needed):
            self.errors.pop(name, None)
            data.pop(name, None)
        each = len(data.get("cohorts", [])) + (data.get("work") in (Work.DEVELOPED, Work.BOTH))
        if (count := len(data.get("names", [""])) * each) > MAX_EVALUATIONS:
            raise forms.ValidationError(f"That is {count} evaluations. A study can have {MAX_EVALUATIONS} at most.")


def within(names: list[str], length: int) -> list[str]:
    if long := next((name for name in names if len(name) > length), None):
        raise forms.ValidationError(f"“{long[:40]}…” is over {length} characters. Shorten or split it.")
    return names


class EvaluationForm(EditForm):
    """A model is named by the study that developed it. One that no study here developed has a source instead."""

    name = forms.CharField(label="Model name", max_length=NAME_LENGTH, help_text="As the tables will show it.")
    source = forms.CharField(
        label="Outside source", required=False, max_length=1000, help_text=f"{SOURCE_HELP} Only for an outside model."
    )
    cohort = forms.CharField(
        required=False, max_length=COHORT_LENGTH, help_text="Tells two validations of one model apart."
    )

    def __init__(self, data: QueryDict | None, *, evaluation: Evaluation) -> None:
        self.evaluation, model = evaluation, evaluation.model
        self.present = {"name": model.name, "source": model.outside_source, "cohort": evaluation.cohort}
        super().__init__(data, initial={**self.present, "model": f"model-{model.pk}"})
        if evaluation.kind == EvaluationKind.DEVELOPMENT:
            shown = ["name"]
        else:
            field = self.fields["model"] = ModelField(evaluation.study, label="Model that it validates")
            origin = field.origins[model.pk]
            is_anothers = origin.study not in (None, evaluation.study)
            shown = [
                "model",
                *([] if is_anothers else ["name"] if origin.is_developed else ["name", "source"]),
                "cohort",
            ]
        self.fields = {name: self.fields[name] for name in [*shown, "seen"]}
        self.initial["seen"] = evaluation_as_shown(evaluation)

    def clean_seen(self) -> dict[str, Any]:
        return {name: value for name, value in super().clean_seen().items() if name in self.fields}

    def clean_name(self) -> str:
        if name := tidy(self.cleaned_data["name"]):
            return name
        raise forms.ValidationError("Give the model a name.")

    def clean(self) -> None:
        is_another = self.cleaned_data.get("model") not in (None, self.evaluation.model)
        if is_another and {"name", "source"} & set(self.changed_data):
            raise forms.ValidationError("Either choose another model, or edit this one's name and source, not both.")

    def wanted(self) -> dict[str, Any]:
        texts = {name: tidy(self.cleaned_data.get(name, value)) for name, value in self.present.items()}
        return {"model": self.cleaned_data.get("model", self.evaluation.model), **texts}


class ChangeForm(forms.Form):
    change = forms.TypedChoiceField(choices=Dispute.Change, coerce=Dispute.Change, widget=forms.HiddenInput)
    reason = reason_field(required=False, help_text="The whole team can read it, so leave your answers out of it.")


class SettleForm(forms.Form):
    outcome = forms.TypedChoiceField(choices=Dispute.State, coerce=Dispute.State)
    reason = reason_field(required=False)
