"""The page where a lead chooses the review's forms."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import get_text_list
from django.views.decorators.http import require_http_methods

from consensus.choosing import choose_forms
from consensus.instrument import INSTRUMENTS
from consensus.models import Assignment
from consensus.versions import instruments_of
from reviews.access import ReviewRequest, for_leads
from reviews.models import Review
from reviews.refusal import Refused
from studies.kinds import EvaluationKind

_GROUPS = ("Prediction models", "Test accuracy", "The study as a whole")


def _group(kinds: tuple[EvaluationKind, ...]) -> str:
    return _GROUPS[2 if not kinds else 1 if EvaluationKind.ACCURACY in kinds else 0]


@for_leads
@require_http_methods(["GET", "HEAD", "POST"])
def choose(request: ReviewRequest, review: Review) -> HttpResponse:
    ticked, problem = list(instruments_of(review)), ""
    if request.method == "POST":
        ticked = request.POST.getlist("forms")
        try:
            choose_forms(review, ticked, by=request.user, seen=request.POST.getlist("seen") or None)
        except Refused as refusal:
            problem = str(refusal)
        else:
            titles = [each.form.title for each in instruments_of(review).values()]
            messages.success(request, f"This review uses {get_text_list([*titles], 'and')}.")
            return redirect(review)
    assigned = dict(Assignment.objects.filter(study__review=review).values_list("key").annotate(Count("pk")))
    groups = {
        title: [(each, assigned.get(key, 0)) for key, each in INSTRUMENTS.items() if _group(each.form.kinds) == title]
        for title in _GROUPS
    }
    context = {"groups": groups, "ticked": ticked, "in_use": list(instruments_of(review)), "problem": problem}
    return render(request, "consensus/choose_forms.html", {"review": review, **context})
