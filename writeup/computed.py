"""The values in the `data` export that Concord works out, and nobody enters."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from consensus.definition import Item, Kind
from consensus.values import BLANK, Part, Value, given, plain
from extraction.charms import CHARMS
from extraction.facts import Facts
from probast.definition import OVERALL, PROBAST, RATINGS
from probast.ratings import OVERRIDES, overall
from studies.kinds import EvaluationKind


class Computed(NamedTuple):
    section: str
    item: Item
    value: Callable[[Part], Value]


def _epp(part: Part) -> Value:
    facts = Facts(part)
    if epp := facts.epp:
        return given(f"{epp.value:f}")
    return facts.answers.get("epp_override", BLANK) if facts.outcome_type != "continuous" else BLANK


def _overall(override: Item, part: Part) -> Value:
    rating = overall(override, plain(part)).rating
    return given(rating) if rating else BLANK


_EPP = Item(
    "epp",
    "Events per candidate parameter: the override if there is one, otherwise computed",
    Kind.NUMBER,
    only=EvaluationKind.DEVELOPMENT,
)

COMPUTED = {
    CHARMS.key: [Computed("sample_size", _EPP, _epp)],
    PROBAST.key: [
        Computed(
            OVERALL.key,
            Item(item.key, f"{item.label}: the override if there is one, otherwise derived", Kind.CHOICE,
                 options=RATINGS),
            partial(_overall, item),
        )
        for item in OVERRIDES
    ],
}  # fmt: skip
