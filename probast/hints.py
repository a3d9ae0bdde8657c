"""What the extraction says about the analysis questions. Thresholds follow Moons et al. 2019.

An agreed rating is flagged when its hint's text changes. So a text holds the facts that it rests on and no others, and
does not depend on the order of rows or options, or on how a number was printed.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from consensus.definition import Form
from consensus.instrument import Remark
from consensus.values import BLANK, Part, RowId, State
from exports.text import counted
from extraction.charms import CHARMS
from extraction.facts import Facts
from extraction.measures import Aspect
from probast import sample_size
from probast.definition import PROBAST, Signal
from probast.probast_ai import PERFORMANCE, PROBAST_AI, STAGES
from studies.kinds import EvaluationKind

ENOUGH_EPP = 20
TOO_FEW_EPP = 10
ENOUGH_EVENTS = 100

# The CHARMS items and tables that are shown beside each domain.
FACTS = {
    "d1": ("data_source", "data_source_detail", "setting", "recruitment", "recruitment_dates", "inclusion",
           "exclusion", "age_mean", "female_percent", "baseline", "treatments", "start_point"),
    "d2": ("predictor_types", "predictor_measurement", "predictor_timing", "predictors_blind", "start_point",
           "predictors"),
    "d3": ("outcome_name", "outcome_definition", "outcome_type", "outcome_composite", "outcome_same", "outcome_blind",
           "outcome_has_predictor", "horizon", "follow_up"),
    "d4": ("samples", "candidate_predictors", "candidate_parameters", "epp_override", "epp_reason",
           "continuous_handling", "missing_amount", "missing_handling", "missing_detail", "outcome_type", "method",
           "method_detail", "selection_before", "selection_during", "shrinkage", "internal_validation",
           "external_validation", "validation_detail", "calibration_reported", "discrimination_reported",
           "performance", "final_predictors", "presentation"),
    "overall": ("samples", "internal_validation", "external_validation"),
}  # fmt: skip
FACTS["d4_development"] = FACTS["d4"]

Hint = tuple[str, Signal | None]  # The evidence, and where it points if that is not a matter of judgement.


def hints(form: Form, part: Part, kind: EvaluationKind | None) -> Iterator[Remark]:
    """`part` holds the extraction's answers."""
    if kind is None:
        return
    facts = Facts(part)
    for key, finder in HINTED.get(form.key, {}).items():
        if key in form.keys_for[kind] and (hint := finder(facts, kind)):
            evidence, signal = hint
            text = f"{evidence} That points to {signal.label}." if signal else evidence
            yield Remark(RowId(form.section_of[key].key), key, text, signal.value if signal else "")
            if finder is _size and kind is EvaluationKind.DEVELOPMENT and (text := _riley(facts)):
                yield Remark(RowId(form.section_of[key].key), key, text, topic="riley")


def _size(facts: Facts, kind: EvaluationKind) -> Hint | None:
    return _development_size(facts) if kind is EvaluationKind.DEVELOPMENT else _external_size(facts, kind)


def _development_size(facts: Facts) -> Hint | None:
    epp = facts.epp
    if epp is None:
        return None
    evidence = str(epp) if epp == facts.computed_epp else f"EPP {epp.value.normalize():f} (entered, not computed)"
    if epp.value < TOO_FEW_EPP:
        return f"{evidence} is under {TOO_FEW_EPP}.", Signal.NO
    if "machine_learning" in facts.codes("method"):
        return f"{evidence}. Machine learning needs far more than {ENOUGH_EPP}, so this is a judgement.", None
    if epp.value < ENOUGH_EPP:
        return f"{evidence} is between {TOO_FEW_EPP} and {ENOUGH_EPP}, so this is a judgement.", None
    return f"{evidence} is {ENOUGH_EPP} or more.", Signal.YES


