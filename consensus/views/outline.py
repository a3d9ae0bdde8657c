"""Outlining a study, and changing or disputing its outline."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from consensus import index_tests, outlining, proposing
from consensus.forms.index_tests import TestForm, TestsForm
from consensus.forms.outline import ChangeForm, EvaluationForm, OutlineForm, SettleForm, StartForm, Work
from consensus.models import Dispute
from consensus.progress import progress_of_study, tasks_for
from consensus.relevance import assignments_in_use, kinds_in_use
from consensus.views.studies import study_page
from reviews.access import ReviewRequest, for_workers
from reviews.models import Member, Review
from reviews.posting import posted
from reviews.refusal import Refused
from studies.kinds import EvaluationKind
from studies.models import Evaluation, Study

_DONE = {
    Dispute.Change.RETIRE: "“{}” is removed. Its answers are kept, and Restore brings it back.",
    Dispute.Change.RESTORE: "“{}” is back in the outline.",
    Dispute.Change.RECLASSIFY: "It is now “{}”. Its answers are kept.",
}
_SETTLED = {
    Dispute.State.ACCEPTED: "The outline is changed.",
    Dispute.State.REJECTED: "The outline stays as it is.",
    Dispute.State.REFERRED: "The change is referred to the third reviewer.",
    Dispute.State.WITHDRAWN: "The change is withdrawn.",
}


def _ours(request: ReviewRequest, study: Study, kind: str = EvaluationKind.DEVELOPMENT) -> Study:
    if not outlining.People.among(assignments_in_use(study)).can_outline(request.member):
        raise PermissionDenied("Only a lead, or one of this study's reviewers, can change its outline.")
    if kind not in kinds_in_use(study.review):
        what = "index tests" if kind == EvaluationKind.ACCURACY else "prediction models"
        raise Refused(f"None of this review's forms is about {what}. A lead can choose one that is.")
    return study


def _evaluation(request: ReviewRequest, review: Review, pk: int) -> Evaluation:
    evaluation = get_object_or_404(Evaluation.objects.select_related("model", "study"), study__review=review, pk=pk)
    _ours(request, evaluation.study, evaluation.kind)
    return evaluation


@for_workers
@require_POST
def start(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    """One click outlines a study of one model, and opens the reviewer's first sheet."""
    study = _ours(request, get_object_or_404(review.studies, pk=pk))
    form = StartForm(request.POST)
    if not form.is_valid():
        raise Refused("Choose whether the study only developed its model, or validated it too.")
    if not proposing.outline_one_model(study, form.kinds(), by=request.member):
        messages.warning(request, "Someone outlined this study just before you, and differently. Look over it below.")
        return redirect(study)
    return _to_first_sheet(request, study)


def _to_first_sheet(request: ReviewRequest, study: Study) -> HttpResponse:
    sheets = [task for task in tasks_for(request.member, [progress_of_study(study)]) if task.view == "sheet"]
    return redirect(sheets[0].url if sheets else study)


@for_workers
def add_tests(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    study = _ours(request, get_object_or_404(review.studies, pk=pk), EvaluationKind.ACCURACY)
    present = list(study.evaluations.current().filter(kind=EvaluationKind.ACCURACY).select_related("model"))
    form = TestsForm(posted(request), study=study)
    if form.is_valid():
        try:
            added = index_tests.add_tests(
                study, by=request.member, names=form.chosen(), sample=form.cleaned_data["sample"]
            )
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            done = f"Added {len(added)} index test{pluralize(added)}." if added else f"{study} has those already."
            messages.success(request, done)
            return redirect(study) if present else _to_first_sheet(request, study)
    return render(request, "consensus/index_tests.html", {"study": study, "form": form, "present": present})


def _add(study: Study, form: OutlineForm, by: Member) -> list[Evaluation]:
    data = form.cleaned_data
    if data["work"] in (Work.DEVELOPED, Work.BOTH):
        return proposing.add_developments(study, by=by, names=data["names"], cohorts=data.get("cohorts", []))
    models = data.get("names") or [data["model"]]
    return proposing.add_validations(
        study, by=by, models=models, cohorts=data["cohorts"], source=data.get("source", "")
    )


@for_workers
def add(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    study = _ours(request, get_object_or_404(review.studies, pk=pk))
    form = OutlineForm(posted(request), study=study, work=request.GET.get("work"))
    if form.is_valid():
        try:
            count = len(_add(study, form, request.member))
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"Added {count} evaluation{pluralize(count)} to the outline.")
            return redirect(request.path if "more" in request.POST else study)
    present = study.evaluations.current().select_related("model")
    return render(request, "consensus/outline.html", {"study": study, "form": form, "present": present})


@for_workers
def edit(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    evaluation = _evaluation(request, review, pk)
    context = {"study": evaluation.study, "title": str(evaluation)}
    is_test = evaluation.kind == EvaluationKind.ACCURACY
    form = (TestForm if is_test else EvaluationForm)(posted(request), evaluation=evaluation)
    if form.is_valid():
        try:
            change = index_tests.edit_test if is_test else proposing.edit_evaluation
            change(evaluation, by=request.member, seen=form.cleaned_data["seen"], **form.wanted())
        except Refused as refusal:
            form.refuse(refusal)
        else:
            messages.success(request, f"“{evaluation}” is saved.")
            return redirect(evaluation.study)
    return render(request, "consensus/evaluation.html", {**context, "form": form})


@for_workers
@require_POST
def change(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    """Done at once where the rules allow. Otherwise the page says why not, and asks for a reason."""
    evaluation = _evaluation(request, review, pk)
    context = {"study": evaluation.study, "title": str(evaluation)}
    form = ChangeForm(request.POST)
    if "change" in form.errors:
        raise Refused("Choose whether to remove, restore or reclassify the evaluation.")
    wanted = form.cleaned_data["change"]
    if form.is_valid():
        try:
            dispute = outlining.change_evaluation(evaluation, by=request.member, **form.cleaned_data)
        except Refused as refusal:
            context["refusal"] = str(refusal)
        else:
            waits = "The change is proposed. The outline stays as it is until that is settled."
            messages.success(request, waits if dispute else _DONE[wanted].format(evaluation))
            return redirect(evaluation.study)
    return render(request, "consensus/dispute.html", {**context, "form": form, "change": wanted})


@for_workers
@require_POST
def settle(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    dispute = get_object_or_404(Dispute, evaluation__study__review=review, pk=pk)
    study, form = dispute.evaluation.study, SettleForm(request.POST)
    try:
        if not form.is_valid():
            raise Refused(form.errors["reason"][0] if "reason" in form.errors else "Choose one of the buttons.")
        outlining.settle_dispute(dispute, by=request.member, **form.cleaned_data)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return study_page(request, study, replied_to=pk, reply=request.POST.get("reason", ""))
    messages.success(request, _SETTLED[form.cleaned_data["outcome"]])
    return redirect(study)
