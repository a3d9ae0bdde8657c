"""How well the reviewers agreed."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from consensus.agreement_statistics import Agreement
from reviews.access import ReviewRequest, for_members
from reviews.models import Review
from screening.agreement import Comparison, agreement_of


def table_rows(compared: Comparison, names: dict[int, str]) -> list[tuple[str, Agreement]]:
    """For screening/_agreement.html. A lone pair is the whole."""
    pairs = [(" and ".join(sorted(names[each] for each in pair)), found) for pair, found in compared.pairs.items()]
    return [("Overall", compared.overall), *sorted(pairs, key=lambda row: row[0])] if len(pairs) > 1 else pairs


def names_in(review: Review) -> dict[int, str]:
    members = review.members.select_related("user").order_by("user__name", "pk")
    return {each.user_id: str(each.user) for each in members}


@for_members
@require_safe
def agreement(request: ReviewRequest, review: Review) -> HttpResponse:
    names = names_in(review)
    stages = [(each, table_rows(each, names)) for each in agreement_of(review)]
    return render(request, "screening/agreement.html", {"review": review, "stages": stages})
