"""Where screening stands."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from references.models import Doubt
from reviews.access import ReviewRequest, for_members
from reviews.models import Member, Review
from screening.assigning import count_stranded
from screening.models import Plan
from screening.progress import StageProgress, left_for, loads, stages_of, waiting_for
from screening.rules import Choice


def _stage(progress: StageProgress, member: Member, members: list[Member]) -> dict[str, Any]:
    plan, held = progress.plan, loads(progress.plan)
    people = [(each, *held[each.user_id]) for each in members if each.user_id in held]
    is_any = plan.scheme == Plan.Scheme.ANY
    return {
        "progress": progress,
        "plan": plan,
        "left": left_for(plan, member),
        "people": people,
        "is_any": is_any,
        "has_voted": held.get(member.user_id, (0, 0))[0],
        "stuck": count_stranded(plan),
    }


@for_members
@require_safe
def overview(request: ReviewRequest, review: Review) -> HttpResponse:
    members, stages = list(review.members.select_related("user").order_by("user__name", "pk")), stages_of(review)
    context = {
        "review": review,
        "is_empty": not any(each.total for each in stages),
        "stages": [_stage(each, request.member, members) for each in stages],
        "to_settle": waiting_for(request.member).count(),
        "excluded_later": review.studies.filter(reports__cases__outcome=Choice.INCLUDE, reports__cases__is_active=True)
        .exclude(excluded_at=None)
        .distinct()
        .count(),
        "doubts": Doubt.objects.of(review).open().count(),
    }
    return render(request, "screening/overview.html", context)
