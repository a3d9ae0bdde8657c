"""What a saved analysis of test accuracy asks for. It is stored as JSON, so field names are permanent."""

from decimal import Decimal

import msgspec
from msgspec import Struct


class Exclusion(Struct, frozen=True):
    """One table, or all the tables of one sample, left out by hand."""

    row: str  # See `rows.Entry.key` and `rows.Sample.key`.
    reason: str
    label: str  # As it was then, to name a row that has since gone.


class AccuracySpec(Struct, frozen=True):
    test: int  # The index test's id.
    cutoff: str = ""  # The one that is shown in detail. With none, that with the most studies.
    low_risk_only: bool = False
    moderators: tuple[str, ...] = ()  # See `moderators.Moderator.key`.
    least_to_pool: int = 3  # Studies at a cut-off.
    least_in_group: int = 5  # Studies in a subgroup.
    prevalences: tuple[Decimal, ...] = (Decimal(5), Decimal(10), Decimal(20))  # Per cent.
    exclusions: tuple[Exclusion, ...] = ()


def accuracy_spec(text: str) -> AccuracySpec:
    return msgspec.json.decode(text, type=AccuracySpec)
