"""What might explain why results differ: any extracted item, risk of bias, size, and the model's predictors."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from decimal import Decimal
from functools import cached_property, partial
from math import log10
from typing import NamedTuple

from consensus.agreed_types import AgreedReview
from consensus.definition import Form, Item, Kind
from consensus.values import BLANK, Value, display, plain
from extraction.charms import CHARMS
from probast.overall_risk import Risk, overall_risk
from studies.codebook import Codebook
from studies.kinds import OF_MODELS, EvaluationKind
from studies.names import fold, tidy
from synthesis.horizons import horizon_key
from synthesis.rows import STAGES, Candidate, Evaluated, evaluated_in

GENERAL, PREDICTORS = "Of each result", "The model’s predictors"
_OF_PREDICTORS = ("predictor", "predictor_partner", "predictor_status", "final_predictors")
Reading = str | float | None  # A category, a number, or not known.


class Lookups:
    """What several moderators read, worked out once for an analysis."""

    def __init__(self, data: AgreedReview, vocabulary: Codebook) -> None:
        self.data, self.vocabulary = data, vocabulary.by_key()
        self._risks: dict[int, Risk | None] = {}
        self._predictors: dict[Evaluated, dict[str, str]] = {}
        self._horizons: dict[str, str] = {}

    def risk(self, row: Candidate) -> Risk | None:
        evaluation = row.source.evaluation
        if evaluation.id not in self._risks:
            self._risks[evaluation.id] = overall_risk(self.data, evaluation)
        return self._risks[evaluation.id]

    def horizon(self, row: Candidate) -> str | None:
        """In the first spelling that was met."""
        return self._horizons.setdefault(horizon_key(row.horizon), row.horizon) or None

    @cached_property
    def _of_model(self) -> dict[int, list[Evaluated]]:
        found = defaultdict(list)
        for each in evaluated_in(self.data):
            found[each.evaluation.model_id].append(each)
        return found

    def developments(self, row: Candidate) -> list[Evaluated]:
        every = self._of_model[row.source.evaluation.model_id]
        return [each for each in every if each.evaluation.kind is EvaluationKind.DEVELOPMENT]

    def describing(self, row: Candidate) -> list[Evaluated]:
        """Where to look for a model's predictors: its own evaluation, the developing study, then other validations."""
        return [row.source, *self.developments(row), *self._of_model[row.source.evaluation.model_id]]

    def predictors(self, source: Evaluated) -> dict[str, str]:
        if source not in self._predictors:
            self._predictors[source] = self._listed(source)
        return self._predictors[source]

    def _listed(self, source: Evaluated) -> dict[str, str]:
        """The category of each final predictor, once synonyms are merged. A validation has no candidates."""
        is_validation = source.evaluation.kind is EvaluationKind.VALIDATION
        found = {}
        for term in source.facts.terms:
            is_unstated = "predictor_status" not in source.part.values[term.row]
            if term.final or (is_validation and is_unstated):
                for name in filter(None, map(fold, (term.predictor, term.partner))):
                    entry = self.vocabulary.get(name)
                    found[entry.name if entry else name] = entry.category if entry else ""
        return found

    def categories(self, row: Candidate) -> set[str]:
        """Holds an empty name if a predictor has no category, or none is listed."""
        return set(next(filter(None, map(self.predictors, self.describing(row))), {"": ""}).values())


class Moderator(NamedTuple):
    key: str
    label: str
    group: str
    is_number: bool
    read: Callable[[Lookups, Candidate], Reading]
    items: tuple[str, ...] = ()  # Those that it reads, besides the ones that every analysis does.


def moderators_in(forms: Mapping[str, Form], vocabulary: Codebook) -> dict[str, Moderator]:
    return {each.key: each for each in (*_BUILT_IN, *_of_categories(vocabulary), *_of_items(forms))}


def items_behind(keys: Collection[str], forms: Mapping[str, Form], vocabulary: Codebook) -> set[str]:
    known = moderators_in(forms, vocabulary)
    return {item for key in keys if key in known for item in known[key].items}


def _rating(lookups: Lookups, row: Candidate) -> Reading:
    risk = lookups.risk(row)
    return risk.rating.label if risk and risk.rating else None


def _log_of(count: int | Decimal | None) -> Reading:
    return log10(count) if count and count > 0 else None


def _predictor_count(lookups: Lookups, row: Candidate) -> Reading:
    for source in lookups.describing(row):
        if count := source.facts.answers.get("final_predictors", BLANK).number or len(lookups.predictors(source)):
            return float(count)
    return None


