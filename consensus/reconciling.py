"""Settling a revealed round: its comparison, whom it waits for, and the sign-off."""

from collections.abc import Iterator

import msgspec
from django.db import transaction
from django.db.models import Q

from consensus.comparison import Comparison, Veto, compare
from consensus.definition import Form
from consensus.equality import row_identity
from consensus.locking import lock, lock_as_lead
from consensus.models import Assignment, Decision, Round
from consensus.rounds import agree, frame_of, note
from consensus.storage import read_sheets
from consensus.topics import Action, Gap, Ruling, Status, Topic
from consensus.values import Cells
from reviews.models import User
from reviews.refusal import Refused


def ruling_of(decision: Decision) -> Ruling:
    return Ruling(
        id=decision.pk,
        action=Action(decision.action),
        version=decision.version,
        values=msgspec.convert(decision.values, Cells),
        by_id=decision.by_id,
        by_name=str(decision.by),
        as_third=decision.as_third,
        reason=decision.reason,
        partner_slot=decision.partner_slot,
    )


def comparison_of(round_: Round) -> Comparison:
    first, second = round_.sheets.standing()
    contents = read_sheets(None, Q(pk__in=[first.pk, second.pk]))
    frame = frame_of(round_)
    vetoes = set(_vetoes(round_, frame.form)) if round_.is_correction else set()
    return compare(frame, contents[first.pk], contents[second.pk], _rulings(round_), vetoes)


def _rulings(round_: Round) -> dict[str, Ruling]:
    latest = {decision.topic: decision for decision in round_.decisions.select_related("by").order_by("pk")}
    return {topic: ruling_of(decision) for topic, decision in latest.items()}


def _vetoes(round_: Round, form: Form) -> Iterator[Veto]:
    earlier = Decision.objects.filter(
        round__assignment=round_.assignment, round__state=Round.State.AGREED, round__number__lt=round_.number
    )
    latest = {(each.round_id, each.topic): each for each in earlier.filter(as_third=True).order_by("pk")}
    for decision in latest.values():
        evaluation, section, *_ = decision.topic.split(":")
        if decision.action == Action.DROP and section in form.section:  # A later version may have added its table.
            cells = msgspec.convert(decision.values, Cells)
            yield int(evaluation), section, row_identity(form, form.section[section], cells)


def decision_on(round_: Round, topic: Topic, action: Action, values: Cells, **fields: object) -> Decision:
    stored = msgspec.to_builtins(values)
    return Decision(round=round_, topic=topic.key, version=topic.version + 1, action=action, values=stored, **fields)


def put_forward(round_: Round, *, by: User) -> None:
    """Record a submitted correction as its proposer's decisions, for the partner to confirm."""
    decisions = []
    for topic in comparison_of(round_).topics.values():
        as_third = topic.protected and by.pk == round_.third_id
        if topic.status is Status.OPEN or (topic.status is Status.REFERRED and as_third):
            action = Action.SECOND if topic.gap is not Gap.ROW else Action.KEEP if topic.second else Action.DROP
            values = topic.second or topic.first
            decisions.append(decision_on(round_, topic, action, values, by=by, as_third=as_third, reason=round_.reason))
    Decision.objects.bulk_create(decisions)
    if not set(round_.pair_ids) - {by.pk}:  # There is no partner to confirm it.
        round_.signed_by = by
    advance(round_)


def _decided(comparison: Comparison) -> list[Ruling]:
    return [topic.ruling for topic in comparison.topics.values() if topic.ruling and topic.status is Status.DECIDED]


def advance(round_: Round, before: Comparison | None = None) -> Comparison:
    """Work out whom a revealed round now waits for, and agree it if that is nobody."""
    comparison = before.revised(_rulings(round_)) if before else comparison_of(round_)
    topics = comparison.topics.values()
    decided = _decided(comparison)
    if before and {each.id for each in decided} - {each.id for each in _decided(before)}:
        round_.signed_by, round_.waived = None, False  # A row that is kept after all brings its decisions back.
    round_.recorded_by_id = max(decided, key=lambda ruling: ruling.id).by_id if decided else None
    round_.with_pair = sum(topic.needs_pair for topic in topics)
    round_.with_third = sum(topic.needs_third for topic in topics)
    if round_.with_pair:
        round_.state = Round.State.RECONCILING
    elif decided and not round_.signed_by_id:
        round_.state = Round.State.SIGNING
    elif round_.with_third:
        round_.state = Round.State.REFERRED
    else:
        seen: dict[str, list[str]] = {}
        for sheet in round_.sheets.standing():
            seen |= {key: seen.get(key, []) + digests for key, digests in sheet.hints_seen.items()}
        agree(round_, comparison.frame, comparison.result, by=None, hints_seen=seen)
        note(
            round_.assignment, None, "marked {} as agreed" if round_.decisions.exists() else "found no difference in {}"
        )
        advance_the_rest(round_.assignment)
        return comparison
    round_.save()
    return comparison


def advance_the_rest(assignment: Assignment) -> None:
    """Checks span rounds, so newly agreed answers can raise or clear a problem in another round."""
    for round_ in assignment.rounds.filter(state__in=Round.SETTLING).order_by("number"):
        advance(round_)
        if round_.state == Round.State.AGREED:
            return  # That has advanced the rest.


def signers(round_: Round, *, needs_sign_off: bool) -> list[int]:
    """Who can close the pair's part: whoever did not record the last decision, unless one person will do."""
    partners = [pk for pk in round_.pair_ids if pk != round_.recorded_by_id]
    if partners and (needs_sign_off or round_.is_correction):
        return partners
    return round_.pair_ids or [pk for pk in [round_.recorded_by_id] if pk]


def revision_of(round_: Round) -> int:
    """Changes with every step that the pair takes, so that a signature is for what the signer saw."""
    return round_.decisions.filter(as_third=False).count()


def revision_seen(round_: Round, *, by: User, opened: int) -> int:
    """What a page that was opened at one revision has shown: since then, only its own reader's steps."""
    since = list(round_.decisions.filter(as_third=False).order_by("pk").values_list("by", flat=True)[opened:])
    return opened + len(since) if set(since) <= {by.pk} else opened


def _check_ready_to_sign(round_: Round, revision: int) -> None:
    if round_.signed_by and round_.state != Round.State.SIGNING:
        raise Refused(f"There is nothing to sign off: {round_.signed_by} has already done that.")
    if round_.state != Round.State.SIGNING:
        raise Refused("There is nothing to sign off just now.")
    if revision != revision_of(round_):
        raise Refused("A decision has changed since you opened this page. Look over it again before you sign off.")


@transaction.atomic
def sign_off(round_: Round, *, by: User, revision: int) -> None:
    lock(round_.assignment.study, round_)
    _check_ready_to_sign(round_, revision)
    if by.pk not in signers(round_, needs_sign_off=round_.assignment.study.review.needs_sign_off):
        raise Refused("The reviewer who did not record the last decision signs off.")
    round_.signed_by = by
    note(round_.assignment, by, "signed off {}")
    advance(round_)


@transaction.atomic
def waive_sign_off(round_: Round, *, by: User, revision: int, reason: str) -> None:
    """For a lead, when the partner cannot sign."""
    lock_as_lead(round_.assignment.study, by, round_)
    _check_ready_to_sign(round_, revision)
    if not reason:
        raise Refused("Give a reason for waiving the sign-off.")
    round_.signed_by, round_.waived = by, True
    note(round_.assignment, by, "waived the sign-off of {}", reason=reason)
    advance(round_)
