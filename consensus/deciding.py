"""Decisions on a revealed round's topics, by the pair and by the third reviewer."""

from collections.abc import Mapping

from django.db import transaction
from msgspec.structs import replace

from consensus.comparison import Comparison, unite
from consensus.locking import lock
from consensus.models import Comment, Decision, Round
from consensus.reconciling import advance, comparison_of, decision_on
from consensus.rounds import note
from consensus.topics import Action, Gap, Status, Topic
from consensus.values import BLANK, Cells, basis_for, plain
from reviews.models import User
from reviews.refusal import Refused

ROW_ACTIONS = (Action.KEEP, Action.DROP, Action.PAIR)
ITEM_ACTIONS = (Action.FIRST, Action.SECOND, Action.BOTH, Action.OTHER)


def is_in_pair(round_: Round, person: User) -> bool:
    """Imported data has no pair, so there the proposer of a correction stands in for one."""
    return person.pk in (round_.pair_ids or round_.sheets.standing().values_list("author", flat=True))


def _open(round_: Round, by: User) -> tuple[Comparison, bool]:
    lock(round_.assignment.study, round_)
    if round_.state not in Round.SETTLING:
        raise Refused("This is not being reconciled just now. To change an agreed answer, propose a correction.")
    as_third = by.pk == round_.third_id
    if not (as_third or is_in_pair(round_, by)):
        raise Refused("Only this study's two reviewers and its third reviewer can settle their differences.")
    return comparison_of(round_), as_third


@transaction.atomic
def decide(
    round_: Round,
    *,
    by: User,
    action: Action,
    topics: Mapping[str, int],
    values: Cells | None = None,
    partner_slot: str = "",
    reason: str = "",
) -> tuple[Comparison, Comparison]:
    """Take one step on each of these topics, given with the version last seen. Returns the before and the after."""
    lock(round_.assignment.study, round_)
    if round_.state == Round.State.AGREED:  # Perhaps by this very step, whose reply was lost.
        comparison = comparison_of(round_)
        steps = [(comparison.topics.get(key), version) for key, version in topics.items()]
        if steps and all(
            topic and _is_repeat(topic, version, (action, _values(comparison, topic, action, values or {}), ""), by)
            for topic, version in steps
        ):
            return comparison, comparison
    comparison, as_third = _open(round_, by)
    if as_third and action is Action.REFER:
        raise Refused("Only the pair refers to the third reviewer.")
    if as_third and action is Action.UNDO:
        action, reason = Action.REFER, "The third reviewer took their decision back."
    if not reason and (as_third or action is Action.REFER):
        raise Refused("Give the reason for your decision." if as_third else "Say why you are referring this.")

    partner_slot = partner_slot if action is Action.PAIR else ""
    decisions = []
    for key, version in topics.items():
        topic = comparison.topics.get(key)
        if topic is None:
            raise Refused("That difference no longer exists. Reload the page.")
        chosen = _values(comparison, topic, action, values or {})
        if _is_repeat(topic, version, (action, chosen, partner_slot), by):
            continue
        if (ruling := topic.ruling) and version != ruling.version:
            raise Refused(f"{ruling.by_name} has just changed this decision. Reload the page to see it.")
        _check_allowed(topic, action, as_third=as_third)
        if action is Action.PAIR:
            _check_partner(comparison, topic, partner_slot, as_third=as_third, is_only=len(topics) == 1)
        details = {"by": by, "as_third": as_third, "reason": reason, "partner_slot": partner_slot}
        decisions.append(decision_on(round_, topic, action, chosen, **details))

    Decision.objects.bulk_create(decisions)
    if decisions and not as_third:
        round_.signed_by, round_.waived = None, False
    count = f"{len(decisions)} item{'s' * (len(decisions) > 1)}"
    if decisions and action is Action.REFER and not as_third:
        note(round_.assignment, by, f"referred {count} of {{}} to the third reviewer")
    if decisions and action is not Action.REFER and as_third:
        note(round_.assignment, by, f"decided {count} of {{}}, as third reviewer")
    return comparison, advance(round_, comparison)


