"""The page of an analysis of performance."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from exports.svg_writer import inline
from reviews.access import ReviewRequest, for_members
from reviews.models import Review
from synthesis import plots, wording
from synthesis import results_shown as shown
from synthesis.forms import ChoiceForm
from synthesis.models import Analysis
from synthesis.moderators import Moderator, moderators_in
from synthesis.rows_reading import material_for
from synthesis.spec import spec_from_json


def analysis_or_404(review: Review, pk: int) -> Analysis:
    return get_object_or_404(review.analyses, pk=pk, kind=Analysis.Kind.PERFORMANCE)


@require_safe
@for_members
def performance(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    return show(request, analysis_or_404(review, pk))


def show(request: ReviewRequest, analysis: Analysis, refused: ChoiceForm | None = None) -> HttpResponse:
    """`refused` is a choice of rows that was not saved, to be shown again as it was made."""
    from synthesis.results import analyse  # It loads numpy.

    spec = spec_from_json(analysis.spec)
    data, vocabulary = material_for(analysis.review, spec.moderators)
    result = analyse(data, spec, vocabulary)
    ticked = set(request.POST.getlist("rows"))
    shows_others = "others" in request.GET or any(row.key in ticked for row in result.others)
    applied, known = {row.choice for row in result.rows}, moderators_in(data.forms, vocabulary)
    context: dict[str, Any] = {
        "review": analysis.review,
        "analysis": analysis,
        "can_change": request.member.can_work and not analysis.retired_at,
        "stem": wording.export_name(analysis.pk),
        "result": result,
        "scope": shown.scope(spec, result.model),
        "sentence": shown.sentence(result),
        "forest": result.plotted and inline(plots.forest(result)),
        "lines": shown.lines(result.rows, spec.measure),
        "others": shown.lines(result.others, spec.measure) if shows_others else [],
        "lost": [each for each in spec.choices if each not in applied],
        "ticked": ticked,
        "refused": refused,
    }
    if result.pooled:
        context |= {
            "heterogeneity": wording.heterogeneity(result.pooled),
            "explained": [
                (
                    each,
                    shown.explanation(each, spec.measure),
                    inline(plots.by_moderator(result, each)),
                    f"-{wording.moderator_part(each.key)}",
                )
                for each in result.explained
            ],
            "retired_moderators": [key for key in spec.moderators if key not in known],
            "moderators": _by_group(each for key, each in known.items() if key not in spec.moderators),
            "sensitivity": shown.sensitivity(result, result.pooled),
            "leave_one_out": result.leave_one_out and inline(plots.leave_one_out(result)),
            "influence": shown.influence(result),
            "funnel": inline(plots.funnel(result)),
            "asymmetry": shown.asymmetry(result),
        }
    return render(request, "synthesis/performance.html", context)


def _by_group(moderators: Iterable[Moderator]) -> list[tuple[str, list[Moderator]]]:
    groups = defaultdict(list)
    for each in moderators:
        groups[each.group].append(each)
    return list(groups.items())
