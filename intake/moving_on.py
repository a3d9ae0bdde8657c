"""Taking imported sheets on to reconciling. It finds its work in the database, so it is safe to run again."""

from contextlib import suppress
from itertools import groupby

from django.db import transaction

from consensus.locking import lock
from consensus.models import Round, Sheet
from consensus.submitting import proceed
from reviews.models import Review, User
from reviews.refusal import Refused


def move_imported_on(review: Review, *, by: User) -> None:
    """A transaction for each study, so that other people can save in between."""
    sheets = Sheet.objects.standing().filter(
        round__assignment__study__in=review.studies.included(),
        round__state=Round.State.ANSWERING,
        round__is_correction=False,
    )
    waiting = (
        Round.objects.filter(pk__in=sheets.filter(held__isnull=False).values("round"))
        .exclude(pk__in=sheets.filter(submitted_at=None).values("round"))
        .select_related("assignment__study__review")
        .prefetch_related("form_version")
        .order_by("assignment__study_id", "pk")
    )
    for study, rounds in groupby(list(waiting), key=lambda each: each.assignment.study):
        with suppress(Refused), transaction.atomic():  # The study may have been excluded since.
            for round_ in rounds:
                lock(study, round_)
                proceed(round_, by=by)
