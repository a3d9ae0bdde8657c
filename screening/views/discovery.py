"""The chart of includes found against records read."""

from collections.abc import Iterable

from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from reviews.access import ReviewRequest, for_members
from reviews.models import Review
from screening.blinding import visible_votes
from screening.models import Case, Plan
from screening.ranking.curve import HEIGHT, RECENT, WIDTH, curve_of
from screening.rules import Choice, Stage


@for_members
@require_safe
def discovery(request: ReviewRequest, review: Review) -> HttpResponse:
    plan = Plan.of(review, Stage.ABSTRACTS)
    own = visible_votes(request.user).filter(plan=plan.pk or 0, reviewer=request.user, case__is_active=True)
    settled = Case.objects.at(review, Stage.ABSTRACTS).filter(state=Case.State.SETTLED)
    read_here = settled.alias(read_at=Max("seats__voted_at")).filter(read_at__isnull=False)
    series: dict[str, Iterable[str]] = {}
    if request.member.can_work:
        series["Your votes"] = own.order_by("voted_at").values_list("choice", flat=True)
    series["The team's settled outcomes"] = read_here.order_by("read_at", "pk").values_list("outcome", flat=True)
    curves = {title: curve_of([each != Choice.EXCLUDE for each in choices]) for title, choices in series.items()}
    context = {"review": review, "plan": plan, "curves": curves, "width": WIDTH, "height": HEIGHT, "recent": RECENT}
    return render(request, "screening/discovery.html", context)
