"""Finding the form that an address names."""

from django.http import Http404
from django.urls import reverse

from consensus.instrument import INSTRUMENTS
from designer.drafting import Design, design_of
from reviews.models import Review


def find_design(review: Review, key: str) -> Design:
    if key not in INSTRUMENTS:
        raise Http404
    return design_of(review, key)


def form_url(review: Review, key: str, anchor: str = "") -> str:
    return reverse("designer:form", args=[review.slug, key]) + (f"#{anchor}" if anchor else "")
