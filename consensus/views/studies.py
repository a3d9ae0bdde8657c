"""Where every study stands, and one study's own page. Progress only: neither reads an answer."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render

from consensus.models import Assignment, Dispute, Round, Sheet
from consensus.progress import (
    FormProgress,
    Stage,
    StudyProgress,
    Task,
    progress_of,
    progress_of_study,
    sheet_progress,
    tasks_for,
)
from consensus.relevance import kinds_in_use
from reviews.access import ReviewRequest, for_members
from reviews.history import events_of
from reviews.models import Member, Review
from studies.kinds import OF_MODELS, EvaluationKind
from studies.models import Study
from studies.names import fold
from studies.outline import origins

_OUTCOMES = {
    Dispute.State.ACCEPTED: "Accept the change",
    Dispute.State.REJECTED: "Reject it",
    Dispute.State.REFERRED: "Refer to the third reviewer",
    Dispute.State.WITHDRAWN: "Withdraw it",
}


def _matches(study: StudyProgress, query: QueryDict) -> bool:
    person, waiting = query.get("person"), query.get("waiting")
    return (
        fold(query.get("q", "")) in fold(study.study.label)
        and (not person or person in map(str, study.people.reviewers | study.people.thirds))
        and (not waiting or any(task.member and str(task.member.user_id) == waiting for task in study.tasks))
    )


def _stages(study: StudyProgress, key: str) -> set[Stage]:
    return {study.forms[key].stage} if key in study.forms else study.stages


def _own_tasks(member: Member, study: StudyProgress) -> list[Task]:
    return tasks_for(member, [study]) if member.can_work and not study.study.excluded_at else []


def _stuck(study: StudyProgress) -> list[Task]:
    return list({task.remedy_url: task for task in study.tasks if task.is_stuck}.values())


@for_members
def studies(request: ReviewRequest, review: Review) -> HttpResponse:
    everything = progress_of(review)
    found = [study for study in everything if _matches(study, request.GET)]
    key = request.GET.get("form", "")
    counts = Counter(stage for study in found for stage in _stages(study, key))
    stage = next((each for each in Stage if each.slug == request.GET.get("stage")), None)
    shown = found if stage is None else [study for study in found if stage in _stages(study, key)]
    page = Paginator(shown, 50).get_page(request.GET.get("page"))
    context = {
        "review": review,
        "total": len(everything),
        "agreed": sum(study.stage is Stage.AGREED for study in everything),
        "has_unassigned": any(Stage.NOT_ASSIGNED in study.stages for study in everything),
        "titles": {key: form.title for study in everything[:1] for key, form in study.forms.items()},
        "excluded": review.studies.exclude(excluded_at=None),
        "found": len(found),
        "stage": stage,
        "stages": [(each, counts[each]) for each in Stage if counts[each] or each is stage],
        "members": review.members.select_related("user").order_by("user__name", "pk"),
        "page": page,
        "rows": [(study, _own_tasks(request.member, study)[:1], _stuck(study)[:1]) for study in page],
    }
    return render(request, "consensus/studies.html", context)


@dataclass
class _RoundView:
    round: Round
    sheets: list[tuple[Sheet, str]] = field(default_factory=list)  # Those in use, each with its progress.

    @property
    def was_compared(self) -> bool:
        return len(self.sheets) > 1 and all(sheet.revealed_at for sheet, _ in self.sheets)


@dataclass
class _FormView:
    progress: FormProgress
    assignment: Assignment | None
    rounds: list[_RoundView]
    put_aside: list[Sheet]  # The viewer's own sheets that went out of use.

    @property
    def open(self) -> list[_RoundView]:
        return [each for each in self.rounds if each.round.state in (Round.State.ANSWERING, *Round.SETTLING)]

    @property
    def earlier(self) -> list[_RoundView]:
        return [each for each in self.rounds if each not in self.open]

    @property
    def is_needed(self) -> bool:
        return self.progress.stage is not Stage.NOT_NEEDED

    @property
    def has_agreed(self) -> bool:
        return any(each.round.state == Round.State.AGREED for each in self.rounds)


def _forms(progress: StudyProgress, viewer: Member) -> list[_FormView]:
    assignments = {each.key: each for each in progress.study.assignments.select_related("first", "second", "third")}
    rounds = Round.objects.filter(assignment__study=progress.study).select_related("second").order_by("number")
    views = {each.pk: _RoundView(each) for each in rounds.defer("covers", "carries")}
    put_aside = defaultdict(list)
    sheets = Sheet.objects.filter(round__in=views).exclude(kind=Sheet.Kind.AGREED).select_related("author")
    for sheet in sheets.defer("hints_seen").order_by("pk"):
        sheet.round = views[sheet.round_id].round
        if not sheet.retired_at:
            views[sheet.round_id].sheets.append((sheet, sheet_progress(sheet)))
        elif sheet.author_id == viewer.user_id:
            put_aside[sheet.round.assignment_id].append(sheet)
    found = []
    for key, form in progress.forms.items():
        pk = form.assignment.pk if form.assignment else 0
        its_rounds = [each for each in views.values() if each.round.assignment_id == pk]
        found.append(_FormView(form, assignments.get(key), its_rounds, put_aside[pk]))
    return found


def _disputes(progress: StudyProgress, viewer: Member) -> list[dict[str, Any]]:
    names = {each.user_id: str(each.user) for each in viewer.review.members.select_related("user")}
    unsettled = Dispute.objects.filter(evaluation__study=progress.study, state__in=Dispute.UNSETTLED)
    unsettled = unsettled.filter(evaluation__kind__in=kinds_in_use(viewer.review))
    return [
        {
            "dispute": dispute,
            "deciders": sorted(names[pk] for pk in progress.people.deciders(dispute)),
            "outcomes": [(each, _OUTCOMES[each]) for each in progress.people.outcomes(dispute, viewer)],
        }
        for dispute in unsettled.select_related("evaluation__model", "raised_by").order_by("pk")
    ]


def study_page(request: ReviewRequest, study: Study, **extra: Any) -> HttpResponse:
    member, progress = request.member, progress_of_study(study)
    origin_of, disputes = origins(study.review), _disputes(progress, member)
    kinds = kinds_in_use(study.review)
    outline = study.evaluations.filter(kind__in=kinds).select_related("model")
    evaluations = [(each, origin_of[each.model_id]) for each in outline]
    context = {
        "review": study.review,
        "study": study,
        "progress": progress,
        "has_models": not kinds.isdisjoint(OF_MODELS),
        "has_tests": EvaluationKind.ACCURACY in kinds,
        "tasks": _own_tasks(member, progress),
        "stuck": _stuck(progress),
        "has_unassigned": Stage.NOT_ASSIGNED in progress.stages,
        "can_outline": progress.people.can_outline(member) and not study.excluded_at,
        "evaluations": [(each, origin) for each, origin in evaluations if not each.retired_at],
        "removed": [each for each, _ in evaluations if each.retired_at],
        "disputes": disputes,
        "disputed": [each["dispute"].evaluation_id for each in disputes],
        "forms": _forms(progress, member),
        "reports": study.reports.order_by("pk"),
        "page": Paginator(events_of(study.review, study), 12).get_page(request.GET.get("page")),
    }
    return render(request, "consensus/study.html", context | extra)


@for_members
def study(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    return study_page(request, get_object_or_404(review.studies, pk=pk))
