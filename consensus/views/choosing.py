"""The page where a lead chooses the review's forms."""

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from consensus.choosing import choose_forms, titles_of
from consensus.instrument import INSTRUMENTS
from consensus.models import Assignment
from consensus.versions import instruments_of
from reviews.access import ReviewRequest, for_leads
from reviews.models import Review
from reviews.refusal import Refused
from studies.kinds import EvaluationKind

_STARTS = {
    "Prediction models": ("charms", "probast"),
    "Prediction models, with PROBAST+AI": ("charms", "probast_ai"),
    "Test accuracy": ("accuracy", "quadas2"),
    "Predictor findings": ("findings",),
}
_GROUPS = ("Prediction models", "Test accuracy", "The study as a whole")


def _group(kinds: tuple[EvaluationKind, ...]) -> str:
    return _GROUPS[2 if not kinds else 1 if EvaluationKind.ACCURACY in kinds else 0]


@for_leads
@require_http_methods(["GET", "HEAD", "POST"])
def choose(request: ReviewRequest, review: Review) -> HttpResponse:
    ticked, problem = list(instruments_of(review)), ""
    if request.method == "POST":
        ticked = " ".join(request.POST.getlist("forms")).split()
        try:
            choose_forms(review, ticked, by=request.user, seen=request.POST.getlist("seen") or None)
        except Refused as refusal:
            problem = str(refusal)
        else:
            messages.success(request, f"This review uses {titles_of(review.form_keys)}.")
            return redirect(review)
    assigned = dict(Assignment.objects.filter(study__review=review).values_list("key").annotate(Count("pk")))
    groups = {
        title: [(each, assigned.get(key, 0)) for key, each in INSTRUMENTS.items() if _group(each.form.kinds) == title]
        for title in _GROUPS
    }
    context = {"groups": groups, "ticked": ticked, "in_use": list(instruments_of(review)), "problem": problem}
    is_new = not (review.form_keys or assigned)
    starts = [(title, " ".join(keys), titles_of(keys)) for title, keys in _STARTS.items() if is_new]
    return render(request, "consensus/choose_forms.html", {"review": review, "starts": starts, **context})
