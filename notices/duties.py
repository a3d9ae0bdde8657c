"""What waits for each person in a review, and whose act brought it about. Progress only: no answer or vote is read."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Max, OuterRef, Q, Subquery
from django.urls import reverse

from consensus.models import Decision, Round
from consensus.progress import StudyProgress, Task, progress_of
from notices.models import Notice
from notices.work import Work, work_of
from reviews.models import Member, Review
from screening.models import Case, Plan, Step
from screening.progress import left_for, stages_of, waiting_for
from screening.rules import Choice, Stage

Kind = Notice.Kind

_STUDY_KINDS = {
    Work.FILL: Kind.ASSIGNED,
    Work.RECONCILE: Kind.RECONCILE,
    Work.SIGN: Kind.SIGN,
    Work.DECIDE: Kind.REFERRED,
}
_CASE_KINDS = {
    Case.State.CONFLICT: Kind.RECONCILE,
    Case.State.SIGNING: Kind.SIGN,
    Case.State.REFERRED: Kind.REFERRED,
}


@dataclass(frozen=True)
class Duty:
    member: Member
    kind: Kind
    stage: str  # As a due date names it. Blank for a change to an outline.
    key: str  # The same for as long as it is the same piece of work.
    caused_by: int | None  # A user's id.
    url: str
    study: str = ""  # Its label. Blank in screening.
    records: int = 0


def duties_in(review: Review) -> list[Duty]:
    workers = review.members.current().filter(user__is_active=True).select_related("user")
    members = [member for member in workers if member.can_work]
    for member in members:
        member.review = review
    return [*_screening(review, members), *_studies(review, set(members))]


def _studies(review: Review, members: set[Member]) -> Iterator[Duty]:
    studies, actors = progress_of(review), _last_to_act_on_studies(review)
    for each in studies:
        staged = [(key, task) for key, form in each.forms.items() for task in form.tasks]
        staged += [(key, task) for task in each.outline_tasks for key in _stages_held_up(each, task)]
        for stage, task in staged:
            if task.member and task.member in members:
                pk, kind = each.study.pk, _kind_of(each, task)
                yield Duty(task.member, kind, stage, f"{pk}:{stage}", actors.get(pk), task.url, each.study.label)


def _stages_held_up(study: StudyProgress, task: Task) -> list[str]:
    """Outlining is the first step of each of a person's forms, so those are not news again once it is done."""
    if task.member is None or work_of(task) is not Work.FILL:
        return [""]
    user = task.member.user_id
    return [key for key, form in study.forms.items() if form.assignment and user in form.assignment.pair_ids]


def _kind_of(study: StudyProgress, task: Task) -> Kind:
    if task.verb == "Confirm":
        return Kind.CONFIRM
    if task.verb == "Settle" and task.member and task.member.user_id not in study.people.reviewers:
        return Kind.REFERRED
    return _STUDY_KINDS[work_of(task)]


def _last_to_act_on_studies(review: Review) -> dict[int, int | None]:
    events = review.events.filter(subject__startswith="study:")
    events = events.filter(pk__in=events.values("subject").annotate(last=Max("pk")).values("last"))
    acts = [(at, int(name.partition(":")[2]), by) for at, name, by in events.values_list("at", "subject", "actor")]
    decisions = Decision.objects.filter(round__assignment__study__review=review, round__state__in=Round.SETTLING)
    latest = Decision.objects.filter(pk__in=decisions.values("round").annotate(last=Max("pk")).values("last"))
    acts += latest.values_list("at", "round__assignment__study", "by")
    return {study: by for _, study, by in sorted(acts, key=lambda act: act[0])}


def _screening(review: Review, members: list[Member]) -> Iterator[Duty]:
    stages = stages_of(review)
    for plan in (each.plan for each in stages if each.waiting):
        key, by = _last_dealing(plan)
        url = reverse("screening:screen", args=[review.slug, plan.stage])
        for member in members:
            if left := left_for(plan, member):
                yield Duty(member, Kind.ASSIGNED, plan.stage, key, by, url, records=left)
    url = reverse("screening:conflicts", args=[review.slug])
    steps = Step.objects.filter(case=OuterRef("pk")).exclude(kind__in=[Step.Kind.COMMENT, Step.Kind.SPARE])
    for member in members if any(each.unsettled for each in stages) else []:
        cases = waiting_for(member).annotate(actor=Subquery(steps.order_by("-pk").values("by")[:1]))
        for pk, stage, state, by in cases.values_list("pk", "plan__stage", "state", "actor"):
            yield Duty(member, _CASE_KINDS[Case.State(state)], stage, str(pk), by, url, records=1)


def _last_dealing(plan: Plan) -> tuple[str, int | None]:
    """A key that is new with each import or change of plan, and who last gave this stage more to screen."""
    causes, steps = Q(subject=f"plan:{plan.pk}"), Q(case__plan=plan, kind=Step.Kind.UNDO)
    if plan.kind is Stage.ABSTRACTS:
        causes |= Q(subject="", text__startswith="imported ")
    else:
        steps |= Q(case__plan__review=plan.review, case__plan__stage=Stage.ABSTRACTS, case__outcome=Choice.INCLUDE)
    event, step = plan.review.events.filter(causes).last(), Step.objects.filter(steps).last()
    key = str(event.pk if event else 0)
    if step and not (event and event.at > step.at):
        return key, step.by_id
    return key, event.actor_id if event else None
