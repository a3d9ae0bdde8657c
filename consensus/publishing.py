"""Bringing a review's studies up to a new version of a form, and saying beforehand what that will do."""

import time
from dataclasses import dataclass, field

from django.db import transaction

from consensus.definition import Form
from consensus.models import Assignment, Round
from consensus.revising import questions
from consensus.rounds import cover_outline, plan_cover
from consensus.scope import Scope
from reviews.models import Review
from studies.models import Study

_PAUSE = 0.005  # SQLite keeps no queue: a waiting save gets in only if it finds the lock free when it next tries.


@dataclass
class Effects:
    """Each list names studies, with a few words on each."""

    reopened: list[tuple[Study, str]] = field(default_factory=list)
    widened: list[tuple[Study, str]] = field(default_factory=list)
    handed_back: list[tuple[Study, str]] = field(default_factory=list)
    reconciling: list[tuple[Study, str]] = field(default_factory=list)
    corrections: list[tuple[Study, str]] = field(default_factory=list)


def _titles(form: Form, scope: Scope) -> str:
    keys = {key for evaluation in scope for key in scope[evaluation]}
    return "; ".join(item.title for key, item in form.items.items() if key in keys)


def effects_of(review: Review, present: Form, form: Form) -> Effects:
    """What `follow_form` would do to the included studies if this form replaced the present one."""
    effects = Effects()
    if questions(present) == questions(form):
        return effects
    assignments = Assignment.objects.filter(study__in=review.studies.included(), key=form.key)
    for assignment in assignments.select_related("study").order_by("study__label", "pk"):
        cover, study = plan_cover(assignment, form), assignment.study
        if cover.new:
            is_open = cover.blind and cover.blind.state == Round.State.ANSWERING
            unstaffed = "" if assignment.first_id else "(needs reviewers) "
            (effects.widened if is_open else effects.reopened).append((study, unstaffed + _titles(form, cover.new)))
        effects.handed_back += [(study, str(sheet.author)) for sheet in cover.handed_back]
        for each in cover.rounds:
            is_draft = each.is_correction and each.state in Round.UNREVEALED
            if is_draft and (lost := each.scope.only(present.in_use.items.keys() - form.in_use.items.keys())):
                is_left = each.scope.only(set(form.in_use.items))
                effects.corrections.append((study, ("" if is_left else "(cancelled) ") + _titles(present, lost)))
        if any(each.state in Round.SETTLING for each in cover.rounds):
            effects.reconciling.append((study, _titles(form, cover.later)))
    return effects


def follow_form(review: Review, key: str) -> None:
    """A short transaction for each study, so that saves get in between. It is safe to run again."""
    # Unassigned studies too, since one may be being assigned under the old version. Excluded ones can come back.
    for pk in list(review.studies.order_by("pk").values_list("pk", flat=True)):
        with transaction.atomic():
            study = review.studies.select_for_update(no_key=True).filter(pk=pk).first()
            if study and (assignment := study.assignments.filter(key=key).first()):
                cover_outline(assignment)
        time.sleep(_PAUSE)
