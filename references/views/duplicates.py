"""The queue of records that may be duplicates."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from references import merging
from references.differences import compare_entries
from references.models import Doubt, Record
from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review
from reviews.refusal import Refused


class _StepForm(forms.Form):
    at = forms.IntegerField(min_value=0, max_value=10**9, required=False)
    action = forms.CharField(max_length=10, required=False)
    record = forms.IntegerField(min_value=1, max_value=10**18, required=False)


def _step(data: Any) -> dict[str, Any]:
    form = _StepForm(data)
    form.is_valid()
    return {name: form.cleaned_data.get(name) or 0 for name in form.fields}


def _page(request: ReviewRequest, review: Review, at: int, **done: Any) -> HttpResponse:
    waiting = list(Doubt.objects.of(review).open().values_list("pk", flat=True))
    context = {"review": review, "left": len(waiting), **done}
    if waiting:
        at = waiting.index(done["back"]) if done.get("back") in waiting else at % len(waiting)
        doubt = Doubt.objects.select_related("first", "second").get(pk=waiting[at])
        pair = [Record.objects.select_related("search").get(pk=each.kept_id) for each in (doubt.first, doubt.second)]
        context |= {
            "doubt": doubt,
            "pair": pair,
            "lines": compare_entries(pair[0].completed, pair[1].completed),
            "at": at,
            "before": (at - 1) % len(waiting),
        }
    return render(request, "references/_doubt.html" if request.htmx else "references/duplicates.html", context)


@for_members
@require_safe
def queue(request: ReviewRequest, review: Review) -> HttpResponse:
    return _page(request, review, _step(request.GET)["at"])


@for_workers
@require_POST
def decide(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    doubt, step = get_object_or_404(Doubt.objects.of(review), pk=pk), _step(request.POST)
    if step["action"] != "undo" and not Doubt.objects.of(review).open().filter(pk=pk).exists():
        return _page(request, review, step["at"], is_stale=True)
    if step["action"] == "merge":
        _, merged = merging.merge(review, [doubt.first_id, doubt.second_id], by=request.user)
        return _page(request, review, step["at"], last=doubt, merged=merged)
    if step["action"] == "apart":
        merging.keep_apart(doubt, by=request.user)
        return _page(request, review, step["at"], last=doubt)
    if step["action"] != "undo":
        raise Refused("Choose whether these are one publication or two.")
    if step["record"]:
        merged = get_object_or_404(Record.objects.of(review), pk=step["record"])
        merging.separate(review, merged, by=request.user, ask_again=True)
    else:
        merging.keep_apart(doubt, by=request.user, undo=True)
    return _page(request, review, step["at"], back=doubt.pk)
