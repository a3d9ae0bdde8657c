"""From the authors' reply to the place where their answer is entered."""

from urllib.parse import urlencode

from django.db import transaction

from consensus.correcting import reopen
from consensus.models import Assignment, Round, Sheet
from consensus.relevance import check_in_use
from consensus.scope import Scope
from consensus.values import STUDY, RowId
from consensus.versions import current_version
from consensus.views.controls import field_id
from correspondence.models import Mark, Outcome
from correspondence.recording import find_question, settle
from correspondence.threads import Subject, thread_of
from reviews.models import Member
from reviews.refusal import Refused

REASON = "The authors answered our question."


def _address(page: Sheet | Round, round_: Round, mark: Mark) -> str:
    """The page gives the items in `authors` the source "From the authors" as they are typed."""
    form = round_.form_version.form
    section = form.section_of[mark.item]
    items = section.items if section.repeats and not mark.slot else form.groups[mark.item]
    query = {"e": mark.evaluation_id or STUDY, "p": section.key, "authors": " ".join(each.key for each in items)}
    is_its_row = not section.repeats or (mark.slot and page == mark.sheet)
    anchor = field_id(RowId(section.key, mark.slot), mark.item) if is_its_row else f"section-{section.key}"
    return f"{page.get_absolute_url()}?{urlencode(query)}#{anchor}"


@transaction.atomic
def enter_answer(subject: Subject, *, by: Member, question: int | None) -> str:
    """Gives the address of this person's open sheet, of the reconciliation, or else of a new correction."""
    marks = find_question(thread_of(subject, by.user), question).marks
    mark = next((each for each in marks if each.sheet and each.sheet.author_id == by.user_id), marks[0])
    assignment = Assignment.objects.filter(study=mark.study_id, key=mark.form).first()
    if assignment is None:
        raise Refused("This question is about no item, so there is no answer to enter.")
    check_in_use(assignment)
    settle(subject, by=by.user, question=question, outcome=Outcome.ANSWERED)
    evaluation = mark.evaluation_id or STUDY
    for round_ in assignment.rounds.filter(state__in=Round.OPEN):
        if mark.item not in round_.scope[evaluation] or mark.item not in round_.form_version.form.in_use.items:
            continue
        if round_.state in Round.SETTLING:
            return _address(round_, round_, mark)
        sheet = round_.sheets.standing().filter(author=by.user).first()
        if sheet is None:
            raise Refused("Its reviewers are still answering this. They can enter it, or it can be corrected later.")
        return _address(sheet, round_, mark)
    if mark.item not in current_version(assignment.study.review, assignment.key).form.in_use.items:
        raise Refused(
            "A lead has retired this item from the form, so there is no answer to enter. "
            "You can still give the question its outcome."
        )
    sheet = reopen(assignment, by=by, items=Scope({evaluation: [mark.item]}), reason=REASON)
    return _address(sheet, sheet.round, mark)
