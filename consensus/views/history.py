"""Every change to an assignment's answers, and every decision, as far as the viewer may see them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from consensus.blinding import visible_answers
from consensus.definition import Form
from consensus.listing import Shown, row_label, shown
from consensus.models import Answer, Assignment, Decision, Sheet
from consensus.reconciling import comparison_of, ruling_of
from consensus.storage import VALUE_FIELDS, value_from
from consensus.topics import Action
from consensus.values import BLANK, REMOVED, STUDY, Cells, Value
from consensus.versions import current_version
from consensus.views.finding import find_assignment, names_in
from reviews.access import ReviewRequest, for_members
from reviews.models import Review, User

LINES_A_PAGE = 100
DID = {
    Action.FIRST: "chose the first answer",
    Action.SECOND: "chose the second answer",
    Action.BOTH: "kept both wordings",
    Action.OTHER: "gave another value",
    Action.KEEP: "kept the row",
    Action.DROP: "dropped the row",
    Action.PAIR: "paired the row",
    Action.REFER: "referred it",
    Action.UNDO: "undid the last step",
}
DID_IN_A_CORRECTION = DID | {Action.FIRST: "kept the agreed answer", Action.SECOND: "chose the correction"}


@dataclass(frozen=True)
class Line:
    at: datetime
    who: str
    did: str
    what: str
    where: list[str]
    before: list[list[Shown]]
    after: list[Shown]
    reason: str = ""


def _value(answer: Answer) -> Value:
    return value_from(*(getattr(answer, name) for name in VALUE_FIELDS))


def _changes(viewer: User, assignment: Assignment, form: Form, answers: list[Answer]) -> list[Line]:
    names = names_in(assignment.study)
    versions: dict[tuple[int, str, int], Value] = {}
    latest: dict[int, Cells] = {}
    around = visible_answers(viewer, Q(round__assignment=assignment)).filter(row__in={each.row_id for each in answers})
    for each in around.order_by("version"):
        versions[each.row_id, each.item, each.version] = latest.setdefault(each.row_id, {})[each.item] = _value(each)

    lines = []
    for answer in answers:
        row, sheet, value = answer.row, answer.row.sheet, _value(answer)
        section = form.section[row.section]
        where = [names[row.evaluation_id or STUDY], section.title, row_label(form, section, latest[row.pk])]
        who = str(answer.author)
        did = f"round {sheet.round.number}" + ("" if sheet.revealed_at else ", seen only by you")
        if answer.item == REMOVED:
            what = f"{'Removed' if value.given else 'Restored'} a {section.row_name}"
            lines.append(Line(answer.at, who, did, what, where, [], []))
        else:
            item = form.items[answer.item]
            before = Shown(item, versions.get((row.pk, item.key, answer.version - 1), BLANK))
            lines.append(Line(answer.at, who, did, item.title, where, [[before]], [Shown(item, value)]))
    return lines


def _decisions(assignment: Assignment, form: Form, decisions: Iterable[Decision]) -> list[Line]:
    names = names_in(assignment.study)
    topics = {round_.pk: comparison_of(round_).topics for round_ in {each.round for each in decisions}}
    lines = []
    for decision in decisions:
        ruling, topic = ruling_of(decision), topics[decision.round_id].get(decision.topic)
        evaluation, section_key, _, key = decision.topic.split(":")
        section, items = form.section[section_key], form.groups.get(key, ())
        where = [names[int(evaluation)], section.title, row_label(form, section, topic.context if topic else {})]
        is_correction = decision.round.is_correction
        sides = ([topic.first] if is_correction else [topic.first, topic.second]) if topic and items else []
        before = [_given(shown(items, side)) for side in sides]
        after = _given(shown(items, ruling.values)) if ruling.decides else []
        who = f"{decision.by}{', third reviewer' if decision.as_third else ''}"
        did = f"round {decision.round.number}: {(DID_IN_A_CORRECTION if is_correction else DID)[ruling.action]}"
        what = items[0].title if items else f"A {section.row_name} that one sheet lacks"
        lines.append(Line(decision.at, who, did, what, where, before, after, decision.reason))
    return lines


def _given(answers: list[Shown]) -> list[Shown]:
    return [each for each in answers if each.value != BLANK] or answers[:1]


@require_safe
@for_members
def history(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    assignment = find_assignment(review, pk)
    form, number = current_version(review, assignment.key).form, request.GET.get("page")
    context: dict[str, object] = {"assignment": assignment, "study": assignment.study, "form": form}
    if "decisions" in request.GET:
        decisions = Decision.objects.filter(round__assignment=assignment).select_related("by", "round").order_by("-pk")
        page = Paginator(decisions, LINES_A_PAGE).get_page(number)
        context |= {"page": page, "lines": _decisions(assignment, form, list(page)), "shows_decisions": True}
    else:
        # An agreed sheet only repeats what the other sheets and the decisions say, unless it was imported.
        sheets = Q(round__assignment=assignment) & (~Q(kind=Sheet.Kind.AGREED) | Q(round__first=None))
        answers = visible_answers(request.user, sheets).exclude(author=None).order_by("-pk")
        answers = answers.select_related("author", "row__sheet__round").defer("row__sheet__round__covers")
        changes = Paginator(answers, LINES_A_PAGE).get_page(number)
        context |= {"page": changes, "lines": _changes(request.user, assignment, form, list(changes))}
    return render(request, "consensus/history.html", context)
