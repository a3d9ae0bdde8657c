"""The pages of one reviewer's sheet: filling it in, looking over it, and submitting it."""

from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from consensus import submitting
from consensus.definition import Kind
from consensus.frame import Frame, asked
from consensus.hints import evidence_for
from consensus.listing import blocks, row_label
from consensus.models import Round, Sheet
from consensus.paging import Page, pages_of
from consensus.rounds import frame_of
from consensus.storage import Versions, read
from consensus.values import STUDY, Content, Source, State
from consensus.versions import form_of
from consensus.views.controls import Controls, field_id
from consensus.views.facts import facts_beside
from consensus.views.finding import chosen_evaluation, find_sheet, names_in
from consensus.views.rows import preset_item, suggested_names
from reviews.access import ReviewRequest, for_members, for_workers
from reviews.models import Review
from studies.kinds import EvaluationKind


def _navigation(sheet: Sheet, frame: Frame, content: Content) -> dict[str, Any]:
    names = names_in(sheet.round.assignment.study)
    parts = []
    for evaluation in frame.evaluations:
        pages = pages_of(frame, evaluation, content.get(evaluation, {}))
        done, total = sum(page.done for page in pages), sum(page.total for page in pages)
        parts.append({"id": evaluation, "name": names[evaluation], "pages": pages, "done": done, "total": total})
    return {"sheet": sheet, "study": sheet.round.assignment.study, "form": frame.form, "parts": parts, "names": names}


def _chosen_page(request: ReviewRequest, pages: list[Page]) -> Page:
    """The page that the address names, or else the first that needs work."""
    pages = [page for page in pages if page.evaluation == chosen_evaluation(request)] or pages
    named = [page for page in pages if request.GET.get("p") in [section.key for section in page.sections]]
    return (named or [page for page in pages if page.missing or page.problems] or pages)[0]


def _list_elsewhere(page: Page, pages: list[Page]) -> dict[str, Any] | None:
    """For a page that is about predictors, the other page on which they are listed."""
    for other in pages:
        if other.evaluation == page.evaluation and other is not page:
            for table in filter(preset_item, other.sections):
                if table.row_name in page.title.lower():
                    return {"page": other, "table": table}
    return None


@require_safe
@for_members
def sheet(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet = find_sheet(request, review, pk)
    if not (sheet.is_editable and sheet.author == request.user and request.member.can_work):
        return _closed_sheet(request, sheet)
    assignment, frame = sheet.round.assignment, frame_of(sheet.round)
    if (frame.form.kinds and len(frame.outline) == 1) or not frame.evaluations:
        messages.info(request, "There is nothing to answer until the study's outline has an evaluation.")
        return redirect(assignment.study)

    versions: Versions = {}
    content = read(request.user, sheet, versions=versions)
    context = _navigation(sheet, frame, content)
    pages = [page for part in context["parts"] for page in part["pages"]]
    page = _chosen_page(request, pages)
    evaluation, position = page.evaluation, pages.index(page)

    outline = {STUDY: None, evaluation: frame.outline[evaluation]}
    evidence = evidence_for(request.user, assignment, outline)
    hints = evidence.hints(frame.instrument, outline, evaluation) if evidence else []
    controls = Controls(frame, evaluation, content.get(evaluation, {}), versions, hints)
    items = [item for section in page.sections for item in section.items]
    context |= {
        "page": page,
        "page_name": context["names"][evaluation],
        "previous": pages[position - 1] if position else None,
        "next": pages[position + 1] if position + 1 < len(pages) else None,
        "sections": [(each, controls.entries(each), preset_item(each)) for each in page.sections],
        "fillers": frame.instrument.fillers.items(),
        "listed": _list_elsewhere(page, pages),
        "keys": " ".join(item.key for item in items),
        "takes_states": any(item.takes_states for item in items),
        "targets": [part for part in context["parts"] if evaluation and part["id"] not in (STUDY, evaluation)],
        "facts": facts_beside(evidence, frame.instrument, page.sections, evaluation) if evidence else None,
        "reports": assignment.study.reports.all(),
        "predictors": suggested_names(request.user, review) if any(i.kind is Kind.PREDICTOR for i in items) else [],
        "states": [state for state in State if state.label],
        "sources": list(Source),
    }
    return render(request, "consensus/sheet.html", context)


def _closed_sheet(request: ReviewRequest, sheet: Sheet) -> HttpResponse:
    """A sheet that can only be read. It shows evaluations that have left the outline too."""
    round_, study = sheet.round, sheet.round.assignment.study
    form, content, names = form_of(round_), read(request.user, sheet), names_in(study)
    kinds = {STUDY: None} | {pk: EvaluationKind(kind) for pk, kind in study.evaluations.values_list("pk", "kind")}
    tabs = {each: names[each] for each in kinds if each in content or round_.scope[each]}
    evaluation = next((each for each in tabs if each == chosen_evaluation(request)), next(iter(tabs), STUDY))
    answers = asked(form, kinds[evaluation], content.get(evaluation, {}), keep_blanks=True)
    keys = round_.scope[evaluation].union(*answers.values())
    others = round_.sheets.standing().filter(~Q(pk=sheet.pk), submitted_at=None)
    context = {
        "sheet": sheet,
        "study": study,
        "form": form,
        "tabs": tabs.items(),
        "evaluation": evaluation,
        "blocks": blocks(form, answers, keys),
        "is_mine": sheet.author == request.user,
        "is_waiting": sheet.submitted_at and not sheet.retired_at and round_.state == Round.State.ANSWERING,
        "waiting_for": [other.author for other in others.select_related("author")],
        "is_compared": sheet.revealed_at and round_.sheets.standing().count() > 1,
    }
    return render(request, "consensus/closed_sheet.html", context)


@for_workers
def submit(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet = find_sheet(request, review, pk)
    if request.method == "POST":
        submitting.submit(sheet, by=request.user)
        sheet.round.refresh_from_db()
        if sheet.round.state == Round.State.AGREED:
            messages.success(request, f"Submitted. {sheet.round.assignment} is now agreed.")
            return redirect(sheet.round.assignment.study)
        return redirect(sheet.round if sheet.round.state in Round.SETTLING else sheet)
    if not (sheet.is_editable and sheet.author == request.user):
        return redirect(sheet)

    frame, content = frame_of(sheet.round), read(request.user, sheet)
    context = _navigation(sheet, frame, content)
    pages = [page for part in context["parts"] for page in part["pages"]]
    context["flagged"] = [
        {
            "page": page,
            "where": context["names"][page.evaluation],
            "row": row_label(
                frame.form, frame.form.section[each.row.section], content.get(page.evaluation, {}).get(each.row, {})
            ),
            "item": frame.form.items[each.item],
            "message": each.message,
            "id": field_id(each.row, each.item),
            "is_outside": each.item not in frame.scope[page.evaluation],
        }
        for page in pages
        for each in page.problems
    ]
    context["unanswered"] = [
        {
            "page": page,
            "where": context["names"][page.evaluation],
            # An item that many rows lack is named once, with a link to the first of them.
            "items": {each.item.title: field_id(each.row, each.item.key) for each in page.missing}.items(),
        }
        for page in pages
        if page.missing or page.empty_tables
    ]
    context["missing_count"] = sum(len(page.missing) for page in pages)
    return render(request, "consensus/submit.html", context)


@require_POST
@for_workers
def withdraw(request: ReviewRequest, review: Review, pk: int) -> HttpResponse:
    sheet = find_sheet(request, review, pk)
    submitting.withdraw(sheet, by=request.user)
    return redirect(sheet)
