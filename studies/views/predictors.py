from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review
from reviews.refusal import Refused
from studies import vocabulary
from studies.forms import CategoryForm, NamesForm


def _page(request: ReviewRequest, review: Review, form: NamesForm) -> HttpResponse:
    page = Paginator(review.predictors.all(), 200).get_page(request.GET.get("page"))
    context = {"review": review, "page": page, "categories": vocabulary.categories_of(review), "form": form}
    return render(request, "studies/predictors.html", context)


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
    messages.success(request, f"Added: {len(new)}. Already listed: {len(form.cleaned_data['names']) - len(new)}.")
    return redirect("studies:predictors", review.slug)


@for_workers
@require_POST
def categorise(request: ReviewRequest, review: Review) -> HttpResponse:
    form = CategoryForm(request.POST, review=review)
    if not form.is_valid():
        raise Refused(" ".join(str(error) for errors in form.errors.values() for error in errors))
    vocabulary.categorise(review, by=request.user, **form.cleaned_data)
    messages.success(request, "The category is saved.")
    return redirect(reverse("studies:predictors", args=[review.slug], query=request.GET))
