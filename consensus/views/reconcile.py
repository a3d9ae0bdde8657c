"""The reconciliation page, and its fragments."""

from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from consensus.correcting import can_cancel
from consensus.forms.answers import TopicsForm, valid
from consensus.models import Round
from consensus.reconciling import comparison_of, revision_of, revision_seen, signers
from consensus.topics import Gap, Status, Topic
from consensus.values import BLANK, State
from consensus.views.cards import Card, Desk, is_difference
from consensus.views.finding import chosen_evaluation, find_round
from reviews.access import ReviewRequest, for_members
from reviews.models import Review, User
from reviews.posting import as_id

CARDS_A_PAGE = 30
GROUPS = (None, Gap.ROW, Gap.WORDING)


def is_compared(round_: Round) -> bool:
    return round_.sheets.standing().exclude(revealed_at=None).count() == 2


def desk_for(request: ReviewRequest, review: Review, pk: int) -> Desk:
    round_ = find_round(review, pk)
    if not is_compared(round_):
        raise Http404
    return Desk(round_, comparison_of(round_), request.member)


def is_one_sided(topic: Topic) -> bool:
    sides = [any(value.answered for value in side.values()) for side in (topic.first, topic.second)]
    return topic.gap is not Gap.ROW and sides[0] != sides[1]


def _revision(request: ReviewRequest, round_: Round) -> int:
    """A fragment renews one card, so it cannot vouch for what the partner did to the others."""
    opened = as_id((request.POST or request.GET).get("opened", ""))
    return revision_of(round_) if opened is None else revision_seen(round_, by=request.user, opened=opened)


def standing(request: ReviewRequest, desk: Desk, revision: int | None = None) -> dict[str, Any]:
    """For the bar that says how far the round has got, and what happens next."""
    round_, topics = desk.round, desk.comparison.topics.values()
    differences = [topic for topic in topics if is_difference(topic)]
    is_signing = round_.state == Round.State.SIGNING
    can_sign = signers(round_, needs_sign_off=request.member.review.needs_sign_off) if is_signing else []
    return {
        "desk": desk,
        "round": round_,
        "urls": {
            name: reverse(f"consensus:{name}", args=[request.member.review.slug, round_.pk])
            for name in ("card", "decide", "comment")
        },
        "study": round_.assignment.study,
        "total": len(differences),
        "settled": sum(not (topic.needs_pair or topic.needs_third) for topic in differences),
        "one_sided": sum(topic.status is Status.OPEN and is_one_sided(topic) for topic in differences),
        "step": round_.decisions.count(),
        "revision": _revision(request, round_) if revision is None else revision,
        "signers": User.objects.filter(pk__in=can_sign),
        "can_sign": request.user.pk in can_sign and request.member.can_work,
        "states": [state for state in State if state.label],
    }


def _group(card: Card) -> tuple[int, int]:
    """Real differences first, in the form's order; then lone rows and wordings, a section at a time."""
    kind = GROUPS.index(card.topic.gap) if card.topic.gap in GROUPS else 0
    return kind, card.desk.comparison.frame.form.sections.index(card.topic.section) if kind else 0


@require_safe
@for_members
def reconcile(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    round_ = find_round(review, pk)
    if not is_compared(round_):
        return redirect(round_.assignment if round_.state == Round.State.AGREED else round_.assignment.study)
    revision = revision_of(round_)  # First, so that it is never newer than the decisions that the page shows.
    desk = Desk(round_, comparison_of(round_), request.member)
    frame, evaluation = desk.comparison.frame, chosen_evaluation(request)
    topics = [topic for topic in desk.comparison.topics.values() if evaluation in (None, topic.evaluation)]
    differences = [topic for topic in topics if is_difference(topic)]
    only_referred = desk.is_third and round_.with_third and "all" not in request.GET
    cards = sorted(desk.cards(each for each in differences if each.is_with_third or not only_referred), key=_group)
    first_to_do = next((position for position, card in enumerate(cards) if card.needs_me), 0)
    page = Paginator(cards, CARDS_A_PAGE).get_page(request.GET.get("page", first_to_do // CARDS_A_PAGE + 1))
    same = [topic.evaluation for topic in topics if not is_difference(topic) and topic.result]
    context = standing(request, desk, revision) | {
        "page": page,
        "groups": [(GROUPS[kind], list(group)) for (kind, _), group in groupby(page, _group)],
        "evaluation": evaluation,
        "tabs": [(each, desk.names[each]) for each in frame.evaluations],
        "same": [(each, desk.names[each], len(list(group))) for each, group in groupby(same)],
        "only_referred": only_referred,
        "shows_protocol": any(section.shows_protocol for section in frame.form.sections),
        "reports": round_.assignment.study.reports.all(),
        "can_cancel": can_cancel(round_, request.member),
    }
    return render(request, "consensus/reconcile.html", context)


@require_safe
@for_members
def same(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    """One evaluation's answers on which the two sheets agree."""
    desk, evaluation = desk_for(request, review, pk), chosen_evaluation(request)
    cards = [
        Card(desk, [topic])
        for topic in desk.comparison.topics.values()
        if topic.evaluation == evaluation
        and not is_difference(topic)
        and any(value != BLANK for value in topic.result.values())
    ]
    return render(request, "consensus/_same.html", standing(request, desk) | {"cards": cards})


def card_of(desk: Desk, keys: dict[str, int]) -> Card:
    if not desk.comparison.topics.keys() >= keys.keys():
        raise Http404
    return Card(desk, [desk.comparison.topics[key] for key in keys])


@require_safe
@for_members
def card(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    """One card, with one of its forms open."""
    desk = desk_for(request, review, pk)
    found = card_of(desk, valid(TopicsForm(request.GET)).cleaned_data["topics"])
    context = {"card": found, "open": request.GET.get("open"), "reason": request.GET.get("reason", "")}
    return render(request, "consensus/_decided.html", standing(request, desk) | context)
