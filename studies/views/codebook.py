"""The constructs and categories, with their definitions."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review
from reviews.posting import posted
from reviews.refusal import Refused
from studies import sorting
from studies.forms import ConstructsCategoryForm, DefinitionForm
from studies.models import Category, Construct
from studies.views.predictors import cleaned
from studies.vocabulary import codebook_of


def _find(review: Review, kind: str, pk: int) -> Category | Construct:
    if kind == "category":
        return get_object_or_404(review.categories, pk=pk)
    if kind == "construct":
        return get_object_or_404(review.constructs, pk=pk)
    raise Http404


def _done(request: ReviewRequest, review: Review, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("studies:codebook", review.slug)


@for_members
@require_safe
def codebook(request: ReviewRequest, review: Review) -> HttpResponse:
    book = codebook_of(review)
    return render(request, "studies/codebook.html", {"review": review, "codebook": book, "outline": book.outline()})


@for_workers
@require_POST
def categorise(request: ReviewRequest, review: Review) -> HttpResponse:
    form = ConstructsCategoryForm(request.POST, review=review)
    sorting.categorise_constructs(review, by=request.user, **cleaned(form))
    return _done(request, review, "The category is saved.")


@for_workers
def define(request: ReviewRequest, review: Review, kind: str, pk: int) -> HttpResponse:
    grouping = _find(review, kind, pk)
    form = DefinitionForm(posted(request), subject=grouping)
    if form.is_valid():
        try:
            sorting.define(grouping, **form.changes(), by=request.user)
        except Refused as refusal:
            form.refuse(refusal)
        else:
            return _done(request, review, f"The {kind} is saved.")
    return render(request, "studies/define.html", {"review": review, "grouping": grouping, "kind": kind, "form": form})


@for_workers
@require_POST
def remove(request: ReviewRequest, review: Review, kind: str, pk: int) -> HttpResponse:
    sorting.remove(_find(review, kind, pk), by=request.user)
    return _done(request, review, f"The {kind} is removed. The history keeps its definition and what it held.")
