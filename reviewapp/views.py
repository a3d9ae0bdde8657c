"""The pages that span a review's stages: home, a review's overview, and a person's work."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from consensus.progress import StudyProgress, progress_of, tasks_for
from consensus.relevance import kinds_in_use
from notices.due_dates import deadlines
from notices.work import Work
from reviewapp.examples.catalogue import examples_missing
from reviewapp.examples.checklist import checklist
from reviewapp.examples.partners import partners_tasks
from reviewapp.standing import Tally, awaited_by, by_work, form_tallies, loads
from reviewapp.steps import IDLE, Step, author_steps, lead_steps, next_step, screening_steps
from reviews.access import ReviewRequest, UserRequest, for_members
from reviews.deleting import recoverable_by
from reviews.models import Member, Review
from screening.progress import StageProgress, stages_of


@dataclass(frozen=True)
class _Card:
    member: Member
    tally: Tally
    tasks: int
    step: Step


def _step_and_tasks(
    member: Member, studies: list[StudyProgress], stages: list[StageProgress], practice: list[Step]
) -> tuple[Step, int]:
    """What to do next, and how many lines this person has under My work."""
    others = [*screening_steps(member, stages), *author_steps(member)]
    step = next((step for step in practice if not step.is_done), None) or next_step(member, studies, stages, others)
    return step, len(tasks_for(member, studies)) + len(others) if member.can_work else 0


def _card(member: Member) -> _Card:
    studies = progress_of(member.review)
    step, tasks = _step_and_tasks(member, studies, stages_of(member.review), checklist(member, studies))
    return _Card(member, Tally.of(study.stage for study in studies), tasks, step)


@never_cache
@require_safe
def home(request: UserRequest) -> HttpResponse:
    members = request.user.memberships.current().select_related("review").order_by("review__example", "-pk")
    cards = [_card(member) for member in members]
    busy = [card for card in cards if card.step.urgency > IDLE]
    context = {
        "cards": cards,
        # Real work comes before practice.
        "first": max(busy, key=lambda card: (not card.member.review.example, card.step.urgency), default=None),
        "offered": examples_missing(request.user),
        "deleted": recoverable_by(request.user),
    }
    return render(request, "home.html", context)


@for_members
@require_safe
def overview(request: ReviewRequest, review: Review) -> HttpResponse:
    member, studies = request.member, progress_of(review)
    practice, stages = checklist(member, studies), stages_of(review)
    step, tasks = _step_and_tasks(member, studies, stages, practice)
    context = {
        "review": review,
        "step": step,
        "deadlines": deadlines(review, studies, stages),
        "screening": [each for each in stages if each.total],
        "tasks": tasks,
        "practice": practice,
        "practice_done": sum(step.is_done for step in practice),
        "is_partners_turn": bool(partners_tasks(studies)),
        "lead_steps": lead_steps(review, studies, stages) if member.is_lead and not review.example else [],
        "studies": len(studies),
        "has_outlines": bool(kinds_in_use(review)),
        "outlined": sum(study.is_outlined for study in studies),
        "forms": form_tallies(review, studies),
        "kinds": list(Work),
        "loads": loads(studies),
    }
    return render(request, "overview.html", context)


@for_members
@require_safe
def my_work(request: ReviewRequest, review: Review) -> HttpResponse:
    member = request.member
    studies = progress_of(review) if member.can_work else []
    stages = stages_of(review)
    assignments = [form.assignment for study in studies for form in study.forms.values() if form.assignment]
    context = {
        "review": review,
        "screening": screening_steps(member, stages),
        "authors": author_steps(member),
        "deadlines": deadlines(review, studies, stages) if member.can_work else [],
        "groups": by_work(tasks_for(member, studies)),
        "awaited": awaited_by(member, studies),
        "is_partners_turn": bool(partners_tasks(studies)),
        "has_studies": bool(studies),
        "is_in_a_pair": any(member.user_id in each.pair_ids for each in assignments),
        "is_third": any(member.user_id == each.third_id for each in assignments),
    }
    return render(request, "my_work.html", context)
