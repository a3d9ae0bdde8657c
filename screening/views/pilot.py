"""Starting a pilot, following it, and seeing where people differed."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from reviews.access import ReviewRequest, for_leads, for_members
from reviews.models import Review
from reviews.posting import posted
from reviews.refusal import Refused
from screening.agreement import compare, differ
from screening.blinding import blind_votes
from screening.models import Case, Plan, Seat
from screening.piloting import Pilot, end_pilot, pilots_of, start_pilot, unfinished, untouched
from screening.plan_forms import PilotForm
from screening.rules import Stage
from screening.views.agreement import names_in, table_rows


class Row(NamedTuple):
    case: Case
    votes: list[Seat | None]
    differs: bool


@for_members
def pilot(request: ReviewRequest, review: Review, stage: Stage) -> HttpResponse:
    plan, is_lead = Plan.of(review, stage), request.member.is_lead
    if request.method == "POST" and not is_lead:
        raise PermissionDenied("Only a lead of this review can start a pilot.")
    pilots, waiting = pilots_of(plan), unfinished(plan).count()
    available = untouched(plan).count() if is_lead and not waiting else 0
    form, refusal = PilotForm(posted(request), plan=plan, available=available), ""
    if form.is_valid():
        try:
            start_pilot(review, stage, size=form.cleaned_data["size"], people=form.chosen(), by=request.user)
        except Refused as error:
            refusal = str(error)
        else:
            messages.success(request, "The pilot has started. Its records come first for everyone in it.")
            return redirect("screening:pilot", review.slug, stage)
    context = {"review": review, "plan": plan, "pilots": pilots, "waiting": waiting, "refusal": refusal}
    if pilots:
        shown = next((each for each in pilots if str(each.number) == request.GET.get("number")), pilots[-1])
        context |= _results(shown, request)
    return render(request, "screening/pilot.html", context | {"form": form if available else None})


def _results(shown: Pilot, request: ReviewRequest) -> dict[str, Any]:
    names, progress, cases = names_in(request.member.review), shown.progress(), shown.cases
    people = [each for each in names if each in progress]
    workers = set(request.member.review.workers().values_list("pk", flat=True))
    votes: dict[int, dict[int | None, Seat]] = defaultdict(dict)
    for seat in blind_votes(cases).select_related("reason"):
        votes[seat.case_id][seat.reviewer_id] = seat
    rows = []
    for case in cases.filter(is_revealed=True).select_related("record", "reason").order_by("pk"):
        cast = votes[case.pk]
        reasons = {each.reason_id for each in cast.values() if each.reason_id}
        differs = differ(each.blind_choice for each in cast.values()) or len(reasons) > 1
        rows.append(Row(case, [cast.get(each) for each in people], differs))
    voted, asked = progress.get(request.user.pk, (0, 0))
    return {
        "shown": shown,
        "people": [(names[each], each in workers, *progress[each]) for each in people],
        "left": asked - voted if request.member.can_work else 0,
        "grid": sorted(rows, key=lambda row: not row.differs),
        "differences": sum(row.differs for row in rows),
        "rows": table_rows(compare(shown.plan.kind, cases), names),
    }


@for_leads
@require_POST
def end(request: ReviewRequest, review: Review, stage: Stage) -> HttpResponse:
    end_pilot(review, stage, by=request.user)
    messages.success(
        request, "The pilot has ended. The votes cast stand, and records with too few are back in the plan."
    )
    return redirect("screening:pilot", review.slug, stage)
