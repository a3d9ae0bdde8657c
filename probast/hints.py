"""What the extraction says about the analysis questions. Thresholds follow Moons et al. 2019.

An agreed rating is flagged when its hint's text changes. So a text holds the facts that it rests on and no others, and
does not depend on the order of rows or options, or on how a number was printed.
"""

from collections.abc import Iterator

from consensus.instrument import Remark
from consensus.values import BLANK, Part, RowId, State
from extraction.charms import CHARMS
from extraction.facts import Facts
from extraction.measures import Aspect
from probast.definition import Signal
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

Hint = tuple[str, Signal | None]  # The evidence, and where it points if that is not a matter of judgement.


def hints(part: Part, kind: EvaluationKind | None) -> Iterator[Remark]:
    if kind is None:
        return
    facts = Facts(part)
    is_development = kind is EvaluationKind.DEVELOPMENT
    found = {
        "q4_1": _development_size(facts) if is_development else _validation_size(facts),
        "q4_4": _missing_data(facts),
        "q4_5": _selection(facts) if is_development else None,
        "q4_7": _performance(facts),
        "q4_8": _overfitting(facts) if is_development else None,
    }
    for key, hint in found.items():
        if hint:
            evidence, signal = hint
            text = f"{evidence} That points to {signal.label}." if signal else evidence
            yield Remark(RowId("d4"), key, text, signal.value if signal else "")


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


def _validation_size(facts: Facts) -> Hint | None:
    sample = facts.sample("external") or facts.sample("combined")
    if facts.outcome_type == "continuous" or sample is None or sample.events is None:
        return None
    evidence = f"Events in the {sample.role} sample: {sample.events}"
    if sample.events < ENOUGH_EVENTS:
        return f"{evidence}, which is under {ENOUGH_EVENTS}.", Signal.NO
    if sample.non_events is not None and 0 <= sample.non_events < ENOUGH_EVENTS:
        advice = f"Some reviews ask for {ENOUGH_EVENTS} of each, so this is a judgement."
        return f"{evidence}. Non-events: only {sample.non_events}. {advice}", None
    return f"{evidence}, which is {ENOUGH_EVENTS} or more.", Signal.YES


def _missing_data(facts: Facts) -> Hint | None:
    return _from_choices(facts, "missing_handling", {"none_missing", "multiple_imputation"}, {"complete_case"})


def _selection(facts: Facts) -> Hint | None:
    hint = _from_choices(facts, "selection_before", {"none", "prior_knowledge"}, set())
    # Whatever else was done does not make up for it.
    return (hint[0], Signal.NO) if hint and "univariable" in facts.codes("selection_before") else hint


def _overfitting(facts: Facts) -> Hint | None:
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


def _performance(facts: Facts) -> Hint | None:
    aspects = {Aspect.CALIBRATION: "calibration_reported"}
    if facts.outcome_type != "continuous":
        aspects[Aspect.DISCRIMINATION] = "discrimination_reported"
    evidence, is_flawed, assessed = [], False, 0
    for aspect, key in aspects.items():
        measures = {result.measure for result in facts.measures_of(aspect)}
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