def _is_repeat(topic: Topic, version: int, step: tuple[Action, Cells, str], by: User) -> bool:
    """Whether this person has just taken this very step: a double click, or another try after a lost reply."""
    ruling = topic.ruling
    if ruling is None or version == ruling.version:
        return False
    return (ruling.action, ruling.values, ruling.partner_slot) == step and ruling.by_id == by.pk


def _check_allowed(topic: Topic, action: Action, *, as_third: bool) -> None:
    if as_third:
        if not topic.is_with_third or (topic.status is Status.SAME and not topic.problems):
            raise Refused("This has not been referred to you.")
    elif topic.status is Status.RULED or (topic.protected and action not in (Action.REFER, Action.UNDO)):
        raise Refused("A third reviewer decided this, so only a third reviewer can change it.")
    elif topic.status is Status.REFERRED and action is not Action.UNDO:
        raise Refused("This is with the third reviewer. Take the referral back to settle it yourselves.")
    if action in (ITEM_ACTIONS if topic.gap is Gap.ROW else ROW_ACTIONS) or (
        action is Action.BOTH and topic.gap is not Gap.WORDING
    ):
        raise Refused("That decision does not fit this difference.")


def _check_partner(comparison: Comparison, topic: Topic, slot: str, *, as_third: bool, is_only: bool) -> None:
    fits = is_only and any(each.row.slot == slot for each in partners_for(comparison, topic, as_third=as_third))
    if not fits:
        raise Refused("Choose one of the other reviewer's rows that is not settled yet.")


def partners_for(comparison: Comparison, topic: Topic, *, as_third: bool) -> list[Topic]:
    """The other sheet's unsettled rows, with which a lone row can be paired."""
    if topic.first and topic.second:  # It is paired already.
        return []
    return [
        other
        for other in comparison.topics.values()
        if other.gap is Gap.ROW
        and (other.evaluation, other.section.key) == (topic.evaluation, topic.section.key)
        and bool(other.first) != bool(topic.first)
        and other.status is (Status.REFERRED if as_third else Status.OPEN)
    ]


def _values(comparison: Comparison, topic: Topic, action: Action, typed: Cells) -> Cells:
    if action is Action.DROP:
        return topic.context  # Kept, so that a row which the third reviewer dropped is known if it is proposed again.
    if action not in ITEM_ACTIONS:
        return {}
    around = plain(comparison.frame.whole(topic.evaluation, comparison.result[topic.evaluation]))
    chosen = {}
    for item in topic.items:
        first, second = topic.first[item.key], topic.second[item.key]
        options = {Action.FIRST: first, Action.SECOND: second, Action.OTHER: typed.get(item.key, BLANK)}
        value = options[action] if action in options else unite(item, first, second)
        chosen[item.key] = replace(value, basis=basis_for(item, around) if value.answered else "", settled=None)
    return chosen


@transaction.atomic
def refer_the_rest(round_: Round, *, by: User, reason: str) -> None:
    comparison, _ = _open(round_, by)
    remaining = {key: topic.version for key, topic in comparison.topics.items() if topic.needs_pair}
    if not remaining:
        raise Refused("There is nothing left to refer.")
    decide(round_, by=by, action=Action.REFER, topics=remaining, reason=reason)


@transaction.atomic
def comment(round_: Round, *, by: User, topics: list[str], text: str) -> Comparison:
    comparison, _ = _open(round_, by)
    if not text or not comparison.topics.keys() >= set(topics):
        raise Refused("Write a comment first." if not text else "That difference no longer exists. Reload the page.")
    earlier = Comment.objects.filter(round=round_, topic__in=topics).order_by("pk")
    last = {each.topic: (each.by_id, each.text) for each in earlier}
    unsaid = [topic for topic in topics if last.get(topic) != (by.pk, text)]  # A repeated request says nothing new.
    Comment.objects.bulk_create(Comment(round=round_, topic=topic, by=by, text=text) for topic in unsaid)
    return comparison
