"""How soon an order finds the includes."""

from collections.abc import Sequence


def read_to_find(included: Sequence[bool], percent: int = 95) -> int:
    """How many of these records, in this order, are read by the time that share of the includes is found."""
    places = [0, *(place for place, is_included in enumerate(included, 1) if is_included)]
    return places[-(-percent * (len(places) - 1) // 100)]