def _riley(facts: Facts) -> str:
    """It points nowhere: PROBAST's guidance is in terms of EPP, and the minimum is only as good as its R²."""
    sample, methods = facts.sample("development"), facts.codes("method")
    is_binary = facts.outcome_type == "binary" if facts.outcome_type else "logistic" in methods
    # An override says that the counts do not describe the analysis.
    if not is_binary or facts.epp != facts.computed_epp or not (facts.parameters and sample):
        return ""
    if not (sample.participants and sample.events and 0 < sample.events < sample.participants):
        return ""
    prevalence = sample.events / sample.participants
    r2, source = _expected_r2(facts, prevalence)
    needed = sample_size.minimum_size(facts.parameters, prevalence, r2).participants
    verdict = "enough" if sample.participants >= needed else "too few"
    caveat = " The criteria are for regression, and machine learning needs more." * ("machine_learning" in methods)
    return (
        f"Riley’s minimum sample size is {needed:,}, and the study has {sample.participants:,}: {verdict}. This is for "
        f"{counted(facts.parameters, 'parameter')} and a risk of {100 * prevalence:.3g}%, from {source}.{caveat}"
    )


# In order of preference, each with its name and its way to a Cox-Snell R².
_R2_SOURCES: dict[str, tuple[str, Callable[[float, float], float]]] = {
    "r2_cox_snell": ("Cox-Snell R²", lambda value, prevalence: value),
    "r2_nagelkerke": ("Nagelkerke R²", sample_size.cox_snell_from_nagelkerke),
    "c_statistic": ("C-statistic", sample_size.cox_snell_from_c),
    "harrell_c": ("C-statistic", sample_size.cox_snell_from_c),
}
_R2_STAGES = {
    "internal": "the internally validated {} of {:g}",
    "apparent": "the apparent {} of {:g}. An apparent value is optimistic, so the true minimum is probably higher",
}
_LEAST_R2 = 1e-9  # Below this a model explains nothing, and the minimum has no meaning.


def _expected_r2(facts: Facts, prevalence: float) -> tuple[float, str]:
    """A Cox-Snell R², and where it is from. Of several like results the lowest counts, and an impossible one never."""
    results = [each for each in facts.performance if not (each.algorithm or each.subgroup)]
    values = sorted(
        (float(each.estimate.value), each.measure.code, each.stage) for each in results if each.estimate.value
    )
    for code, (name, convert) in _R2_SOURCES.items():
        for stage, wording in _R2_STAGES.items():
            for value in (value for value, *kind in values if kind == [code, stage] and 0 < value < 1):
                with suppress(ValueError):
                    if _LEAST_R2 < (r2 := convert(value, prevalence)) < sample_size.max_cox_snell(prevalence):
                        return r2, wording.format(name, value)
    default = sample_size.DEFAULT_NAGELKERKE
    source = (
        f"Riley’s default of {default:.0%} of the greatest possible R², as no usable R² or C-statistic was extracted"
    )
    return sample_size.cox_snell_from_nagelkerke(default, prevalence), source


def _external_size(facts: Facts, kind: EvaluationKind) -> Hint | None:
    sample = facts.sample("external") or (facts.sample("combined") if kind is EvaluationKind.VALIDATION else None)
    if facts.outcome_type == "continuous" or sample is None or sample.events is None:
        return None
    evidence = f"Events in the {sample.role} sample: {sample.events}"
    if sample.events < ENOUGH_EVENTS:
        return f"{evidence}, which is under {ENOUGH_EVENTS}.", Signal.NO
    if sample.non_events is not None and 0 <= sample.non_events < ENOUGH_EVENTS:
        advice = f"Some reviews ask for {ENOUGH_EVENTS} of each, so this is a judgement."
        return f"{evidence}. Non-events: only {sample.non_events}. {advice}", None
    return f"{evidence}, which is {ENOUGH_EVENTS} or more.", Signal.YES


def _missing_data(facts: Facts, kind: EvaluationKind) -> Hint | None:
    return _from_choices(facts, "missing_handling", {"none_missing", "multiple_imputation"}, {"complete_case"})


