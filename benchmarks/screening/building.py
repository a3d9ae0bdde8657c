"""A large review, put straight into the database at each point of its screening."""

from datetime import timedelta

from django.utils import timezone

from benchmarks.duplicates.corpus import corpus
from references.models import Record, Search
from reviews.bulk import batches, insert_rows, update_rows
from reviews.models import Review, User
from screening.following import follow
from screening.models import Case, Plan, Seat
from screening.rules import Choice, Stage


def is_included(case: int) -> bool:
    return case % 20 == 0


def add_records(review: Review, lead: User, size: int) -> Plan:
    search = Search.objects.create(review=review, source="Fictional", state=Search.State.IMPORTED, added_by=lead)
    names = ["title", "abstract", "authors", "year", "journal"]
    rows = ((search.pk, at, *(getattr(each, name) for name in names)) for at, each in enumerate(corpus(size)[0], 1))
    insert_rows(Record, ["search", "position", *names], rows)
    follow(review, search.records.all())
    return Plan.stored(review, Stage.ABSTRACTS)


def vote_on(plan: Plan, person: User, cases: list[int]) -> None:
    """In their own seat or a free one, a second apart."""
    start = timezone.now() - timedelta(seconds=len(cases))
    times = {case: start + timedelta(seconds=at) for at, case in enumerate(cases)}
    for batch in batches(cases):
        rows = list(Seat.objects.filter(case__in=batch).values_list("case", "pk", "reviewer"))
        seats = {case: pk for wanted in (None, person.pk) for case, pk, reviewer in rows if reviewer == wanted}
        votes = [(person.pk, _choice(case), times[case], pk) for case, pk in seats.items()]
        update_rows(Seat, ["reviewer", "choice", "voted_at"], votes)


def settle(cases: list[int]) -> None:
    rows = ((True, Case.State.SETTLED.value, Case.How.AGREED.value, _choice(case), case) for case in cases)
    update_rows(Case, ["is_revealed", "state", "how", "outcome"], rows)


def _choice(case: int) -> str:
    return (Choice.INCLUDE if is_included(case) else Choice.EXCLUDE).value
