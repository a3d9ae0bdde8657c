"""A deposit's protocol, team and history."""

from collections.abc import Iterator

from reviews.amendments import amendments_of
from reviews.history import events_of
from reviews.models import Review, Role
from screening.models import Criteria
from writeup.deposit.datapackage import Column, Described
from writeup.deposit.reading import TEAM, coded, column, flag, key, person, read, time

_EVENT = (
    time("at", "When"),
    person("person_id", "Who did it. Empty if Concord did", "actor"),
    column("text", "What they did"),
    column("before", "The earlier value"),
    column("after", "The new value"),
    column("reason", "The reason that they gave"),
)


def tables(review: Review) -> Iterator[Described]:
    yield read("history", "Who changed what, and when", events_of(review), *_EVENT)
    yield read("amendments", "Amendments to the protocol", amendments_of(review), *_EVENT)
    yield read(
        TEAM,
        "Everyone who is or was in the team",
        review.members.all(),
        key("person_id", "user"),
        column("name", "Their name, if they gave one", lookup="user__name"),
        coded("role", "Their last role", Role),
        time("retired_at", "When they left the team"),
        flag("is_fictional", "A practice partner that Concord plays", "user__is_fictional"),
    )
    yield _protocol(review)


def _protocol(review: Review) -> Described:
    criteria = Criteria.of(review)
    rows = [
        ("Title", review.title),
        ("Kind of models", review.get_purpose_display()),
        ("Scope", review.scope),
        ("Types of studies", review.study_types),
        *review.picots(),
        ("Inclusion criteria", criteria.inclusion),
        ("Keywords for inclusion", criteria.include_words),
        ("Keywords for exclusion", criteria.exclude_words),
        ("The partner signs off each reconciliation", "Yes" if review.needs_sign_off else "No"),
        ("Source of imported data", review.source),
        ("Screening began", review.protocol_fixed_at.date().isoformat() if review.protocol_fixed_at else ""),
    ]
    columns = [Column("element", "A part of the protocol"), Column("text", "What it says now")]
    return Described("protocol", "The protocol as it stands", columns, rows)
