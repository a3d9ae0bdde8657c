"""The risk-of-bias tables, with a column for each evaluation."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from itertools import groupby

from consensus.agreed_types import AgreedReview
from consensus.definition import Item, Section
from consensus.values import BLANK, Source, State, display
from exports.table import Cell, Heading, Note, Row, Table
from probast.definition import OVERALL, PROBAST
from probast.ratings import OVERRIDES, overall
from writeup.export import Export, Group
from writeup.material import AGREED
from writeup.naming import KEY, TYPES, Named, named_evaluations
from writeup.provenance import provenance

OVERALL_LABELS = {
    "overall_rob": "Overall assessment of risk of bias",
    "overall_app": "Overall concern for applicability",
}


class Caveat(Enum):
    """Something that a reader should know about a cell: its mark, and how its note starts."""

    OVERRIDE = "*", "Overrides the rating that follows from the domains."
    INFERRED = "†", "Inferred."
    HINT_CHANGED = "‡", "Rated on extracted facts that have since changed."
    REOPENED = "", "Under correction, so the last agreed rating is shown."
    DISPUTED = "", "Disputed: the reviewers have yet to settle whether this evaluation belongs, or what type it is."


def summary(data: AgreedReview) -> Table:
    return _Builder(data, is_detailed=False).table("risk-of-bias", "Risk of bias and applicability")


def detailed(data: AgreedReview) -> Table:
    return _Builder(data, is_detailed=True).table("risk-of-bias-detailed", "Risk of bias and applicability in detail")


def _is_judgement(item: Item) -> bool:
    return any(option.tone for option in item.options)


class _Builder:
    def __init__(self, data: AgreedReview, *, is_detailed: bool) -> None:
        self.data = data
        self.is_detailed = is_detailed
        self.columns = named_evaluations(data, PROBAST.key)
        self.domains = [section for section in data.forms[PROBAST.key].sections if section.key != OVERALL.key]
        # For each caveat, the columns that share a row and a reason.
        self.caveats: dict[Caveat, dict[tuple[str, str], list[str]]] = {each: defaultdict(list) for each in Caveat}

    def table(self, name: str, title: str) -> Table:
        head = list(self._head())
        rows = [row for domain in self.domains for row in self._domain(domain)]
        for item in OVERRIDES:
            label = Cell(OVERALL_LABELS[item.key], strong=True)
            rows.append([label, *(self._overall(column, item) for column in self.columns)])
        notes = [*self._notes(), *self._gaps(), *provenance(self.data, [PROBAST.key])]
        return Table(name, f"{title}: {self.data.title}", head, rows, KEY, notes)

    def _head(self) -> Iterator[list[Cell]]:
        studies = (list(group) for _, group in groupby(self.columns, lambda column: column.study.id))
        yield [Cell("Study"), *(Cell(group[0].study.label, span=len(group)) for group in studies)]
        yield [Cell("Type of study"), *map(self._type, self.columns)]
        if any(column.is_ambiguous for column in self.columns):
            yield [Cell("Model"), *(Cell(column.model) for column in self.columns)]

    def _type(self, column: Named) -> Cell:
        kind = TYPES[column.evaluation.kind]
        if not column.evaluation.disputed:
            return Cell(kind)
        self._note(Caveat.DISPUTED, column)
        return Cell(f"{kind} (disputed)")

    def _domain(self, domain: Section) -> Iterator[Row | Heading]:
        judgements = [item for item in domain.items if _is_judgement(item)]
        questions = [item for item in domain.items if item.number and item not in judgements]
        has_parts = self.is_detailed and len(judgements) > 1
        yield Heading(domain.title)
        if has_parts:
            yield Heading("A. Risk of bias", minor=True)
        if self.is_detailed:
            for item in questions:
                yield self._row(item, f"{item.number}. {item.label}", f"Question {item.number}", [item.key])
        for place, item in enumerate(judgements):
            if has_parts and place == 1:
                yield Heading("B. Applicability", minor=True)
            # Where the questions are not shown, the judgement that rests on them carries their changed hints.
            hinted = [item, *questions] if place == 0 and not self.is_detailed else [item]
            where = f"{domain.title}, {item.label.lower()}"
            yield self._row(item, item.label, where, [each.key for each in hinted])

    def _row(self, item: Item, label: str, where: str, hinted: list[str]) -> Row:
        return [label, *(self._answer(column, item, where, hinted) for column in self.columns)]

    def _answer(self, column: Named, item: Item, where: str, hinted: list[str]) -> Cell:
        if item.only not in (None, column.evaluation.kind):
            return Cell(State.NOT_APPLICABLE.label)
        value = column.cells.get(item.key, BLANK)
        marks = ""
        if value.answered and value.source is Source.INFERRED:
            marks += self._note(Caveat.INFERRED, column, where, value.note)
        if value.answered and column.part.hint_changed.intersection(hinted):
            marks += self._note(Caveat.HINT_CHANGED, column, where)
        option = item.option(value.text)
        text = self._flagged(display(item, value), column, where, [item.key])
        return Cell(text, option.tone if option else "", marks)

    def _overall(self, column: Named, item: Item) -> Cell:
        result = overall(item, column.cells)
        where = OVERALL_LABELS[item.key]
        marks = self._note(Caveat.OVERRIDE, column, where, result.reason) if result.override else ""
        text = self._flagged(result.rating.label if result.rating else "", column, where, [item.key, *item.rests_on])
        return Cell(text, result.rating or "", marks, strong=True)

    def _flagged(self, text: str, column: Named, where: str, keys: list[str]) -> str:
        """In words, since a value that may change must not pass unnoticed in CSV."""
        if column.part.reopened.isdisjoint(keys):
            return text
        self._note(Caveat.REOPENED, column, where)
        return f"{text} (under correction)".strip()

    def _note(self, caveat: Caveat, column: Named, where: str = "", reason: str = "") -> str:
        self.caveats[caveat][where, reason].append(column.name)
        return caveat.value[0]

    def _notes(self) -> Iterator[Note]:
        for caveat, places in self.caveats.items():
            mark, meaning = caveat.value
            for (where, reason), names in places.items():
                place = " in ".join(filter(None, [where, "; ".join(names)]))
                yield Note(f"{meaning} {place}{f': {reason}' if reason else '.'}", mark)

    def _gaps(self) -> Iterator[Note]:
        """Items that are not agreed yet are no gap: they are named among what is left out."""
        judgements = [item for domain in self.domains for item in domain.items if _is_judgement(item)]
        gaps = []
        for column in self.columns:
            agreed = [item for item in judgements if item.key not in column.part.waiting]
            if missing := sum(not column.cells.get(item.key, BLANK).answered for item in agreed):
                gaps.append(f"{column.name}, {missing} of {len(judgements)}")
        if gaps:
            yield Note(f"Domain judgements are missing, so their cells are empty: {'; '.join(gaps)}.")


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
