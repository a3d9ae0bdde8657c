"""The settings of an analysis of performance, and choosing its rows by hand."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django import forms
from msgspec.structs import asdict, replace

from consensus.agreed_types import AgreedReview
from exports.text import counted
from studies.kinds import OF_MODELS, EvaluationKind
from studies.names import fold, in_order, tidy
from synthesis.horizons import horizon_key
from synthesis.rows import STAGES, evaluated_in
from synthesis.spec import LONGEST_TITLE, Rule, Spec
from synthesis.statistics.measures import Measure, Method

MINIMUMS = ("least_to_pool", "least_in_group", "least_for_trend", "least_for_funnel")
LONGEST_REASON = 1000


def _minimum(label: str, least: int) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=999, required=False)


class Spellings(forms.MultipleChoiceField):
    """Free text to tick, offered once however many ways it was typed."""

    def offer(self, found: Iterable[str], saved: Iterable[str], key: Callable[[str], str]) -> None:
        found = list(filter(None, found))
        counts = Counter(map(key, found))
        names = {key(each): each for each in [*reversed(found), *saved]}
        self.key, self.names = key, names
        ordered = sorted(names, key=lambda each: (-counts[each], in_order(names[each])))
        self.choices = [(names[each], f"{names[each]} ({counts[each]})") for each in ordered]

    def to_python(self, value: Any) -> list[str]:
        return list(dict.fromkeys(self.names.get(self.key(each), each) for each in super().to_python(value) or []))


class AnalysisForm(forms.Form):
    title = forms.CharField(max_length=LONGEST_TITLE, required=False, help_text="Left empty, it is made for you.")
    measure = forms.ChoiceField(choices=[(each.value, each.label) for each in Measure], widget=forms.RadioSelect)
    model = forms.TypedChoiceField(coerce=int, empty_value=None, required=False)
    stages = forms.MultipleChoiceField(
        label="Type of validation",
        choices=STAGES.items(),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Tick at least one type of validation."},
    )
    outcomes = Spellings(required=False, help_text="Tick every name that means your outcome. With none, any counts.")
    horizons = Spellings(required=False, help_text="24 months counts as 2 years. With none ticked, any counts.")
    rule = forms.ChoiceField(
        label="Rows",
        choices=[(each.value, each.label) for each in Rule],
        widget=forms.RadioSelect,
        help_text="Any row can then be put in or left out by hand, with a reason.",
    )
    accuracy_stands_in = forms.BooleanField(label="Accuracy stands in for a missing C-statistic", required=False)
    method = forms.ChoiceField(
        label="Confidence interval",
        choices=[(each.value, each.label) for each in Method],
        widget=forms.RadioSelect,
        required=False,
    )
    least_to_pool = _minimum("To pool", 2)
    least_in_group = _minimum("In each subgroup", 1)
    least_for_trend = _minimum("For regression on a number", 3)
    least_for_funnel = _minimum("For the funnel test", 3)
    version = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, posted: Any, data: AgreedReview, base: Spec, **initial: Any) -> None:
        super().__init__(posted, initial=asdict(base) | initial)
        self.base, self.models = base, _models(data)
        if base.model is not None:
            self.models.setdefault(base.model, ("A model that no included study evaluates", 0))
        models = [(pk, f"{name} ({counted(count, 'validation')})") for pk, (name, count) in self.models.items()]
        fields: dict[str, Any] = self.fields
        fields["model"].choices = [("", "Across models"), *models]
        sources = evaluated_in(data)
        horizons = (
            {horizon_key(each): tidy(each) for each in (*(row.horizon for row in one.facts.performance), one.horizon)}
            for one in sources
        )
        fields["outcomes"].offer((each.outcome for each in sources), base.outcomes, fold)
        fields["horizons"].offer((name for each in horizons for name in each.values()), base.horizons, horizon_key)

    @property
    def minimums(self) -> list[forms.BoundField]:
        return [self[name] for name in MINIMUMS]

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("measure") not in (None, Measure.C_STATISTIC):
            given["accuracy_stands_in"] = False
            if given.get("rule") == Rule.BEST:
                self.add_error("rule", "The best model has the highest C-statistic, so this rule needs that measure.")

    @property
    def spec(self) -> Spec:
        given = self.cleaned_data
        return replace(
            self.base,
            measure=Measure(given["measure"]),
            rule=Rule(given["rule"]),
            model=given["model"],
            accuracy_stands_in=given["accuracy_stands_in"],
            method=Method(given["method"] or self.base.method),
            **{name: tuple(given[name]) for name in ("stages", "outcomes", "horizons")},
            **{name: given[name] for name in MINIMUMS if given[name]},
        )

    @property
    def chosen_title(self) -> str:
        spec = self.spec
        whose = "across models" if spec.model is None else f"of {self.models[spec.model][0]}"
        return tidy(self.cleaned_data["title"]) or f"{spec.measure.label} {whose}"[:LONGEST_TITLE]

    def changes(self) -> tuple[str, str]:
        """What the changed settings were, and what they are, for the history."""
        changed = [
            pair for pair in zip(self._words(self.base), self._words(self.spec), strict=True) if len({*pair}) > 1
        ]
        return "\n".join(old for old, _ in changed), "\n".join(new for _, new in changed)

    def _words(self, spec: Spec) -> Iterator[str]:
        yield f"Measure: {spec.measure.label}"
        yield f"Model: {'any' if spec.model is None else self.models[spec.model][0]}"
        yield f"Validation: {', '.join(sorted(spec.stages))}"
        yield f"Outcomes: {'; '.join(sorted(spec.outcomes)) or 'any'}"
        yield f"Horizons: {'; '.join(sorted(spec.horizons)) or 'any'}"
        yield f"Rows: {spec.rule.label}"
        yield f"Accuracy stands in: {'yes' if spec.accuracy_stands_in else 'no'}"
        yield f"Interval: {spec.method.label}"
        yield from (f"Fewest studies {self[name].label.lower()}: {getattr(spec, name)}" for name in MINIMUMS)


def _models(data: AgreedReview) -> dict[int, tuple[str, int]]:
    """Each one's name and number of validations, the most validated first."""
    every = [(study, each) for study in data.studies for each in study.evaluations if each.kind in OF_MODELS]
    validations = Counter(each.model_id for _, each in every if each.kind is EvaluationKind.VALIDATION)
    developed_last = sorted(every, key=lambda pair: pair[1].kind is EvaluationKind.DEVELOPMENT)
    found = {each.model_id: (each.model, study.label) for study, each in developed_last}
    shared = Counter(fold(name) for name, _ in found.values())
    names = {pk: f"{name}, {study}" if shared[fold(name)] > 1 else name for pk, (name, study) in found.items()}
    ordered = sorted(names, key=lambda pk: (-validations[pk], in_order(names[pk])))
    return {pk: (names[pk], validations[pk]) for pk in ordered}


class ChoiceForm(forms.Form):
    ACTIONS = {"in": (True, "Put in"), "out": (False, "Left out"), "rule": (None, "Back to the rule")}

    action = forms.ChoiceField(choices=[(each, each) for each in ACTIONS])
    rows = forms.Field(widget=forms.MultipleHiddenInput, error_messages={"required": "Tick the rows first."})
    reason = forms.CharField(max_length=LONGEST_REASON, required=False)
    version = forms.IntegerField()

    def clean(self) -> None:
        if self.cleaned_data.get("action") in ("in", "out") and self.cleaned_data.get("reason") == "":
            self.add_error("reason", "Give a reason. It is shown beside the row, and in the write-up.")
