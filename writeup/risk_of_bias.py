"""The risk-of-bias tables, with a column for each evaluation."""

from collections.abc import Iterator
from itertools import groupby

from consensus.agreed_types import AgreedReview
from consensus.definition import Section
from exports.table import Cell, Heading, Row, Table
from probast.definition import PROBAST
from probast.ratings import OVERRIDES
from writeup.export import Export, Group
from writeup.material import AGREED
from writeup.naming import KEY
from writeup.rating_cells import OVERALL_LABELS, RatingCells, judgements_of, questions_of


def summary(data: AgreedReview) -> Table:
    return _Builder(data, is_detailed=False).table("risk-of-bias", "Risk of bias and applicability")


def detailed(data: AgreedReview) -> Table:
    return _Builder(data, is_detailed=True).table("risk-of-bias-detailed", "Risk of bias and applicability in detail")


class _Builder:
    def __init__(self, data: AgreedReview, *, is_detailed: bool) -> None:
        self.data = data
        self.is_detailed = is_detailed
        self.cells = RatingCells(data)
        self.columns = self.cells.evaluations

    def table(self, name: str, title: str) -> Table:
        head = list(self._head())
        rows = [row for domain in self.cells.domains for row in self._domain(domain)]
        for item in OVERRIDES:
            label = Cell(OVERALL_LABELS[item.key], strong=True)
            rows.append([label, *(self.cells.overall(column, item) for column in self.columns)])
        return Table(name, f"{title}: {self.data.title}", head, rows, KEY, self.cells.notes())

    def _head(self) -> Iterator[list[Cell]]:
        studies = (list(group) for _, group in groupby(self.columns, lambda column: column.study.id))
        yield [Cell("Study"), *(Cell(group[0].study.label, span=len(group)) for group in studies)]
        yield [Cell("Type of study"), *map(self.cells.kind, self.columns)]
        if any(column.is_ambiguous for column in self.columns):
            yield [Cell("Model"), *(Cell(column.model) for column in self.columns)]

    def _domain(self, domain: Section) -> Iterator[Row | Heading]:
        judgements = judgements_of(domain)
        has_parts = self.is_detailed and len(judgements) > 1
        yield Heading(domain.title)
        if has_parts:
            yield Heading("A. Risk of bias", minor=True)
        if self.is_detailed:
            for item in questions_of(domain):
                where = f"Question {item.number}"
                answers = (self.cells.answer(column, item, where, [item.key]) for column in self.columns)
                yield [f"{item.number}. {item.label}", *answers]
        for place, item in enumerate(judgements):
            if has_parts and place == 1:
                yield Heading("B. Applicability", minor=True)
            row = (self.cells.judgement(each, domain, item, shows_questions=self.is_detailed) for each in self.columns)
            yield [item.label, *row]


EXPORTS = [
    Export(
        name="risk-of-bias",
        title="Risk of bias and applicability",
        summary="PROBAST’s domain and overall ratings, with a column for each evaluation.",
        group=Group.BIAS,
        table=lambda material: summary(material[AGREED]),
        forms=[PROBAST.key],
    ),
    Export(
        name="risk-of-bias-detailed",
        title="Risk of bias in detail",
        summary="The same ratings, with the answer to every signalling question.",
        group=Group.BIAS,
        table=lambda material: detailed(material[AGREED]),
        forms=[PROBAST.key],
    ),
]
