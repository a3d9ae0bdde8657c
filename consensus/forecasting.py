"""What a reassignment would do to each sheet, in plain words. Progress only: nothing here tells of an answer."""

from collections.abc import Iterator

from django.db import transaction

from consensus.assigning import reassign
from consensus.models import Assignment, Round, Sheet
from consensus.modes import Mode, Team
from consensus.progress import sheet_progress
from reviews.models import User


def forecast(assignment: Assignment, team: Team, *, by: User, start_again: bool) -> list[str]:
    """Make the change, look at the sheets and roll it back, so that the forecast cannot differ from the real thing."""
    sheets = Sheet.objects.filter(round__assignment=assignment, author__isnull=False).select_related("author", "round")
    with transaction.atomic():
        before = {sheet.pk: sheet for sheet in sheets.all()}
        reassign(Assignment.objects.get(pk=assignment.pk), team, by=by, reason="Forecast", start_again=start_again)
        after = list(sheets.order_by("pk"))
        rounds = list(assignment.rounds.all())
        transaction.set_rollback(True)

    lines = []
    for sheet in after:
        old = before.get(sheet.pk)
        if old is None:
            lines.append(_new(sheet))
        elif old.retired_at and not sheet.retired_at:
            lines.append(f"{sheet.author} gets their earlier sheet back, to look over and submit.")
        elif old.round.state in Round.OPEN and not old.retired_at:
            lines.append(f"The sheet of {old.author} ({sheet_progress(old).lower()}) {_fate(old, sheet)}")
    return [*lines, *_what_follows(team, rounds, after, start_again=start_again)]


def _new(sheet: Sheet) -> str:
    if sheet.kind == Sheet.Kind.CHECK:
        return f"{sheet.author} gets a copy of the submitted sheet, to check."
    if sheet.blind and not sheet.round.exposed:
        return f"{sheet.author} starts from an empty sheet."
    return f"{sheet.author} starts from an empty sheet, recorded as not blind: they could already read other answers."


def _fate(old: Sheet, sheet: Sheet) -> str:
    if sheet.retired_at:
        return f"goes out of use. It is kept, and only {sheet.author} can read it."
    if sheet.round.state == Round.State.CANCELLED:
        return "stays on record, but its round is closed with no result."
    if sheet.revealed_at and not old.revealed_at:
        if sheet.round.mode in (Mode.SINGLE, Mode.IMPORTED):
            return "becomes the agreed answers at once, for the whole team to read. That cannot be undone."
        return "is revealed to the team at once. That cannot be undone."
    return "is already revealed, and is still the one compared." if sheet.revealed_at else "stays in use, as it is."


def _what_follows(team: Team, rounds: list[Round], sheets: list[Sheet], *, start_again: bool) -> Iterator[str]:
    copied = {sheet.round_id for sheet in sheets if sheet.kind == Sheet.Kind.CHECK and not sheet.retired_at}
    answering = [each for each in rounds if each.state == Round.State.ANSWERING and not each.is_correction]
    if team.mode == Mode.CHECKED and any(each.pk not in copied for each in answering):
        yield f"{team.second} gets a copy to check once {team.first} has submitted."
    if any(each.state in Round.SETTLING for each in rounds):
        pair = f"{team.first} and {team.second}" if team.second else team.first
        yield f"The differences will be settled by {pair}. Decisions so far are kept."
    if start_again and any(each.state == Round.State.AGREED for each in rounds):
        yield "The tables keep the last agreed answers until the new round is agreed."
    elif not any(each.state in (Round.State.ANSWERING, *Round.SETTLING) for each in rounds):
        yield "Any later correction or new evaluation goes to these people. No agreed answer is lost."
