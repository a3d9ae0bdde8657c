"""Fetching a review's assignments, rounds and sheets by id, for those who may see them."""

from django.shortcuts import get_object_or_404

from consensus.blinding import visible_sheets
from consensus.listing import evaluation_names
from consensus.models import Assignment, Round, Sheet
from consensus.relevance import check_in_use
from reviews.access import ReviewRequest
from reviews.models import Review
from reviews.posting import as_id
from studies.models import Study


def find_assignment(review: Review, pk: int) -> Assignment:
    found = get_object_or_404(Assignment.objects.select_related("study__review"), study__review=review, pk=pk)
    check_in_use(found)
    return found


def find_round(review: Review, pk: int) -> Round:
    rounds = Round.objects.select_related("assignment__study__review", "form_version")
    found = get_object_or_404(rounds, assignment__study__review=review, pk=pk)
    check_in_use(found.assignment)
    return found


def find_sheet(request: ReviewRequest, review: Review, pk: int) -> Sheet:
    sheets = visible_sheets(request.user).exclude(author=None)
    sheets = sheets.select_related("author", "round__assignment__study__review", "round__form_version")
    found = get_object_or_404(sheets, round__assignment__study__review=review, pk=pk)
    check_in_use(found.round.assignment)
    return found


def names_in(study: Study) -> dict[int, str]:
    """Of retired evaluations too, since their answers are kept."""
    return evaluation_names(list(study.evaluations.select_related("model")))


def chosen_evaluation(request: ReviewRequest) -> int | None:
    """The evaluation that the address asks for, if it names one."""
    return as_id(request.GET.get("e", ""))
