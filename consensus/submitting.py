"""Submitting and withdrawing a sheet, and the reveal that follows the last submission."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from consensus.blinding import visible_answers
from consensus.frame import Frame
from consensus.hints import hints_in_view
from consensus.locking import lock
from consensus.models import Round, Sheet
from consensus.modes import Mode
from consensus.reconciling import advance, advance_the_rest, put_forward
from consensus.rounds import agree, frame_of, hand_back, note
from consensus.saving import check_editable
from consensus.storage import read, write
from consensus.values import STUDY, Content, RowId, Settled, marked
from reviews.models import User
from reviews.refusal import Refused


def _count_problems(frame: Frame, content: Content) -> int:
    return sum(len(frame.problems(each, content.get(each, {}))) for each in frame.evaluations)


@transaction.atomic
def submit(sheet: Sheet, *, by: User) -> None:
    check_editable(sheet, by)
    round_ = sheet.round
    frame, content = frame_of(round_), read(by, sheet)
    if frame.form.kinds and set(frame.form.kinds).isdisjoint(frame.outline.values()):
        raise Refused(f"Outline the study first: it has no evaluation yet that {frame.form.title} asks about.")
    if count := _count_problems(frame, content):
        raise Refused(f"Not submitted: {count} flagged {'answer needs' if count == 1 else 'answers need'} attention.")
    if sheet.kind == Sheet.Kind.CHECK and round_.sheets.standing().filter(submitted_at=None).exclude(pk=sheet.pk):
        raise Refused(f"{round_.first} is changing their answers. You can submit once they have submitted again.")
    sheet.submitted_at, sheet.hints_seen = timezone.now(), hints_in_view(by, round_.assignment, frame.outline)
    sheet.save()
    note(round_.assignment, by, "proposed a correction to {}" if round_.is_correction else "submitted {}")
    proceed(round_, by=by)


@transaction.atomic
def withdraw(sheet: Sheet, *, by: User) -> None:
    lock(sheet.round.assignment.study, sheet.round, sheet)
    if sheet.author_id != by.pk or sheet.retired_at:
        raise Refused("Only its author can withdraw a sheet, and only while it is in use.")
    if sheet.revealed_at:
        raise Refused("This sheet has been revealed, so it can no longer be withdrawn.")
    if sheet.submitted_at:
        sheet.submitted_at = None
        sheet.save()
        note(sheet.round.assignment, by, "withdrew their sheet of {}")


def proceed(round_: Round, *, by: User) -> None:
    """Take an unrevealed round as far as its submitted sheets allow."""
    sheets = list(round_.sheets.standing())
    if round_.state != Round.State.ANSWERING or not sheets or not sheets[0].submitted_at:
        return
    if round_.mode == Mode.CHECKED and not round_.is_correction and not (sheets[1:] and sheets[1].submitted_at):
        _copy_to_checker(round_, sheets[0])
    elif len(sheets) == 1:
        _agree_alone(round_, sheets[0])
    elif sheets[1].submitted_at:
        round_.sheets.standing().update(revealed_at=timezone.now())
        if round_.is_correction:
            put_forward(round_, by=by)
        else:
            advance(round_)


def _copy_to_checker(round_: Round, original: Sheet) -> None:
    """The checker works on a copy. After a resubmission it is brought up to date, except where they changed it."""
    copy, _ = round_.sheets.get_or_create(kind=Sheet.Kind.CHECK, author=round_.second, retired_at=None)
    content = read(original.author, original)
    theirs = visible_answers(copy.author, Q(pk=copy.pk)).filter(author=copy.author)
    for evaluation, section, slot, key in theirs.values_list("row__evaluation", "row__section", "row__slot", "item"):
        content.get(evaluation or STUDY, {}).get(RowId(section, slot), {}).pop(key, None)
    write(copy, content, by=original.author)


def _agree_alone(round_: Round, sheet: Sheet) -> None:
    frame, content = frame_of(round_), read(sheet.author, sheet)
    if _count_problems(frame, content):  # It was submitted in another mode, and things have changed around it since.
        hand_back(sheet, "it no longer passes the checks")
        return
    round_.sheets.standing().update(revealed_at=timezone.now())
    how = Settled.IMPORTED if round_.mode == Mode.IMPORTED else Settled.ALONE
    agree(round_, frame, marked(content, how), by=sheet.author, hints_seen=sheet.hints_seen)
    advance_the_rest(round_.assignment)
