"""Freezing a review's data under a name."""

from django.db import transaction

from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.names import fold, tidy
from writeup import catalogue  # noqa: F401  # Its modules declare the sources.
from writeup.material import Material
from writeup.models import Snapshot


def take_snapshot(review: Review, name: str, *, by: User) -> Snapshot:
    """It is read before the transaction begins, so that people can go on saving meanwhile."""
    if not (name := tidy(name)):
        raise Refused("Give the snapshot a name, such as “Submitted to journal”.")
    content = Material(review).frozen()
    with transaction.atomic():
        lock(review)
        if fold(name) in map(fold, review.snapshots.values_list("name", flat=True)):
            raise Refused(f"There is already a snapshot called “{name}”. Choose another name.")
        record(review, by, f"took the snapshot “{name}”")
        return review.snapshots.create(name=name, taken_by=by, content=content)


def snapshot_called(review: Review, name: str) -> Snapshot:
    names = dict(review.snapshots.values_list("pk", "name"))
    if pk := next((pk for pk, each in names.items() if fold(each) == fold(name)), None):
        return review.snapshots.get(pk=pk)
    known = f"The snapshots are: {'; '.join(names.values())}." if names else "This review has none."
    raise Refused(f"There is no snapshot called “{name}”. {known}")
