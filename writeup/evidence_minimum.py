"""In how many studies a construct must be significant to enter the evidence table."""

from django.db import transaction

from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused
from writeup.material import Source
from writeup.models import Layout

EVIDENCE = "evidence"
USUAL, MOST = 1, 999


def minimum_of(review: Review) -> int:
    layout = Layout.objects.filter(review=review, table=EVIDENCE).first()
    return int(layout.choice["minimum"]) if layout else USUAL


MINIMUM = Source("evidence_minimum", "The evidence table's minimum number of studies", int, minimum_of)


@transaction.atomic
def set_minimum(review: Review, minimum: int, *, by: User) -> None:
    if not 0 <= minimum <= MOST:
        raise Refused(f"Give a number of studies from 0 to {MOST}.")
    lock(review)
    if (before := minimum_of(review)) != minimum:
        Layout.objects.update_or_create(review=review, table=EVIDENCE, defaults={"choice": {"minimum": minimum}})
        record(review, by, "changed the evidence table's minimum of studies", before=str(before), after=str(minimum))
