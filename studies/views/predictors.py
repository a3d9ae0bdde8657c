"""The vocabulary: finding, merging and sorting predictors."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review
from reviews.refusal import Refused
from studies import sorting, synonyms, vocabulary
from studies.codebook import Entry
from studies.forms import CategoryForm, ConstructForm, MergeForm, NamesForm, TickedForm
from studies.likeness import likely_synonyms

_SHOWN: dict[str, tuple[str, Callable[[Entry], bool]]] = {
    "": ("All", lambda entry: True),
    "no-category": ("No category", lambda entry: not entry.category),
    "no-construct": ("No construct", lambda entry: not entry.construct),
    "merged": ("With synonyms", lambda entry: bool(entry.synonyms)),
}


def cleaned(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Refused(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data


def _page(request: ReviewRequest, review: Review, form: NamesForm) -> HttpResponse:
    codebook, query = vocabulary.codebook_of(review), request.GET.get("q", "")[:200]
    found = [entry for entry in codebook.predictors if entry.matches(query)]
    shown = {key: list(filter(test, found)) for key, (_, test) in _SHOWN.items()}
    show = key if (key := request.GET.get("show", "")) in shown else ""
    context = {
        "review": review,
        "codebook": codebook,
        "page": Paginator(shown[show], 200).get_page(request.GET.get("page")),
        "pills": [(key, label, len(shown[key])) for key, (label, _) in _SHOWN.items()],
        "show": show,
        "q": query,
        "form": form,
    }
    return render(request, "studies/predictors.html", context)


def _done(request: ReviewRequest, review: Review, message: str) -> HttpResponse:
    """Back to the list that the person was working in."""
    messages.success(request, message)
    if request.GET.get("from") == "alike":
        return redirect("studies:alike_predictors", review.slug)
    return redirect(reverse("studies:predictors", args=[review.slug], query=request.GET))


@for_members
def predictors(request: ReviewRequest, review: Review) -> HttpResponse:
    return _page(request, review, NamesForm())


@for_workers
def add(request: ReviewRequest, review: Review) -> HttpResponse:
    if request.method != "POST":  # The pager of a refused form leads here.
        return _page(request, review, NamesForm())
    form = NamesForm(request.POST)
    if not form.is_valid():
        return _page(request, review, form)
    new = vocabulary.add_to_vocabulary(review, by=request.user, **form.cleaned_data)
    return _done(request, review, f"Added: {len(new)}. Already listed: {len(form.cleaned_data['names']) - len(new)}.")


@for_workers
@require_POST
def categorise(request: ReviewRequest, review: Review) -> HttpResponse:
    sorting.categorise(review, by=request.user, **cleaned(CategoryForm(request.POST, review=review)))
    return _done(request, review, "The category is saved.")


@for_workers
@require_POST
def put_in_construct(request: ReviewRequest, review: Review) -> HttpResponse:
    sorting.put_in_construct(review, by=request.user, **cleaned(ConstructForm(request.POST, review=review)))
    return _done(request, review, "The construct is saved.")


@for_workers
@require_POST
def merge(request: ReviewRequest, review: Review) -> HttpResponse:
    kept = synonyms.merge(review, by=request.user, **cleaned(MergeForm(request.POST, review=review)))
    message = f"Merged as “{kept}”. A model that has several of its names counts once. Undo this beside it in the list."
    return _done(request, review, message)


@for_workers
@require_POST
def unmerge(request: ReviewRequest, review: Review) -> HttpResponse:
    synonyms.unmerge(review, by=request.user, **cleaned(TickedForm(request.POST, review=review)))
    return _done(request, review, "The merge is undone.")


@for_members
@require_safe
def alike(request: ReviewRequest, review: Review) -> HttpResponse:
    pairs = likely_synonyms(vocabulary.codebook_of(review).predictors, synonyms.kept_apart(review))
    page = Paginator(pairs, 50).get_page(request.GET.get("page"))
    return render(request, "studies/alike_predictors.html", {"review": review, "page": page})


@for_workers
@require_POST
def keep_apart(request: ReviewRequest, review: Review) -> HttpResponse:
    synonyms.keep_apart(review, by=request.user, **cleaned(TickedForm(request.POST, review=review)))
    return _done(request, review, "Those two are no longer offered. You can still merge them in the list.")
