"""An assignment's agreed answers, and reopening some of them."""

from collections import defaultdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from consensus import correcting
from consensus.agreed import agreed_data
from consensus.agreed_types import AgreedPart
from consensus.forms.answers import ReasonForm, valid
from consensus.listing import blocks
from consensus.models import Round
from consensus.scope import Scope
from consensus.values import STUDY
from consensus.views.finding import chosen_evaluation, find_assignment, find_round, names_in
from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review
from studies.kinds import EvaluationKind


@require_safe
@for_members
def agreed(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    assignment = find_assignment(review, pk)
    key, study = assignment.key, assignment.study
    data = agreed_data(review, [key], only=study)
    parts: dict[int, tuple[EvaluationKind | None, AgreedPart]] = {}
    for each in data.studies:
        holders = [(STUDY, None, each.forms), *((e.id, e.kind, e.forms) for e in each.evaluations)]
        parts = {evaluation: (kind, forms[key]) for evaluation, kind, forms in holders if key in forms}

    names, form = names_in(study), data.forms[key]
    context = {
        "assignment": assignment,
        "study": study,
        "form": form,
        "how": next((each.how.get(key) for each in data.studies), ""),
        "tabs": [(each, names[each]) for each in parts if each != STUDY],
        "open_rounds": assignment.rounds.filter(state__in=Round.SETTLING),
        "can_correct": correcting.can_correct(assignment, request.member),
    }
    if parts:
        chosen = chosen_evaluation(request)
        evaluation = chosen if chosen and chosen in parts else next((each for each in parts if each), STUDY)
        context["evaluation"] = evaluation
        context["listings"] = [
            {
                "evaluation": each,
                "part": part,
                "blocks": blocks(form, part.values, form.keys_for[kind] - part.waiting),
                "remarks": list(assignment.instrument.for_form(form).derive(part.values, kind)),
            }
            for each, (kind, part) in parts.items()
            if each in (STUDY, evaluation)
        ]
    return render(request, "consensus/agreed.html", context)


@require_POST
@for_workers
def reopen(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    assignment, reason = find_assignment(review, pk), valid(ReasonForm(request.POST)).cleaned_data["reason"]
    known = {str(each): each for each in names_in(assignment.study)}
    items = defaultdict(list)
    for evaluation, _, key in (each.partition(":") for each in request.POST.getlist("items")):
        items[known.get(evaluation, -1)].append(key)
    sheet = correcting.reopen(assignment, by=request.member, items=Scope(items), reason=reason)
    return redirect(sheet)


@require_POST
@for_workers
def cancel_correction(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    round_ = find_round(review, pk)
    correcting.cancel_correction(round_, by=request.member)
    messages.success(request, "The correction is cancelled. The agreed answers stand as they were.")
    return redirect(round_.assignment.study)
