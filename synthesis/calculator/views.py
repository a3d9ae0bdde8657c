"""Which models can be computed, and the calculator for one. Values come by POST, which keeps them out of logs."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from consensus.agreed import agreed_data, agreed_items
from consensus.agreed_types import AgreedEvaluation
from consensus.values import plain
from extraction.charms import CHARMS
from extraction.facts import text
from reviews.access import ReviewRequest, for_members
from reviews.models import Review
from studies.kinds import EvaluationKind
from studies.models import Evaluation
from synthesis.calculator.equation import Equation, Method, Prediction
from synthesis.calculator.forms import ValuesForm
from synthesis.calculator.reading import ITEMS, Reading, read_equation

_NOT_AGREED = Reading(None, ["Its CHARMS extraction is not agreed yet."], [])
_NOT_DEVELOPED = Reading(
    None, ["No included study developed this model, so the review does not hold its equation."], []
)
_HALF_BAR = 50  # Percent of the chart's width, on each side of 0.


def _reading(evaluation: AgreedEvaluation | None) -> Reading:
    part = evaluation.forms.get(CHARMS.key) if evaluation else None
    return read_equation(part) if part else _NOT_AGREED


@require_safe
@for_members
def calculators(request: ReviewRequest, review: Review) -> HttpResponse:
    models = [
        (study, each, _reading(each))
        for study in agreed_items(review, [CHARMS.key], ITEMS).studies
        for each in study.evaluations
        if each.kind is EvaluationKind.DEVELOPMENT
    ]
    models.sort(key=lambda model: model[2].equation is None)
    return render(request, "synthesis/calculators.html", {"review": review, "models": models})


@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
@for_members
def calculator(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    """A validation leads to the development of its model."""
    evaluations = Evaluation.objects.current().filter(study__in=review.studies.included())
    evaluation = get_object_or_404(evaluations.select_related("study", "model"), pk=pk)
    context: dict[str, Any] = {"review": review, "evaluation": evaluation, "study": evaluation.study}
    if evaluation.kind != EvaluationKind.DEVELOPMENT:
        if developed := evaluations.filter(model=evaluation.model, kind=EvaluationKind.DEVELOPMENT).first():
            return redirect("synthesis:calculator", review.slug, developed.pk)
        return render(request, "synthesis/calculator.html", context | {"reading": _NOT_DEVELOPED})

    studies = agreed_data(review, [CHARMS.key], only=evaluation.study).studies
    agreed = next((each for study in studies for each in study.evaluations if each.id == pk), None)
    context["reading"] = reading = _reading(agreed)
    context["assignment"] = evaluation.study.assignments.filter(key=CHARMS.key).first()
    if agreed and reading.equation:
        context["form"] = form = ValuesForm(reading.equation, request.POST if request.method == "POST" else None)
        context["outcome"] = text(plain(agreed.forms[CHARMS.key].values), "outcome_name")
        if prediction := form.prediction():
            context["result"] = _shown(prediction, reading.equation)
    return render(request, "synthesis/calculator.html", context)


def _figure(value: float, sign: str = "") -> str:
    return f"{value:{sign}z{'.3f' if abs(value) < 1e9 else '.3e'}}".replace("-", "−")


def _percent(risk: float) -> str:
    if risk < 0.0001:
        return "under 0.01%"
    return "over 99.99%" if risk > 0.9999 else f"{risk:.2%}"


def _shown(prediction: Prediction, equation: Equation) -> dict[str, Any]:
    largest = max(abs(each.value) for each in prediction.contributions) or 1
    rows = []
    for each in prediction.contributions:
        length = each.value / largest * _HALF_BAR
        bar = {"x": f"{_HALF_BAR + min(length, 0):.1f}%", "width": f"{abs(length):.1f}%", "raises": length > 0}
        rows.append({"name": each.name, "working": each.working, "value": _figure(each.value, "+"), **bar})
    value = _figure(prediction.value) if equation.method is Method.LINEAR else _percent(prediction.value)
    return {
        "rows": rows,
        "intercept": _figure(float(equation.baseline), "+"),
        "sum": _figure(prediction.linear_predictor),
        "value": value,
    }