def _mix(lookups: Lookups, row: Candidate) -> Reading:
    found = lookups.categories(row)
    return None if "" in found else " + ".join(sorted(found))


def _category_count(lookups: Lookups, row: Candidate) -> Reading:
    found = lookups.categories(row)
    return None if "" in found else float(len(found))


def _has_category(name: str, lookups: Lookups, row: Candidate) -> Reading:
    found = lookups.categories(row)
    return "Yes" if name in found else None if "" in found else "No"


_BUILT_IN = (
    Moderator("risk", "Overall risk of bias", GENERAL, False, _rating),
    Moderator("size", "Participants (log₁₀)", GENERAL, True, lambda _, row: _log_of(row.participants)),
    Moderator("events", "Events (log₁₀)", GENERAL, True, lambda _, row: _log_of(row.events)),
    Moderator("model", "Model", GENERAL, False, lambda _, row: row.source.evaluation.model),
    Moderator("horizon", "Horizon", GENERAL, False, Lookups.horizon),
    Moderator("stage", "Type of validation", GENERAL, False, lambda _, row: STAGES.get(row.stage)),
    Moderator("subgroup", "Subgroup", GENERAL, False, lambda _, row: tidy(row.subgroup) or "Whole sample"),
    Moderator("predictors", "Number of predictors", PREDICTORS, True, _predictor_count, _OF_PREDICTORS),
    Moderator("mix", "Categories of predictors", PREDICTORS, False, _mix, _OF_PREDICTORS),
    Moderator("categories", "Number of categories of predictors", PREDICTORS, True, _category_count, _OF_PREDICTORS),
)


def _of_categories(vocabulary: Codebook) -> Iterator[Moderator]:
    for each in vocabulary.categories:
        read = partial(_has_category, each.name)
        yield Moderator(
            f"category:{each.id}", f"Has a predictor in {each.name}", PREDICTORS, False, read, _OF_PREDICTORS
        )


def _of_items(forms: Mapping[str, Form]) -> Iterator[Moderator]:
    for form in forms.values():
        if form.kinds and set(form.kinds).isdisjoint(OF_MODELS):
            continue
        for section in form.sections:
            is_joined = form.key == CHARMS.key and section.key in ("samples", "performance")
            for item in section.items if is_joined or not section.repeats else ():
                # A row's key, estimate and counts are the result itself, or are offered above.
                is_offered = item.key in (*section.row_key, "measure_value", "horizon") or bool(item.part)
                if item.kind in (Kind.PROSE, Kind.PREDICTOR) or is_offered:
                    continue
                key, group = f"item:{form.key}:{item.key}", f"{form.title}: {section.title}"
                label = item.title if form.key == CHARMS.key or item.number else f"{item.title}, {section.title}"
                read = partial(_reading, form, item)
                yield Moderator(key, label, group, item.kind.is_number, read, (item.key,))
                for option in item.options if item.kind is Kind.CHOICES else ():
                    read_one = partial(_has_option, form, item, option.code)
                    yield Moderator(
                        f"{key}:{option.code}", f"{label}: {option.label}", group, False, read_one, (item.key,)
                    )


def _answer(form: Form, item: Item, lookups: Lookups, row: Candidate) -> Value:
    """An item that is asked only of a development is read from the model's developing study."""
    section, source = form.section_of[item.key], row.source
    if section.repeats:
        return next((each[item.key] for each in row.cells if item.key in each), BLANK)
    if section.per_study:
        holders = [source.study.forms]
    elif item.key in form.keys_for[source.evaluation.kind]:
        holders = [source.evaluation.forms]
    else:
        holders = [each.evaluation.forms for each in lookups.developments(row)]
    return next((plain(each[form.key].values).get(item.key, BLANK) for each in holders if form.key in each), BLANK)


def _reading(form: Form, item: Item, lookups: Lookups, row: Candidate) -> Reading:
    value = _answer(form, item, lookups, row)
    if not value.given:
        return None
    if item.kind.is_number:
        return float(value.text)
    return "; ".join(sorted(display(item, value).split("; "))) if item.kind is Kind.CHOICES else display(item, value)


def _has_option(form: Form, item: Item, code: str, lookups: Lookups, row: Candidate) -> Reading:
    value = _answer(form, item, lookups, row)
    return ("Yes" if code in value.codes else "No") if value.given else None
