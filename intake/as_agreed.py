"""A file's answers as agreed data: they fill what is empty, and are otherwise proposed as corrections."""

from collections.abc import Iterator, Sequence

from django.db import transaction
from django.db.models import Q

from consensus.correcting import reopen
from consensus.definition import Form
from consensus.importing import Delivery, agree_all
from consensus.layering import Layers, layer
from consensus.models import Assignment, FormVersion, Round, Sheet
from consensus.modes import Mode
from consensus.rounds import cancel
from consensus.scope import Scope
from consensus.storage import read, write
from consensus.submitting import submit
from consensus.values import Content
from exports.text import counted
from intake.answers import differences, scope_of, within
from intake.report import FormLine, Outcome
from reviews.models import Member
from reviews.refusal import Refused

Said = tuple[Outcome, str]


def store_agreed(
    version: FormVersion, deliveries: Sequence[Delivery], *, by: Member, reason: str
) -> list[list[FormLine]]:
    form = version.form
    agreed = layer(None, Q(round__assignment__study__review=by.review, kind=Sheet.Kind.AGREED), [form])
    said: list[list[Said]] = []
    filling: list[Delivery] = []
    disputed: list[tuple[list[Said], Assignment, Content]] = []
    for each in deliveries:
        said.append([])
        if each.assignment is None:
            filling.append(each)
            said[-1].append((Outcome.FILLED, ""))
            continue
        layers, rounds = agreed[each.assignment.pk], list(each.assignment.rounds.all())
        changed = differences(form, layers.content, within(each.content, layers.scope & each.scope))
        empty = _left_blank(form, each.assignment, layers, changed, rounds) | _unbegun(form, each, layers, rounds)
        if empty:
            number = max(round_.number for round_ in rounds) + 1
            filling.append(
                Delivery(each.study, each.outline, within(each.content, empty), empty, each.assignment, number)
            )
            said[-1].append((Outcome.FILLED, ""))
        if (scope_of(each.content) & each.scope) - layers.scope - empty:
            said[-1].append((Outcome.SKIPPED, "Its reviewers are at work on it. Import again once it is agreed."))
        if changed := within(changed, layers.scope - empty):
            disputed.append((said[-1], each.assignment, changed))
    agree_all(version, filling, by=by.user)
    for lines, assignment, changed in disputed:
        lines += _propose(form, assignment, changed, by, reason)
    return [[FormLine(form.title, *each) for each in lines or [(Outcome.UNCHANGED, "")]] for lines in said]


def _left_blank(form: Form, assignment: Assignment, layers: Layers, changed: Content, rounds: list[Round]) -> Scope:
    """What only earlier imports cover, and they did not answer. A blank that reviewers agreed on is not empty."""
    if not changed or assignment.mode != Mode.IMPORTED:
        return Scope()
    wanted, taken = scope_of(changed), scope_of(layers.content)
    for round_ in rounds:
        if round_.state in Round.OPEN or round_.first_id or round_.is_correction:
            taken |= round_.scope
    taken |= taken.tables(form) | (wanted & taken).with_dependants(form)
    return (wanted | wanted.tables(form)) & layers.scope - taken


def _unbegun(form: Form, delivery: Delivery, layers: Layers, rounds: list[Round]) -> Scope:
    """Takes over from a round in which nobody has answered anything. Only progress is looked at, never an answer."""
    for round_ in rounds:
        if round_.state == Round.State.ANSWERING and not round_.is_correction:
            free = round_.scope - layers.scope - round_.carried.tables(form)
            answered = scope_of(within(delivery.content, free))
            begun = round_.sheets.standing().exclude(saved_at=None, submitted_at=None)
            if answered and not round_.starts_again and not begun.exists():
                cancel(round_)
                return Scope({each: free[each] for each in delivery.scope if answered[each] or not layers.scope[each]})
    return Scope()


def _propose(form: Form, assignment: Assignment, changed: Content, by: Member, reason: str) -> Iterator[Said]:
    wanted = scope_of(changed)
    open_rounds = list(assignment.rounds.filter(state__in=Round.OPEN))
    for sheet in Sheet.objects.filter(round__in=open_rounds, kind=Sheet.Kind.PROPOSAL, author=by.user):
        if not differences(form, read(by.user, sheet), changed):
            yield Outcome.UNCHANGED, "Your correction already proposes this."
            return
    if any(each.is_correction or wanted & each.scope for each in open_rounds):
        yield Outcome.SKIPPED, "It differs from the agreed answers, which are open in another round. Finish that first."
        return
    try:
        proposal = reopen(assignment, by=by, items=wanted, reason=reason)
    except Refused as refusal:
        yield Outcome.SKIPPED, str(refusal)
        return
    write(proposal, changed, by=by.user)
    count = counted(sum(len(cells) for part in changed.values() for cells in part.values()), "answer")
    # With nobody to confirm it, submitting would replace the agreed answers unseen.
    if set(assignment.pair_ids) - {by.user_id} and _is_accepted(proposal, by):
        yield Outcome.PROPOSED, f"A change to {count} waits for a reviewer to confirm it."
    else:
        yield Outcome.PROPOSED, f"A change to {count} is drafted for you to check and submit."


def _is_accepted(proposal: Sheet, by: Member) -> bool:
    try:
        with transaction.atomic():
            submit(proposal, by=by.user)
    except Refused:
        return False
    return True
