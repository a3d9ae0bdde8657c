"""The pages of an analysis of test accuracy."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from msgspec.structs import replace

from consensus.agreed_types import AgreedReview
from exports.html_writer import to_html
from exports.svg_writer import inline
from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review
from reviews.posting import as_id, posted
from reviews.refusal import Refused
from synthesis.accuracy import changes
from synthesis.accuracy.forms import LeavingForm, SettingsForm
from synthesis.accuracy.groupings import moderators_of_tests
from synthesis.accuracy.reading import agreed_for
from synthesis.accuracy.rows import rows_of_test
from synthesis.accuracy.spec import accuracy_spec
from synthesis.models import Analysis


def _find(review: Review, pk: int) -> Analysis:
    return get_object_or_404(Analysis, review=review, pk=pk, kind=Analysis.Kind.ACCURACY)


def _computed(analysis: Analysis, data: AgreedReview, cutoff: str) -> dict[str, Any]:
    """numpy is loaded only once someone opens an analysis."""
    from synthesis.accuracy import forest_plots, roc_plots, tables, wording
    from synthesis.accuracy.results import Result

    spec = accuracy_spec(analysis.spec)
    saved = Result(data, spec)
    is_other = saved.chosen and cutoff != saved.chosen.name and any(each.name == cutoff for each in saved.cutoffs)
    result = Result(data, replace(spec, cutoff=cutoff)) if is_other else saved
    plots = {
        "forest": forest_plots.paired_forest,
        "roc": roc_plots.roc_space,
        "across": roc_plots.roc_across_cutoffs,
        "predictive": roc_plots.predictive_plot,
        "subgroups": forest_plots.subgroup_forest,
    }
    shown = (tables.across_cutoffs, tables.of_studies, tables.of_predictive_values, tables.of_subgroups)
    return {
        "result": result,
        "saved_cutoff": saved.chosen.name if saved.chosen and is_other else "",
        "headline": wording.headline(result),
        "plots": {name: inline(draw(result)) for name, draw in plots.items()},
        "tables": {each.__name__: to_html(each(result)) for each in shown},
    }


def _page(request: ReviewRequest, analysis: Analysis, data: AgreedReview, form: LeavingForm | None) -> HttpResponse:
    context = _computed(analysis, data, request.GET.get("cutoff", ""))
    context |= {
        "review": analysis.review,
        "analysis": analysis,
        "can_change": request.member.can_work and not analysis.retired_at,
        "has_files": not analysis.retired_at and not context["saved_cutoff"],
        "form": form or LeavingForm(None, context["result"].rows, initial={"version": analysis.version}),
    }
    return render(request, "synthesis/accuracy.html", context)


@require_safe
@for_members
def accuracy(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    analysis = _find(review, pk)
    return _page(request, analysis, agreed_for(review, accuracy_spec(analysis.spec).moderators), None)


@require_POST
@for_workers
def start(request: ReviewRequest, review: Review) -> HttpResponse:
    return redirect(changes.start_analysis(review, test=as_id(request.POST.get("test", "")), by=request.user))


@require_http_methods(["GET", "HEAD", "POST"])
@for_workers
def settings(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    analysis = _find(review, pk)
    spec, data = accuracy_spec(analysis.spec), agreed_for(review)
    known, initial = moderators_of_tests(data.forms), {"title": analysis.title, "version": analysis.version}
    rows = rows_of_test(data, replace(spec, low_risk_only=False))
    form = SettingsForm(posted(request), spec, rows, known, initial=initial)
    if cutoff := request.GET.get("cutoff"):
        form.initial["cutoff"] = cutoff
    if form.is_valid():
        typed = {key: form.cleaned_data[key] for key in ("version", "title")}
        names = {key: each.label for key, each in known.items()}
        try:
            changes.change_settings(analysis, spec=form.wanted(), names=names, by=request.user, **typed)
            return redirect(analysis)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "synthesis/accuracy_settings.html", {"review": review, "analysis": analysis, "form": form})


@require_POST
@for_workers
def leave_out(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    analysis = _find(review, pk)
    spec = accuracy_spec(analysis.spec)
    data = agreed_for(review, spec.moderators)
    form = LeavingForm(request.POST, rows_of_test(data, spec))
    if form.is_valid():
        try:
            changes.leave_out(analysis, data, by=request.user, **form.cleaned_data)
            return redirect(f"{analysis.get_absolute_url()}#left-out")
        except Refused as refusal:
            form.add_error(None, str(refusal))
            form.data = {**request.POST.dict(), "version": analysis.version}  # The page now shows that version.
    return _page(request, analysis, data, form)


@require_POST
@for_workers
def put_back(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    analysis, version = _find(review, pk), as_id(request.POST.get("version", "")) or 0
    changes.put_back(analysis, version=version, row=request.POST.get("row", ""), by=request.user)
    return redirect(f"{analysis.get_absolute_url()}#left-out")
