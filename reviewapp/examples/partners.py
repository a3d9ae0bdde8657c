"""The practice partners' turn: whatever waits for a fictional person gets done."""

from django.db import transaction

from consensus.models import Dispute, Round, Sheet
from consensus.outlining import People, add_evaluations, settle_dispute
from consensus.progress import StudyProgress, Task, progress_of
from consensus.reconciling import revision_of, sign_off
from notices.work import Work, work_of
from reviewapp.examples.partner_decisions import reconcile, rule
from reviewapp.examples.partner_screening import screen_for_partners
from reviewapp.examples.partner_sheets import fill_in
from reviews.locking import lock
from reviews.models import Member, Review
from reviews.refusal import Refused
from studies.kinds import EvaluationKind
from studies.models import Study

# Keeps one click short, however many studies somebody has given to the partners.
MOST_TASKS = 30


def partners_tasks(studies: list[StudyProgress]) -> list[tuple[Task, Member]]:
    """What only a fictional person can move on. A reconciliation that a real person shares is left to them."""
    found = []
    for study in studies:
        tasks = [(task, task.member) for task in study.tasks if task.member and not task.is_stuck]
        shared = {(task.view, task.pk, task.verb) for task, member in tasks if not member.user.is_fictional}
        found += [(task, member) for task, member in tasks if (task.view, task.pk, task.verb) not in shared]
    return found


def take_turns(review: Review) -> list[str]:
    """Do the partners' tasks, and those that follow from them. Returns a sentence about each."""
    done = screen_for_partners(review)
    for _ in range(MOST_TASKS):
        with transaction.atomic():
            lock(review)
            tasks = partners_tasks(progress_of(review))
            if not tasks:
                break
            task, member = tasks[0]
            done.append(f"{member.user} {_do(task, member)} {task.study}.")
    return list(dict.fromkeys(done))


def _do(task: Task, member: Member) -> str:
    partner, work = member.user, work_of(task)
    if task.view == "study" and work is Work.FILL:
        add_evaluations(task.study, by=member, models=[f"{task.study} model"], kinds=[EvaluationKind.DEVELOPMENT])
        return "outlined"
    if task.view == "study":
        return f"{_answer_dispute(task.study, member)} a change to the outline of"
    if work is Work.FILL:
        fill_in(Sheet.objects.get(pk=task.pk), by=partner)
        return f"submitted {task.what} for"
    round_ = Round.objects.get(pk=task.pk)
    if work is Work.SIGN:
        sign_off(round_, by=partner, revision=revision_of(round_))
        return f"signed off {task.what} for"
    if work is Work.RECONCILE:
        reconcile(round_, by=partner)
        return f"reconciled {task.what} for"
    rule(round_, by=partner)
    return f"decided the referred items of {task.what} for"


def _answer_dispute(study: Study, member: Member) -> str:
    """Accept the change, unless the outline cannot take it."""
    people = People.among(study.assignments.all())
    disputes = Dispute.objects.filter(evaluation__study=study, state__in=Dispute.UNSETTLED).order_by("pk")
    dispute = next(each for each in disputes if member.user_id in people.deciders(each))
    otherwise = Dispute.State.REFERRED if dispute.state == Dispute.State.OPEN else Dispute.State.REJECTED
    try:
        settle_dispute(dispute, Dispute.State.ACCEPTED, by=member, reason="The reason given persuades me.")
    except Refused as refusal:
        settle_dispute(dispute, otherwise, by=member, reason=str(refusal))
    return dispute.state
