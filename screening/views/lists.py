"""Lists of a stage's records, of a person's own votes, and of the conflicts."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from references.browsing import as_file, entries_of
from references.models import Record
from references.views.records import listing, selection
from reviews.access import ReviewRequest, for_members
from reviews.models import Review
from screening.blinding import visible_votes
from screening.models import Case
from screening.progress import unsettled_cases, waiting_for
from screening.rules import Stage


def _with_votes(cases: QuerySet[Case], request: ReviewRequest) -> QuerySet[Case]:
    votes = visible_votes(request.user).select_related("reviewer", "reason").order_by("pk")
    return cases.select_related("reason", "plan").prefetch_related(Prefetch("seats", votes, to_attr="votes"))


def record_list(request: ReviewRequest, records: QuerySet[Record], stage: Stage, **context: Any) -> HttpResponseBase:
    """These records, filtered, with how each stands at this stage. With `format`, as a file. It needs a `title`."""
    review = request.member.review
    if extension := request.GET.get("format"):
        return as_file(entries_of(selection(request, records)), f"{review.slug}-{stage}", extension)
    context |= listing(request, records)
    cases = Case.objects.at(review, stage).filter(record__in=context["page"].object_list)
    by_record = {each.record_id: each for each in _with_votes(cases, request)}
    context["rows"] = [(record, by_record.get(record.pk)) for record, _ in context["rows"]]
    return render(request, "screening/records.html", {"review": review, **context})


@for_members
@require_safe
def records(request: ReviewRequest, review: Review, stage: Stage) -> HttpResponseBase:
    cases, view = Case.objects.at(review, stage), request.GET.get("view", "all")
    own = visible_votes(request.user).filter(reviewer=request.user, plan__in=review.screening_plans.filter(stage=stage))
    if view.startswith("mine"):
        title, views = "Your votes", {"mine": ("All", Q()), "mine-noted": ("With a note", ~Q(note=""))}
        views |= {f"mine-{each}": (each.label, Q(choice=each)) for each in stage.choices}
        cases = cases.filter(pk__in=own.filter(views.get(view, views["mine"])[1]).values("case"))
    else:
        title, views = "Records", {"all": ("All", Q()), "open": ("Waiting for votes", Q(state=Case.State.OPEN))}
        views["unsettled"] = ("Being settled", Q(state__in=Case.UNSETTLED))
        views |= {each: (each.label, Q(state=Case.State.SETTLED, outcome=each)) for each in stage.outcomes}
        cases = cases.filter(views.get(view, views["all"])[1])
    found = Record.objects.filter(pk__in=cases.values("record"))
    labels = {key: label for key, (label, _) in views.items()}
    return record_list(request, found, stage, title=f"{title}: {stage.label.lower()}", views=labels, view=view)


@for_members
@require_safe
def conflicts(request: ReviewRequest, review: Review) -> HttpResponse:
    mine, everything = waiting_for(request.member), unsettled_cases(review)
    counts = {"mine": mine.count(), "all": everything.count()}
    view = "all" if request.GET.get("view") == "all" or not counts["mine"] else "mine"
    cases = _with_votes(mine if view == "mine" else everything, request).select_related("record")
    context = {"review": review, "counts": counts, "view": view, "first": mine.first()}
    page = Paginator(cases, 50).get_page(request.GET.get("page"))
    return render(request, "screening/conflicts.html", context | {"page": page})
