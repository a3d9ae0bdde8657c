"""Taking a snapshot, and seeing what has changed since."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from reviews.access import ReviewRequest, for_leads, for_members
from reviews.models import Review
from reviews.refusal import Refused
from writeup.changes import changes_between
from writeup.material import AGREED, SOURCES, Material
from writeup.snapshots import take_snapshot


class _NameForm(forms.Form):
    name = forms.CharField(max_length=100, required=False)


@for_leads
@require_POST
def take(request: ReviewRequest, review: Review) -> HttpResponse:
    form = _NameForm(request.POST)
    if not form.is_valid():
        raise Refused("A snapshot's name can have 100 characters.")
    snapshot = take_snapshot(review, form.cleaned_data["name"], by=request.user)
    messages.success(request, f"The snapshot “{snapshot}” is taken.")
    return redirect("writeup:tables", review.slug)


@for_members
@require_safe
def changes(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    then, now = Material(review, get_object_or_404(review.snapshots, pk=pk)), Material(review)
    others = [each for key, each in SOURCES.items() if each is not AGREED and key in then.stored]
    context = {
        "review": review,
        "snapshot": then.snapshot,
        "others": [each.title[0].lower() + each.title[1:] for each in others if then[each] != now[each]],
        "page": Paginator(list(changes_between(then[AGREED], now[AGREED])), 200).get_page(request.GET.get("page")),
    }
    return render(request, "writeup/changes.html", context)
