"""What the reconciliation page posts."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from consensus import deciding, reconciling
from consensus.comparison import Comparison
from consensus.forms.answers import DecisionForm, ReasonForm, SignatureForm, TopicsForm, posted_cells, valid
from consensus.models import Round
from consensus.topics import Action, Gap, Status
from consensus.versions import form_of
from consensus.views.cards import Desk, is_difference
from consensus.views.finding import chosen_evaluation, find_round
from consensus.views.reconcile import card_of, desk_for, is_one_sided, standing
from reviews.access import ReviewRequest, for_leads, for_workers
from reviews.models import Review
from reviews.refusal import Refused


def _updated_card(request: ReviewRequest, round_: Round, comparison: Comparison, keys: dict[str, int]) -> HttpResponse:
    if not request.htmx:
        return redirect(round_)
    desk = Desk(round_, comparison, request.member)
    return render(request, "consensus/_decided.html", standing(request, desk) | {"card": card_of(desk, keys)})


@require_POST
@for_workers
def decide(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    round_, decision = find_round(review, pk), valid(DecisionForm(request.POST)).cleaned_data
    topics, form = decision["topics"], form_of(round_)
    if decision["action"] is Action.OTHER:
        leader, *other_items = {key.rpartition(":")[2] for key in topics}
        if other_items:
            raise Refused("Another value can be given for only one item at a time.")
        decision["values"] = posted_cells(form.groups.get(leader, ()), request.POST)
    before, after = deciding.decide(round_, by=request.user, **decision)

    def other_cards(comparison: Comparison) -> set[tuple[str, bool]]:
        rest = (topic for key, topic in comparison.topics.items() if key not in topics)
        return {(topic.key, bool(topic.problems)) for topic in rest if is_difference(topic)}

    is_same_page = round_.state in Round.SETTLING and other_cards(before) == other_cards(after)
    if request.htmx and not (is_same_page and after.topics.keys() >= topics.keys()):
        return HttpResponseClientRefresh()
    return _updated_card(request, round_, after, topics)


@require_POST
@for_workers
def comment(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    round_, form = find_round(review, pk), valid(TopicsForm(request.POST))
    topics, text = form.cleaned_data["topics"], form.cleaned_data["reason"]
    comparison = deciding.comment(round_, by=request.user, topics=list(topics), text=text)
    return _updated_card(request, round_, comparison, topics)


@require_POST
@for_workers
@transaction.atomic
def decide_many(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    """Settle a section's open wordings or lone rows, or take every answer that only one reviewer gave."""
    desk, evaluation = desk_for(request, review, pk), chosen_evaluation(request)
    chosen, section = request.POST.get("action", ""), request.POST.get("section")
    batches: dict[Action, dict[str, int]] = {}
    for key, topic in desk.comparison.topics.items():
        if topic.status is not Status.OPEN or evaluation not in (None, topic.evaluation):
            continue
        fitting = {Gap.WORDING: (Action.FIRST, Action.SECOND, Action.BOTH), Gap.ROW: (Action.KEEP, Action.DROP)}
        if chosen == "given" and is_one_sided(topic):
            action = Action.FIRST if any(value.answered for value in topic.first.values()) else Action.SECOND
        elif topic.section.key == section and chosen in fitting.get(topic.gap, ()):
            action = Action(chosen)
        else:
            continue
        batches.setdefault(action, {})[key] = topic.version
    if not batches:
        raise Refused("None of those is still open.")
    for action, topics in batches.items():
        # One batch can make a follow-up item in the next one moot.
        still_asked = reconciling.comparison_of(desk.round).topics
        topics = {key: version for key, version in topics.items() if key in still_asked}
        deciding.decide(desk.round, by=request.user, action=action, topics=topics)
    return redirect(desk.round.get_absolute_url() + ("" if evaluation is None else f"?e={evaluation}"))


@require_POST
@for_workers
def refer_the_rest(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    round_ = find_round(review, pk)
    deciding.refer_the_rest(round_, by=request.user, **valid(ReasonForm(request.POST)).cleaned_data)
    return redirect(round_)


def _after_signing(request: ReviewRequest, round_: Round) -> HttpResponse:
    if round_.state != Round.State.AGREED:
        return redirect(round_)
    messages.success(request, f"{round_.assignment} is agreed.")
    return redirect(round_.assignment.study)


@require_POST
@for_workers
def sign_off(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    round_ = find_round(review, pk)
    reconciling.sign_off(round_, by=request.user, revision=valid(SignatureForm(request.POST)).cleaned_data["revision"])
    return _after_signing(request, round_)


@require_POST
@for_leads
def waive(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    round_ = find_round(review, pk)
    reconciling.waive_sign_off(round_, by=request.user, **valid(SignatureForm(request.POST)).cleaned_data)
    return _after_signing(request, round_)
