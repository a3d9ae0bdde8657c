"""Who may see which votes. Every read of a vote, its reason or its note starts here."""

from django.db.models import Q, QuerySet

from reviews.models import User
from screening.models import Case, Seat, Step

_REVEALED = Q(case__is_revealed=True)


def visible_votes(viewer: User | None) -> QuerySet[Seat]:
    """A vote is its author's alone until all of the record's planned votes exist. None stands for "any member"."""
    return Seat.objects.filter(_REVEALED | Q(reviewer=viewer) if viewer else _REVEALED, voted_at__isnull=False)


def visible_steps(viewer: User | None) -> QuerySet[Step]:
    """A vote that did not count is never revealed."""
    shared = (_REVEALED & ~Q(kind=Step.Kind.SPARE)) | Q(kind__in=[Step.Kind.IMPORT, Step.Kind.OVERRULE])
    return Step.objects.filter(shared | Q(by=viewer) if viewer else shared)


def blind_votes(cases: QuerySet[Case]) -> QuerySet[Seat]:
    """The seats whose `blind_choice` everyone may read. One that was taken back after the reveal is among them."""
    return Seat.objects.filter(_REVEALED, case__in=cases).exclude(blind_choice="")