def _selection(facts: Facts, kind: EvaluationKind) -> Hint | None:
    hint = _from_choices(facts, "selection_before", {"none", "prior_knowledge"}, set())
    # Whatever else was done does not make up for it.
    return (hint[0], Signal.NO) if hint and "univariable" in facts.codes("selection_before") else hint


def _overfitting(facts: Facts, kind: EvaluationKind) -> Hint | None:
    resampling = {"bootstrap", "cross_validation"}
    hint = _from_choices(facts, "internal_validation", set(), {"none", "random_split"})
    if hint and resampling.intersection(facts.codes("internal_validation")):
        return f"{hint[0]} Check that the resampling repeated every step of modelling.", None
    return hint


_SUBJECTS = {"missing_handling": "Handling of missing data"}  # Where the item's own label needs its section.


def _from_choices(facts: Facts, key: str, sound: set[str], flawed: set[str]) -> Hint | None:
    """Points one way only when every chosen option does."""
    item = CHARMS.items[key]
    subject = _SUBJECTS.get(key, item.label)
    if _is_not_reported(facts, key):
        return f"{subject}: not reported.", Signal.NO_INFORMATION
    chosen = set(facts.codes(key))
    if not chosen:
        return None
    labels = sorted(option.label.lower() if (option := item.option(code)) else code for code in chosen)
    signal = Signal.YES if chosen <= sound else Signal.NO if chosen <= flawed else None
    return f"{subject}: {', '.join(labels)}.", signal


def _stages(facts: Facts, kind: EvaluationKind) -> Hint | None:
    found = [stage for stage in STAGES if any(result.stage == stage for result in facts.performance)]
    return (f"Results were extracted for: {', '.join(found)}.", None) if found else None


def _validated(facts: Facts, kind: EvaluationKind) -> Hint | None:
    if kind is EvaluationKind.VALIDATION:
        return "This is an external validation.", Signal.YES
    stages = {result.stage for result in facts.performance}
    if beyond := sorted(stages & {"internal", "external"}):
        return f"There are {' and '.join(beyond)} results.", Signal.YES
    return ("Only apparent results were extracted.", Signal.NO) if stages == {"apparent"} else None


def _performance(facts: Facts, kind: EvaluationKind, stage: str = "") -> Hint | None:
    aspects = {Aspect.CALIBRATION: "calibration_reported"}
    if facts.outcome_type != "continuous":
        aspects[Aspect.DISCRIMINATION] = "discrimination_reported"
    evidence, is_flawed, assessed = [], False, 0
    for aspect, key in aspects.items():
        measures = {result.measure for result in facts.measures_of(aspect) if stage in ("", result.stage)}
        if measures:
            is_only_test = {measure.code for measure in measures} == {"hosmer_lemeshow"}
            labels = ", ".join(sorted(measure.label for measure in measures))
            evidence.append(f"{aspect.capitalize()}: {labels}{' alone' if is_only_test else ''}.")
            is_flawed |= is_only_test
            assessed += 1
        elif _is_not_reported(facts, key):
            evidence.append(f"{aspect.capitalize()}: not reported.")
            is_flawed = True
    if not evidence:
        return None
    return " ".join(evidence), Signal.NO if is_flawed else Signal.YES if assessed == len(aspects) else None


def _is_not_reported(facts: Facts, key: str) -> bool:
    return facts.answers.get(key, BLANK).state is State.NOT_REPORTED


# For each form that reads CHARMS, the questions that get a hint.
HINTED: dict[str, dict[str, Callable[[Facts, EvaluationKind], Hint | None]]] = {
    PROBAST.key: {"q4_1": _size, "q4_4": _missing_data, "q4_5": _selection, "q4_7": _performance, "q4_8": _overfitting},
    PROBAST_AI.key: {
        "q4_1_development": _size,
        "q4_3_development": _missing_data,
        PERFORMANCE.key: _stages,
        "q4_1": _validated,
        "q4_2_external": _external_size,
        **{f"q4_3_{stage}": _missing_data for stage in STAGES},
        **{f"q4_7_{stage}": partial(_performance, stage=stage) for stage in STAGES},
    },
}
