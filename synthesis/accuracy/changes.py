"""Starting an analysis of test accuracy, and changing it in ways that the history can word."""

from collections.abc import Mapping

from msgspec.structs import replace

from consensus.agreed_types import AgreedReview
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.kinds import EvaluationKind
from studies.models import Evaluation
from studies.names import tidy
from synthesis.accuracy.rows import rows_of_test
from synthesis.accuracy.spec import AccuracySpec, Exclusion, accuracy_spec
from synthesis.models import Analysis
from synthesis.saving import change_analysis, create_analysis
from synthesis.spec import LONGEST_TITLE

LONGEST_REASON = 500


def start_analysis(review: Review, *, test: int | None, by: User) -> Analysis:
    evaluations = Evaluation.objects.current().filter(study__in=review.studies.included(), kind=EvaluationKind.ACCURACY)
    if not (found := evaluations.filter(model=test).select_related("model").first()):
        raise Refused("No included study evaluates that index test. Choose one from the list.")
    title = f"Accuracy of {found.model.name}"[:LONGEST_TITLE]
    return create_analysis(review, title=title, kind=Analysis.Kind.ACCURACY, spec=AccuracySpec(found.model_id), by=by)


def _settings(spec: AccuracySpec, names: Mapping[str, str]) -> dict[str, str]:
    return {
        "Cut-off": spec.cutoff or "that with the most studies",
        "Low risk of bias only": "yes" if spec.low_risk_only else "no",
        "Subgroups by": ", ".join(names.get(key, key) for key in spec.moderators) or "nothing",
        "Fewest studies at a cut-off": str(spec.least_to_pool),
        "Fewest studies in a subgroup": str(spec.least_in_group),
        "Prevalences": ", ".join(f"{each:f}%" for each in spec.prevalences) or "none",
    }


def change_settings(
    analysis: Analysis, *, version: int, title: str, spec: AccuracySpec, names: Mapping[str, str], by: User
) -> None:
    """`names` are those of the moderators."""
    old, new = _settings(accuracy_spec(analysis.spec), names), _settings(spec, names)
    before, after = ("; ".join(f"{key}: {each[key]}" for key in old if old[key] != new[key]) for each in (old, new))
    change_analysis(analysis, version=version, title=title, spec=spec, by=by, before=before, after=after)


def leave_out(analysis: Analysis, data: AgreedReview, *, version: int, row: str, reason: str, by: User) -> None:
    spec = accuracy_spec(analysis.spec)
    if not 0 < len(reason := tidy(reason)) <= LONGEST_REASON:
        raise Refused(f"Say why it is left out, in at most {LONGEST_REASON} characters.")
    if any((each.row, each.reason) == (row, reason) for each in spec.exclusions):
        return
    if not (label := rows_of_test(data, spec).labels.get(row)):
        raise Refused("That table is no longer in this analysis. Choose another.")
    spec = replace(spec, exclusions=(*spec.exclusions, Exclusion(row, reason, label)))
    change_analysis(analysis, version=version, spec=spec, by=by, after=f"Left out: {label}", reason=reason)


def put_back(analysis: Analysis, *, version: int, row: str, by: User) -> None:
    spec = accuracy_spec(analysis.spec)
    if found := next((each for each in spec.exclusions if each.row == row), None):
        spec = replace(spec, exclusions=tuple(each for each in spec.exclusions if each is not found))
        change_analysis(analysis, version=version, spec=spec, by=by, after=f"Put back: {found.label}")
