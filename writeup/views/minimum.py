"""The page where a lead sets the evidence table's minimum number of studies."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from reviews.access import ReviewRequest, for_leads
from reviews.models import Review
from reviews.posting import posted
from writeup.evidence_minimum import EVIDENCE, MOST, minimum_of, set_minimum
from writeup.material import Material
from writeup.views.finding import find_export


class _MinimumForm(forms.Form):
    minimum = forms.IntegerField(
        label="Minimum number of studies",
        min_value=0,
        max_value=MOST,
        help_text="A construct is shown if this many studies found it significant, as prognostic or as an interaction "
        "with treatment. With 0, every construct that was examined is shown.",
    )


@for_leads
@require_http_methods(["GET", "HEAD", "POST"])
def minimum(request: ReviewRequest, review: Review, name: str) -> HttpResponse:
    if name != EVIDENCE:
        raise Http404
    export = find_export(Material(review), name)
    form = _MinimumForm(posted(request), initial={"minimum": minimum_of(review)})
    if not form.is_valid():
        return render(request, "writeup/minimum.html", {"review": review, "export": export, "form": form})
    set_minimum(review, form.cleaned_data["minimum"], by=request.user)
    messages.success(request, "The minimum is saved.")
    return redirect("writeup:table", review.slug, name)
