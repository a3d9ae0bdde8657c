"""The values in the `data` export that Concord works out, and nobody enters."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from consensus.definition import Form, Item, Kind
from consensus.values import BLANK, Part, Value, given, plain
from extraction.charms import CHARMS
from extraction.facts import Facts
from probast.appraisal import Appraisal
from probast.definition import OVERALL, RATINGS
from probast.tools import TOOLS, Aspect
from studies.kinds import EvaluationKind

Compute = Callable[[Part, EvaluationKind | None], Value]


class Computed(NamedTuple):
    section: str
    item: Item
    value: Compute


def _epp(part: Part, kind: EvaluationKind | None) -> Value:
    facts = Facts(part)
    if epp := facts.epp:
        return given(f"{epp.value:f}")
    return facts.answers.get("epp_override", BLANK) if facts.outcome_type != "continuous" else BLANK


def _overall(appraisal: Appraisal, aspect: Aspect, part: Part, kind: EvaluationKind | None) -> Value:
    found = appraisal.overall(aspect, kind, plain(part)) if kind else None
    return given(found.rating) if found and found.rating else BLANK


_EPP = Item(
    "epp",
    "Events per candidate parameter: the override if there is one, otherwise computed",
    Kind.NUMBER,
    only=EvaluationKind.DEVELOPMENT,
)


def computed(form: Form) -> list[Computed]:
    if form.key == CHARMS.key:
        return [Computed("sample_size", _EPP, _epp)]
    if form.key not in TOOLS:
        return []
    appraisal, found = Appraisal(form), []
    for aspect in appraisal.with_overall:
        override = appraisal.tool.form.items[aspect.overall_key]
        label = f"{override.label}: the override if there is one, otherwise derived"
        item = Item(override.key, label, Kind.CHOICE, options=RATINGS, only=override.only)
        found.append(Computed(OVERALL.key, item, partial(_overall, appraisal, aspect)))
    return found
