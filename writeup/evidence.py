"""What the studies found about each construct, once synonyms are merged."""

from collections import defaultdict
from dataclasses import dataclass

from consensus.agreed_types import AgreedReview, AgreedStudy
from consensus.values import Cells, rows_of
from extraction.facts import text
from extraction.findings import FINDINGS, ROWS
from studies.codebook import Codebook, Entry
from studies.names import fold, in_order
from writeup.predictor_use import Lookup


@dataclass(frozen=True, eq=False)
class Finding:
    study: AgreedStudy
    predictor: Entry
    cells: Cells

    def __getitem__(self, name: str) -> str:
        return text(self.cells, f"finding_{name}")

    @property
    def question(self) -> tuple[object, ...]:
        """What was examined, with or without adjustment."""
        treatments = frozenset(fold(self[name]) for name in ("favoured", "other"))
        return self.study.id, self.predictor, self["type"], fold(self["outcome"]), treatments


@dataclass(frozen=True)
class Evidence:
    """Of a construct, or of a predictor outside any."""

    name: str
    category: str
    findings: list[Finding]

    @property
    def significant(self) -> list[Finding]:
        return [each for each in self.findings if each["significant"] == "yes"]

    @property
    def supporting(self) -> int:
        return len({each.study.id for each in self.significant})

    @property
    def examining(self) -> int:
        return len({each.study.id for each in self.findings})


def findings_of(data: AgreedReview, codebook: Codebook) -> list[Finding]:
    lookup = Lookup(codebook)
    return [
        Finding(study, lookup[name], cells)
        for study in data.studies
        if FINDINGS.key in study.forms
        for cells in rows_of(study.forms[FINDINGS.key].values, ROWS.key).values()
        if (name := text(cells, "finding_predictor"))
    ]


def evidence_of(data: AgreedReview, codebook: Codebook) -> list[Evidence]:
    """By category, the best supported first. An adjusted result takes the place of its unadjusted one."""
    findings = findings_of(data, codebook)
    adjusted = {each.question for each in findings if each["adjusted"] == "yes" and each["significant"]}
    groups = defaultdict(list)
    for each in findings:
        if each["adjusted"] == "yes" or each.question not in adjusted:
            entry = each.predictor
            groups[entry.construct or entry.name, entry.category, bool(entry.construct)].append(each)
    found = [Evidence(name, category, group) for (name, category, _), group in groups.items()]
    return sorted(found, key=lambda e: (not e.category, in_order(e.category), -e.supporting, in_order(e.name)))
