"""The parts of author contact that stand on the pages of the packages below this one."""

from collections import defaultdict
from typing import Any

from django import template
from django.urls import reverse

from consensus.models import Assignment, Sheet
from consensus.values import STUDY
from correspondence.marking import marks_on
from correspondence.threads import thread_of, wording_of
from reviews.models import Member
from screening.models import Case
from screening.rules import Choice
from studies.models import Study

register = template.Library()


@register.inclusion_tag("correspondence/_marks.html")
def ask_marks(member: Member, assignment: Assignment, sheet: Sheet | None = None) -> dict[str, Any]:
    if not member.can_work or assignment.study.excluded_at:
        return {}
    marks = defaultdict(list)
    for mark in marks_on(assignment, sheet):
        marks[f"{mark.evaluation_id or STUDY}:{mark.item}:{mark.slot}"].append(mark)
    view, pk = ("mark_on_sheet", sheet.pk) if sheet else ("mark_for_team", assignment.pk)
    return {
        "url": reverse(f"correspondence:{view}", args=[member.review.slug, pk]),
        "marks": {place: wording_of(each) for place, each in marks.items()},
        "is_blind": sheet is not None,
    }


@register.inclusion_tag("correspondence/_panel.html")
def study_contact(member: Member, study: Study) -> dict[str, Any]:
    return {"thread": thread_of(study, member.user)}


@register.inclusion_tag("correspondence/_panel.html", takes_context=True)
def case_contact(context: template.Context, member: Member, case: Case) -> dict[str, Any]:
    if case.report is None or not case.outcome:
        return {}
    thread = thread_of(case.report, member.user)
    if thread.marks or thread.entries:
        return {"thread": thread}
    if member.can_work and case.is_active and case.outcome in (Choice.AWAITING, Choice.ONGOING):
        url = reverse("correspondence:mark_report", args=[member.review.slug, case.pk])
        return {"mark_url": url, "csrf_token": context.get("csrf_token")}
    return {}
