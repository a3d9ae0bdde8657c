"""The tables of predictor findings: constructs against studies, and every finding."""

from collections import defaultdict
from itertools import groupby

from consensus.agreed_types import AgreedReview, AgreedStudy
from exports.table import Cell, Heading, Note, Row, Table
from extraction.findings import FINDINGS, ROWS
from studies.codebook import Codebook
from studies.names import fold
from writeup.evidence import Evidence, Finding, evidence_of, findings_of
from writeup.evidence_minimum import EVIDENCE, MINIMUM
from writeup.export import Export, Group
from writeup.material import AGREED
from writeup.phrasing import studies
from writeup.predictors import CODEBOOK
from writeup.provenance import provenance
from writeup.wording import Marks, Words, joined, qualified

KEY = (
    "Significant in: the studies with a significant finding, of those that examined it. "
    "A > B: treatment A did better than treatment B where the predictor was present, or higher."
)
_DECISIVE = ("finding_direction", "finding_favoured", "finding_other", "finding_significant")


def _words(data: AgreedReview, study: AgreedStudy, marks: Marks) -> Words:
    part = study.forms[FINDINGS.key]
    return Words(study.label, part, part, data.forms[FINDINGS.key], marks)


def _cited(data: AgreedReview, evidence: Evidence, findings: list[Finding], marks: Marks) -> str:
    """Each study once. A construct's predictors can point opposite ways, so one of another name is named."""
    cited = []
    for _, group in groupby(findings, lambda each: each.study.id):
        its = list(group)
        words, details = _words(data, its[0].study, marks), []
        for each in its:
            name = each.predictor.name if fold(each.predictor.name) != fold(evidence.name) else ""
            pair = [each["favoured"], each["other"]]
            compared = " > ".join(one or "not stated" for one in pair) if any(pair) else ""
            said = joined([joined([name, compared], ": "), "unadjusted" if each["adjusted"] == "no" else ""])
            details.append(words.marked(said or " ", each.cells, *_DECISIVE).strip())
        cited.append(qualified(its[0].study.label, joined(dict.fromkeys(details), "; ")))
    return joined(cited, "; ")


def _row(data: AgreedReview, evidence: Evidence, marks: Marks) -> Row:
    directions, interactions = defaultdict(list), []
    for each in evidence.significant:
        if each["type"] == "interaction":
            interactions.append(each)
        else:
            said = _words(data, each.study, marks).words("finding_direction", each.cells)
            directions[said if each["direction"] else "Direction not known"].append(each)
    prognostic = [
        f"{way}: {_cited(data, evidence, directions[way], marks)}" for way in sorted(directions, reverse=True)
    ]
    supporting = {each.study.id for each in evidence.significant}
    rest = [each for each in evidence.findings if each.study.id not in supporting]
    unknown = {each.study.id for each in rest if each["significant"] != "no"}
    others = (qualified(each.study.label, "significance not known" * (each.study.id in unknown)) for each in rest)
    return [
        evidence.name,
        f"{evidence.supporting} of {evidence.examining}",
        "\n".join(prognostic),
        _cited(data, evidence, interactions, marks),
        joined(dict.fromkeys(others), "; "),
    ]


def evidence_table(data: AgreedReview, codebook: Codebook, minimum: int) -> Table:
    marks, everything = Marks(), evidence_of(data, codebook)
    shown = [each for each in everything if each.supporting >= minimum]
    rows: list[Row | Heading] = []
    for category, group in groupby(shown, lambda each: each.category):
        rows += [Heading(category or "Uncategorised")] if shown[0].category else []
        rows += [_row(data, each, marks) for each in group]
    notes = [Note("Where a study reported an association both adjusted and unadjusted, the adjusted result counts.")]
    if minimum:
        rule = (
            f"A construct is shown if it had a significant association, of either type, in at least {studies(minimum)}."
        )
        below = "; ".join(each.name for each in everything if each.supporting < minimum)
        notes.insert(0, Note(joined([rule, below and f"Examined, but not shown: {below}."], " ")))
    columns = (
        "Construct",
        "Significant in",
        "Prognostic",
        "Interaction with treatment",
        "No significant finding",
    )
    notes += [*marks.notes(), *provenance(data, [FINDINGS.key])]
    head = [[Cell(each) for each in columns]]
    return Table(EVIDENCE, f"Evidence for each construct: {data.title}", head, rows, KEY, notes, prose=True)


def findings_table(data: AgreedReview, codebook: Codebook) -> Table:
    marks, section = Marks(), data.forms[FINDINGS.key].section.get(ROWS.key)
    findings = findings_of(data, codebook)
    items = [item for item in (section.items if section else ()) if any(item.key in each.cells for each in findings)]
    rows: list[Row] = []
    for each in findings:
        words = _words(data, each.study, marks)
        rows.append([each.study.label, each.predictor.construct, *(words.answer(i.key, each.cells) for i in items)])
    head = [[Cell(title) for title in ("Study", "Construct", *(item.label for item in items))]]
    notes = [*marks.notes(), *provenance(data, [FINDINGS.key])]
    return Table("findings", f"Predictor findings: {data.title}", head, rows, notes=notes, prose=True)


EXPORTS = [
    Export(
        name=EVIDENCE,
        title="Evidence for each construct",
        summary="Constructs against the studies that found them prognostic, or to interact with treatment.",
        group=Group.PREDICTORS,
        table=lambda material: evidence_table(material[AGREED], material[CODEBOOK], material[MINIMUM]),
        forms=[FINDINGS.key],
        settings="writeup:minimum",
        is_sparse=True,
    ),
    Export(
        name="findings",
        title="Every predictor finding",
        summary="A row for each association that a study examined, significant or not.",
        group=Group.PREDICTORS,
        table=lambda material: findings_table(material[AGREED], material[CODEBOOK]),
        forms=[FINDINGS.key],
        is_sparse=True,
    ),
]
