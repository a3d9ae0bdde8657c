"""Choosing the forms that a review uses."""

from collections.abc import Collection, Iterable

from django.db import transaction

from consensus.assigning import move_on
from consensus.instrument import INSTRUMENTS
from consensus.locking import lock
from consensus.models import Assignment
from consensus.rounds import cover_outline
from consensus.versions import instruments_of
from reviews.history import record
from reviews.locking import lock as lock_review
from reviews.models import Review, User
from reviews.refusal import Refused


def titles_of(keys: Iterable[str]) -> str:
    return ", ".join(INSTRUMENTS[key].form.title for key in keys)


@transaction.atomic
def choose_forms(review: Review, keys: Collection[str], *, by: User, seen: Collection[str] | None = None) -> None:
    """Use these forms and no others. `seen` is those that were in use when the chooser last looked."""
    if unknown := sorted(set(keys) - INSTRUMENTS.keys()):
        raise Refused(f"There is no form called “{unknown[0]}”. The forms are: {', '.join(INSTRUMENTS)}.")
    if not keys:
        raise Refused("Choose at least one form.")
    lock_review(review)
    review.refresh_from_db(fields=["form_keys"])
    before, after = list(instruments_of(review)), [key for key in INSTRUMENTS if key in keys]
    if seen is not None and set(before) not in (set(seen), set(after)):
        raise Refused(f"Someone else has just chosen {titles_of(before)}. Save again to replace that with your choice.")
    if after == review.form_keys:
        return
    review.form_keys = after
    review.save(update_fields=["form_keys"])
    record(review, by, "chose the review's forms", before=titles_of(before) * (before != after), after=titles_of(after))
    # Outlines may have changed while a form was out of use.
    resumed = Assignment.objects.filter(study__in=review.studies.included(), key__in=set(after) - set(before))
    for assignment in resumed.select_related("study__review").order_by("study_id", "pk"):
        lock(assignment.study, assignment)
        cover_outline(assignment)
        move_on(assignment, by=by)
