"""What a person should do next in a review."""

from dataclasses import dataclass

from django.urls import reverse

from consensus.progress import Stage, StudyProgress, Task, tasks_for
from correspondence.reminders import due_for
from exports.text import counted
from notices.work import Work, work_of
from reviews.models import Member, Review
from screening.assigning import count_stranded
from screening.progress import StageProgress, left_for, waiting_for

# On the scale of `Task.urgency`.
UNSTICKING, SETTLING, SETTING_UP, SCREENING, UNHURRIED, IDLE = 5, 3, 2, 1, 0, -1


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    button: str
    url: str
    is_done: bool = False
    urgency: int = UNHURRIED


_WHY = {
    Work.DECIDE: "The two reviewers could not agree, and have referred this to you.",
    Work.SIGN: "Look over the decisions. Once you have signed, they count as agreed.",
    Work.RECONCILE: "There are differences to settle.",
    Work.FILL: "Your work is saved as you go.",
}


def _link(view: str, review: Review) -> str:
    return reverse(view, args=[review.slug])


def _doing(task: Task) -> Step:
    title = f"{task.study}: {task.verb.lower()} {task.what}"
    return Step(title, _WHY[work_of(task)], task.verb, task.url, urgency=task.urgency)


def tables_step(review: Review, text: str) -> Step:
    return Step("Download the tables", text, "Open the tables", _link("writeup:tables", review), urgency=IDLE)


def screening_steps(member: Member, stages: list[StageProgress]) -> list[Step]:
    """This person's screening, the most pressing first."""
    review, steps = member.review, []
    if any(each.unsettled for each in stages) and (count := waiting_for(member).count()):
        title, text = f"Settle {counted(count, 'conflict', 'conflicts')}", "The votes on these records differ."
        steps.append(Step(title, text, "Settle", _link("screening:conflicts", review), urgency=SETTLING))
    for plan in (each.plan for each in stages if each.waiting):
        if member.is_lead and (count := count_stranded(plan)):
            title, url = f"Find someone for {counted(count, 'vote', 'votes')}", _link("screening:overview", review)
            steps.append(Step(title, f"{plan}: nobody in the team can cast these.", "See why", url))
        if left := left_for(plan, member):
            url = reverse("screening:screen", args=[review.slug, plan.stage])
            text = "Your votes are saved as you go, and stay hidden until everyone has voted."
            steps.append(Step(f"{plan}: {left:,} to screen", text, "Screen", url, urgency=SCREENING))
    return steps


def author_steps(member: Member) -> list[Step]:
    text = "The reminder to write to them has come due."
    return [Step(f"Write to the authors of {each.label}", text, "Write", each.url) for each in due_for(member)]


def _preparing(review: Review, studies: list[StudyProgress], stages: list[StageProgress]) -> list[Step]:
    # Many reviews have no comparator.
    has_picots = all(getattr(review, field) for field in Review.PICOTS if field != "comparator")
    has_team = review.workers().count() > 1 or review.invitations.open().exists()
    return [
        Step(
            "Choose the forms",
            "Say whether this is a review of prediction models, of test accuracy or of single predictors.",
            "Choose forms",
            _link("consensus:choose_forms", review),
            bool(review.form_keys or review.example) or any(map(_is_assigned, studies)),
            SETTING_UP,
        ),
        Step(
            "Set out the PICOTS",
            "Reviewers judge each study’s applicability against it.",
            "Edit the protocol",
            _link("reviews:edit_protocol", review),
            has_picots,
            SETTING_UP,
        ),
        Step(
            "Invite the team",
            "Two reviewers work independently, and a third settles what they cannot. You can be any of them.",
            "Invite people",
            _link("reviews:team", review),
            has_team,
            SETTING_UP,
        ),
        Step(
            "Import the searches, or add the studies",
            "Upload the databases’ exports to screen them here. If screening is done, add the studies under Studies.",
            "Upload searches",
            _link("references:searches", review),
            bool(studies) or any(each.total for each in stages),
            SETTING_UP,
        ),
    ]


def _assigning(review: Review, studies: list[StudyProgress]) -> Step:
    lacking = [study for study in studies if study.stage is Stage.NOT_ASSIGNED]
    untouched = sum(not _is_assigned(study) for study in lacking)
    text = "Give each study to a pair, and name its third reviewer."
    if untouched:
        text = f"{counted(untouched, 'study is', 'studies are')} not assigned yet. {text}"
    elif lacking:
        text = f"{counted(len(lacking), 'study has', 'studies have')} a form that is not assigned yet."
    url, urgency = _link("consensus:assign", review), SETTING_UP if untouched else UNHURRIED
    return Step("Assign the studies", text, "Assign", url, bool(studies) and not lacking, urgency)


def _is_assigned(study: StudyProgress) -> bool:
    return any(form.assignment for form in study.forms.values())


def _unsticking(studies: list[StudyProgress]) -> list[Step]:
    stuck = [task for study in studies for task in study.tasks if task.is_stuck]
    if not stuck:
        return []
    first = stuck[0]
    title = f"Find someone for {counted(len(stuck), 'stuck task', 'stuck tasks')}"
    cause = f"waits for {first.who}" if first.member else f"needs a {first.vacancy}, and none is named"
    return [Step(title, f"{first.study} {cause}.", first.remedy, first.remedy_url, urgency=UNSTICKING)]


def lead_steps(review: Review, studies: list[StudyProgress], stages: list[StageProgress]) -> list[Step]:
    """What it takes to run a review, in order."""
    return [
        *_preparing(review, studies, stages),
        _assigning(review, studies),
        *_unsticking(studies),
        tables_step(review, "They grow as studies are agreed."),
    ]


def next_step(member: Member, studies: list[StudyProgress], stages: list[StageProgress], others: list[Step]) -> Step:
    """`others` is this person's `screening_steps` and `author_steps`."""
    review, steps = member.review, []
    if member.is_lead:
        # A lead who has handed out work without a PICOTS, or without a team, has chosen to.
        has_begun = review.protocol_fixed_at or any(map(_is_assigned, studies))
        steps += [] if has_begun else _preparing(review, studies, stages)
        steps += [_assigning(review, studies), *_unsticking(studies)] if studies else []
    if member.can_work:
        steps[:0] = [*map(_doing, tasks_for(member, studies)[:1]), *others]
    open_steps = [step for step in steps if not step.is_done]
    return max(open_steps, key=lambda step: step.urgency) if open_steps else _resting(member, studies, stages)


def _resting(member: Member, studies: list[StudyProgress], stages: list[StageProgress]) -> Step:
    review, title = member.review, "Nothing is waiting for you" if member.can_work else "The review is under way"
    if unsettled := sum(each.total - each.settled for each in stages):
        text = f"{counted(unsettled, 'record is', 'records are')} still being screened."
        return Step(title, text, "See the screening", _link("screening:overview", review), urgency=IDLE)
    if not studies:
        text = "Work starts once a lead has imported the searches, or added studies."
        return Step("No studies yet", text, "Read the protocol", _link("reviews:protocol", review), urgency=IDLE)
    if unfinished := sum(study.stage is not Stage.AGREED for study in studies):
        text = f"{counted(unfinished, 'study is', 'studies are')} not agreed yet."
        return Step(title, text, "See the studies", _link("consensus:studies", review), urgency=IDLE)
    return tables_step(review, "Every study is agreed.")
