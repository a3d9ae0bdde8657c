"""Taking imported sheets on to reconciling. It finds its work in the database, so it is safe to run again."""

import time
from contextlib import suppress
from itertools import groupby

from django.db import connection, transaction

from consensus.locking import lock
from consensus.models import Round, Sheet
from consensus.submitting import proceed
from reviews.models import Review, User
from reviews.refusal import Refused

# SQLite keeps no queue: a waiting writer only tries again, at least every 100 ms, so it needs a gap that long.
_WORK_SECONDS, _GAP_SECONDS = 1.0, 0.1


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
    since = time.monotonic()
    for study, rounds in groupby(list(waiting), key=lambda each: each.assignment.study):
        if connection.vendor == "sqlite" and time.monotonic() - since > _WORK_SECONDS:
            time.sleep(_GAP_SECONDS)
            since = time.monotonic()
        with suppress(Refused), transaction.atomic():  # The study may have been excluded since.
            for round_ in rounds:
                lock(study, round_)
                proceed(round_, by=by)
