"""The steps of the practice review, each ticked off by the state of the work itself."""

from django.urls import reverse

from consensus.progress import FormProgress, Stage, StudyProgress
from notices.work import Work, work_of
from reviewapp.examples import practice
from reviewapp.steps import Step
from reviews.models import Member
from screening.blinding import visible_votes
from screening.progress import left_for, stages_of, waiting_for
from synthesis.models import Analysis

_FILLING_IN = {
    "charms": "The study is beside the questions. Your partner’s answers stay hidden until you submit yours.",
    "probast": "Answer the signalling questions, then judge each domain. Your extraction gives you hints.",
}


def checklist(member: Member, studies: list[StudyProgress]) -> list[Step]:
    """Empty unless this is a practice review in which this person has a part."""
    if member.review.example != practice.EXAMPLE or not member.can_work:
        return []
    oldest_first = sorted(studies, key=lambda study: study.study.pk)
    steps = _as_screener(member)
    for study in oldest_first:
        if forms := {key: form for key, form in study.forms.items() if _is_in_pair(member, form)}:
            steps += _as_reviewer(member, study, forms)
            break
    for study in oldest_first:
        if any(form.assignment and form.assignment.third_id == member.user_id for form in study.forms.values()):
            steps.append(_as_third(member, study))
            break
    return steps + _as_analyst(member)


def _as_analyst(member: Member) -> list[Step]:
    """Only where the review has the model whose validations are there to be pooled."""
    review = member.review
    if not review.prediction_models.filter(name=practice.POOLED_MODEL).exists():
        return []
    versions = list(Analysis.objects.filter(review=review).values_list("version", flat=True))
    step = Step(
        "Pool the validations",
        f"Open the analysis of the {practice.POOLED_MODEL} and leave out a row, or add an analysis of your own.",
        "Open the analyses",
        reverse("synthesis:analyses", args=[review.slug]),
        sum(versions) > 1,  # The review begins with one analysis, at its first version.
    )
    return [step]


def _as_screener(member: Member) -> list[Step]:
    abstracts, full_texts = stages_of(member.review)
    if not abstracts.total:
        return []

    def link(view: str, *more: str) -> str:
        return reverse(f"screening:{view}", args=[member.review.slug, *more])

    has_screened = not left_for(abstracts.plan, member)
    has_read = visible_votes(member.user).filter(plan=full_texts.plan.pk, reviewer=member.user).exists()
    conflict = waiting_for(member).filter(plan=abstracts.plan).first() if abstracts.unsettled else None
    return [
        Step(
            "Screen the titles and abstracts",
            "Vote on each against the criteria. Your partners’ votes stay hidden until you have cast yours.",
            "Screen",
            link("screen", abstracts.plan.stage),
            has_screened,
        ),
        Step(
            "Settle a conflict",
            "Read the votes and their notes, and choose the outcome. Then give your partners their turn to sign it.",
            "Settle" if conflict or not abstracts.unsettled else "See what is waiting",
            conflict.get_absolute_url() if conflict else link("overview"),
            has_screened and not abstracts.unsettled,
        ),
        Step(
            "Vote on a full text",
            "Open its abstract, which stands for the paper here. An exclusion needs a reason.",
            "Read a full text",
            link("screen", full_texts.plan.stage),
            has_read or (has_screened and not left_for(full_texts.plan, member)),
        ),
    ]


def _is_in_pair(member: Member, form: FormProgress) -> bool:
    return bool(form.assignment and member.user_id in form.assignment.pair_ids)


def _url(member: Member, study: StudyProgress, forms: list[FormProgress]) -> str:
    """This person's task on these forms, else a reconciliation that waits for others, else the study's page."""
    tasks = [task for form in forms for task in form.tasks]
    reachable = [task for task in tasks if task.member == member] + [task for task in tasks if task.view == "reconcile"]
    return reachable[0].url if reachable else reverse("consensus:study", args=[member.review.slug, study.study.pk])


def _as_reviewer(member: Member, study: StudyProgress, forms: dict[str, FormProgress]) -> list[Step]:
    filling, reconciling = [], []
    for key, form in forms.items():
        url = _url(member, study, [form])
        is_owed = any(task.member == member and work_of(task) is Work.FILL for task in form.tasks)
        title, text = f"Fill in {form.title} for {study.study}", _FILLING_IN.get(key, "")
        filling.append(Step(title, text, f"Open {form.title}", url, study.is_outlined and not is_owed))
        text = "Equal answers have gone through. For each difference, pick an answer or refer it to the third reviewer."
        reconciling.append(Step(f"Reconcile {form.title}", text, "Reconcile", url, form.stage > Stage.RECONCILING))
    signing = Step(
        "Have your partner sign off",
        "Both reviewers own the result, so your partner looks over the decisions. Give them their turn.",
        "See what is waiting",
        _url(member, study, list(forms.values())),
        all(form.stage is Stage.AGREED for form in forms.values()),
    )
    return [*filling, *reconciling, signing]


def _as_third(member: Member, study: StudyProgress) -> Step:
    return Step(
        f"Act as third reviewer on {study.study}",
        "Your partners could not agree. Read their answers and their discussion, then decide with a reason.",
        "Decide",
        _url(member, study, list(study.forms.values())),
        not any(task.member == member and work_of(task) is Work.DECIDE for task in study.tasks),
    )
