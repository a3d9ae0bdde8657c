"""Making an analysis of performance, and changing its settings, rows and moderators."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from msgspec.structs import replace

from consensus.versions import current_forms
from reviews.access import ReviewRequest, for_workers
from reviews.models import Review
from reviews.posting import as_id, posted
from reviews.refusal import Refused
from studies.vocabulary import codebook_of
from synthesis.choosing import with_choices
from synthesis.forms import MINIMUMS, AnalysisForm, ChoiceForm
from synthesis.models import Analysis
from synthesis.moderators import moderators_in
from synthesis.rows import candidates_of, evaluated_in
from synthesis.rows_reading import results_of
from synthesis.saving import change_analysis, create_analysis
from synthesis.spec import Spec, spec_from_json
from synthesis.views.performance import analysis_or_404, show

MOST_MODERATORS = 12


def _usual(review: Review) -> Spec:
    """A protocol states its minimum numbers of studies once, so a new analysis takes those of the latest."""
    latest = review.analyses.filter(kind=Analysis.Kind.PERFORMANCE, retired_at=None).last()
    before = spec_from_json(latest.spec) if latest else Spec()
    return replace(Spec(), **{name: getattr(before, name) for name in MINIMUMS})


@require_http_methods(["GET", "HEAD", "POST"])
@for_workers
def add(request: ReviewRequest, review: Review) -> HttpResponse:
    form = AnalysisForm(posted(request), results_of(review), _usual(review))
    if not form.is_valid():
        return render(request, "synthesis/performance_settings.html", {"review": review, "form": form})
    kind = Analysis.Kind.PERFORMANCE
    return redirect(create_analysis(review, title=form.chosen_title, kind=kind, spec=form.spec, by=request.user))


@require_http_methods(["GET", "HEAD", "POST"])
@for_workers
def settings(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    analysis = analysis_or_404(review, pk)
    spec = spec_from_json(analysis.spec)
    form = AnalysisForm(posted(request), results_of(review), spec, title=analysis.title, version=analysis.version)
    if form.is_valid():
        (before, after), version = form.changes(), form.cleaned_data["version"]
        try:
            change_analysis(
                analysis,
                version=version,
                spec=form.spec,
                title=form.chosen_title,
                by=request.user,
                before=before,
                after=after,
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect(analysis)
    context = {"review": review, "form": form, "analysis": analysis}
    return render(request, "synthesis/performance_settings.html", context)


@require_POST
@for_workers
def choose_rows(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    analysis, form = analysis_or_404(review, pk), ChoiceForm(request.POST)
    try:
        if form.is_valid():
            _choose(request, analysis, form)
            return redirect(f"{analysis.get_absolute_url()}#rows")
    except Refused as refusal:
        form.add_error(None, str(refusal))
    return show(request, analysis, form)


def _choose(request: ReviewRequest, analysis: Analysis, form: ChoiceForm) -> None:
    given, spec = form.cleaned_data, spec_from_json(analysis.spec)
    is_included, words = form.ACTIONS[given["action"]]
    sources = evaluated_in(results_of(analysis.review))
    candidates = [each for source in sources for each in candidates_of(source, spec.measure)]
    changed, labels = with_choices(spec, candidates, set(given["rows"]), is_included, given["reason"])
    if is_included is not None and len(labels) < len(set(given["rows"])):
        raise Refused("A row that you ticked is no longer among the agreed results, so nothing was saved.")
    after = f"{words}: {'; '.join(labels)}"
    change_analysis(
        analysis, version=given["version"], spec=changed, by=request.user, after=after, reason=given["reason"]
    )


@require_POST
@for_workers
def choose_moderators(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    analysis = analysis_or_404(review, pk)
    spec, known = spec_from_json(analysis.spec), moderators_in(current_forms(review), codebook_of(review))
    added, dropped = request.POST.get("add"), request.POST.get("drop")
    if dropped is None and added not in known:
        raise Refused("Choose something from the list to explain the differences by.")
    keys = [key for key in dict.fromkeys([*spec.moderators, added]) if key and key != dropped]
    if len(keys) > MOST_MODERATORS:
        raise Refused(f"An analysis can have {MOST_MODERATORS} moderators. Drop one first.")
    before, after = (
        f"Moderators: {'; '.join(known[key].label for key in each if key in known) or 'none'}"
        for each in (spec.moderators, keys)
    )
    change_analysis(
        analysis,
        version=as_id(request.POST.get("version", "")) or 0,
        spec=replace(spec, moderators=tuple(keys)),
        by=request.user,
        before=before,
        after=after,
    )
    return redirect(f"{analysis.get_absolute_url()}#moderators")
