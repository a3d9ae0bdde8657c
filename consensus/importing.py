"""Data that was agreed elsewhere."""

from django.db import transaction

from consensus.hints import hints_in_view
from consensus.locking import lock
from consensus.models import Assignment
from consensus.modes import Mode
from consensus.rounds import agree, frame_of, note, open_round, outline_of
from consensus.scope import Scope
from consensus.values import Content, Settled, marked
from consensus.versions import current_version
from reviews.models import User
from reviews.refusal import Refused
from studies.models import Study


@transaction.atomic
def import_agreed(study: Study, key: str, content: Content, *, by: User) -> Assignment:
    """Store these answers as the study's agreed ones, labelled as imported. Whatever they lack stays unanswered."""
    lock(study)
    assignment, is_new = study.assignments.get_or_create(key=key, defaults={"mode": Mode.IMPORTED})
    if not is_new:
        raise Refused(f"{assignment} is already assigned, so nothing was imported into it.")
    outline = outline_of(study)
    round_ = open_round(assignment, Scope.everything(current_version(study.review, key).form, outline))
    seen = hints_in_view(None, assignment, outline)
    agree(round_, frame_of(round_), marked(content, Settled.IMPORTED), by=by, hints_seen=seen)
    note(assignment, by, "imported {}")
    return assignment
