"""What Concord works out from a CHARMS sheet, and shows beside it."""

from collections.abc import Iterator

from consensus.instrument import Remark
from consensus.values import Part, RowId
from extraction.facts import Facts
from studies.kinds import EvaluationKind


def derive(part: Part, kind: EvaluationKind | None) -> Iterator[Remark]:
    facts = Facts(part)
    if kind is not EvaluationKind.DEVELOPMENT or (computed := facts.computed_epp) is None:
        return
    ending = "" if facts.epp == computed else " The answer here replaces it."
    yield Remark(RowId("sample_size"), "epp_override", f"Computed: {computed}.{ending}")
