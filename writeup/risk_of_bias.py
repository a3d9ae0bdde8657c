"""The risk-of-bias tables, with a column for each evaluation."""

from collections.abc import Iterator
from itertools import groupby

from consensus.agreed_types import AgreedReview
from consensus.definition import Section
from exports.table import Cell, Heading, Row, Table
from probast.signals import cited
from probast.tools import APPLICABILITY, USUAL, Tool
from writeup.export import Export, Group
from writeup.material import AGREED
from writeup.rating_cells import RatingCells
from writeup.rating_exports import for_each_tool, name_for


def summary(data: AgreedReview, tool: Tool = USUAL) -> Table:
    return _Builder(data, tool, is_detailed=False).table("risk-of-bias", tool.subject.capitalize())


def detailed(data: AgreedReview, tool: Tool = USUAL) -> Table:
    return _Builder(data, tool, is_detailed=True).table(
        "risk-of-bias-detailed", f"{tool.subject.capitalize()} in detail"
    )


class _Builder:
    def __init__(self, data: AgreedReview, tool: Tool, *, is_detailed: bool) -> None:
        self.data, self.tool = data, tool
        self.is_detailed = is_detailed
        self.cells = RatingCells(data, tool)
        self.appraisal = self.cells.appraisal
        self.columns = self.cells.evaluations

    def table(self, name: str, title: str) -> Table:
        head = list(self._head())
        rows = [row for domain in self.appraisal.domains for row in self._domain(domain)]
        for aspect in self.appraisal.with_overall:
            label = Cell(aspect.overall_label, strong=True)
            rows.append([label, *(self.cells.overall(column, aspect) for column in self.columns)])
        name = name_for(self.tool, name)
        return Table(name, f"{title}: {self.data.title}", head, rows, self.cells.key, self.cells.notes())

    def _head(self) -> Iterator[list[Cell]]:
        studies = (list(group) for _, group in groupby(self.columns, lambda column: column.study.id))
        yield [Cell("Study"), *(Cell(group[0].study.label, span=len(group)) for group in studies)]
        yield [Cell("Index test" if self.cells.is_of_tests else "Type of study"), *map(self.cells.kind, self.columns)]
        if self.cells.has_models:
            yield [Cell("Model"), *(Cell(column.model) for column in self.columns)]

    def _domain(self, domain: Section) -> Iterator[Row | Heading]:
        judgements = self.appraisal.judgements[domain.key]
        concerns = [item for item in judgements if item in self.appraisal.rated[APPLICABILITY]]
        has_parts = self.is_detailed and 0 < len(concerns) < len(judgements)
        if judgements or self.is_detailed:
            yield Heading(domain.title)
        if has_parts:
            yield Heading("A. Quality and risk of bias" if self.tool.quality else "A. Risk of bias", minor=True)
        if self.is_detailed:
            for item in self.appraisal.questions[domain.key]:
                label = f"{item.number}. {item.label}" if item.number else item.label
                where = f"Question {cited(item, domain)}"
                if self.tool.quality:  # Its two parts use the same numbers.
                    where += f" of {domain.title}"
                yield [label, *(self.cells.answer(column, item, where, [item.key]) for column in self.columns)]
        for item in sorted(judgements, key=concerns.__contains__):
            if has_parts and item is concerns[0]:
                yield Heading("B. Applicability", minor=True)
            row = (self.cells.judgement(each, domain, item, shows_questions=self.is_detailed) for each in self.columns)
            yield [item.label, *row]


def _exports(tool: Tool) -> Iterator[Export]:
    ratings = "domain and overall ratings" if tool.has_overall else "domain ratings"
    yield Export(
        name="risk-of-bias",
        title=tool.subject.capitalize(),
        summary=f"{tool.form.title}’s {ratings}, with a column for each evaluation.",
        group=Group.BIAS,
        table=lambda material: summary(material[AGREED], tool),
    )
    yield Export(
        name="risk-of-bias-detailed",
        title="Risk of bias in detail",
        summary="The same ratings, with the answer to every signalling question.",
        group=Group.BIAS,
        table=lambda material: detailed(material[AGREED], tool),
    )


EXPORTS = for_each_tool(_exports)
