"""The risk-of-bias tables with a row for each evaluation, which suit a large review."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from consensus.agreed_types import AgreedReview
from consensus.definition import Item, Section
from consensus.values import BLANK
from exports.table import Cell, Note, Row, Table
from probast.definition import PROBAST, Rating, rationale_of
from probast.ratings import OVERRIDES, overall, rating_of
from writeup.export import CSV, DOCX, HTML, XLSX, Export, Group
from writeup.material import AGREED
from writeup.naming import KEY, Named, named_evaluations
from writeup.provenance import provenance
from writeup.rating_cells import UNDER_CORRECTION, RatingCells, domains_of, judgements_of, place_of

BIAS, APPLICABILITY = ASPECTS = "Risk of bias", "Applicability"
SYMBOLS = {Rating.LOW: "+", Rating.HIGH: "−", Rating.UNCLEAR: "?"}
_SYMBOL_KEY = "+ low, − high, ? unclear risk of bias or concern about applicability."


class Judgement(NamedTuple):
    aspect: str
    item: Item
    domain: Section | None = None  # An overall rating has none.

    @property
    def name(self) -> str:
        return self.domain.title.split(": ", 1)[-1] if self.domain else "Overall"

    def rating(self, named: Named) -> Rating | None:
        return rating_of(self.item.key, named.cells) if self.domain else overall(self.item, named.cells).rating

    def cell(self, cells: RatingCells, named: Named) -> Cell:
        return cells.judgement(named, self.domain, self.item) if self.domain else cells.overall(named, self.item)


def judgements(data: AgreedReview) -> list[Judgement]:
    """Risk of bias by domain and overall, and then applicability."""
    found = []
    for place, (aspect, override) in enumerate(zip(ASPECTS, OVERRIDES, strict=True)):
        for domain in domains_of(data):
            found += [Judgement(aspect, item, domain) for item in judgements_of(domain)[place : place + 1]]
        found.append(Judgement(aspect, override))
    return found


def in_words(data: AgreedReview, name: str = "risk-of-bias-rows") -> Table:
    return _table(data, name, "Risk of bias and applicability of each evaluation", Judgement.cell)


def in_symbols(data: AgreedReview) -> Table:
    return _table(
        data, "risk-of-bias-symbols", "Risk of bias and applicability in symbols", _symbol, key=f"{_SYMBOL_KEY} {KEY}"
    )


def with_rationales(data: AgreedReview) -> Table:
    return _table(data, "risk-of-bias-rationales", "Reasons for the PROBAST ratings", _reasoned, prose=True)


def _symbol(judgement: Judgement, cells: RatingCells, named: Named) -> Cell:
    cell = judgement.cell(cells, named)
    if not (rating := judgement.rating(named)):
        return cell
    _, flag, _ = str(cell.value).partition(UNDER_CORRECTION)
    return cell._replace(value=SYMBOLS[rating] + flag)


def _reasoned(judgement: Judgement, cells: RatingCells, named: Named) -> Cell:
    cell = judgement.cell(cells, named)
    if judgement.domain:
        key = rationale_of(judgement.item.key)
        reason = named.cells.get(key, BLANK).text
        if reason and judgement.item.key not in named.part.reopened:
            reason = cells.flagged(reason, named, place_of(judgement.domain, judgement.item), [key])
    else:
        reason = overall(judgement.item, named.cells).reason
    return cell._replace(value=": ".join(filter(None, [str(cell.value), reason])), strong=False)


def _table(
    data: AgreedReview,
    name: str,
    title: str,
    fill: Callable[[Judgement, RatingCells, Named], Cell],
    key: str = KEY,
    *,
    prose: bool = False,
) -> Table:
    cells = RatingCells(data)
    columns = sorted(judgements(data), key=lambda each: each.domain is None)  # Overall last, as PROBAST has it.
    has_models = any(named.is_ambiguous for named in cells.evaluations)
    names = ["Study", *["Model"] * has_models, "Type"]
    groups = groupby(columns, lambda each: each.aspect if each.domain else each.name)
    head = [
        [Cell("Evaluation", span=len(names)), *(Cell(text, span=len(list(group))) for text, group in groups)],
        [*map(Cell, names), *(Cell(each.name if each.domain else each.aspect) for each in columns)],
    ]
    rows: list[Row] = [
        [named.study.label, *[named.model] * has_models, cells.kind(named), *(fill(c, cells, named) for c in columns)]
        for named in cells.evaluations
    ]
    return Table(name, f"{title}: {data.title}", head, rows, key, cells.notes(), prose=prose)


def flags(named: Named, keys: set[str]) -> str:
    """What follows an evaluation's name where there is no cell to carry it."""
    states = {
        " (disputed)": named.evaluation.disputed,
        UNDER_CORRECTION: named.part.reopened & keys,
        " (partly agreed)": named.part.waiting & keys,
    }
    return "".join(words for words, holds in states.items() if holds)


def for_robvis(data: AgreedReview, name: str, aspect: str) -> Table:
    """robvis takes columns by their place and renames the first, so a byte-order mark before it does no harm."""
    columns = [each for each in judgements(data) if each.aspect == aspect]
    keys = {each.item.key for each in columns}
    seen = Counter[str]()
    rows: list[Row] = []
    for named in named_evaluations(data, PROBAST.key):
        label = named.name + flags(named, keys)
        seen[label] += 1  # robvis draws rows of one name on top of each other.
        words = (rating.label if (rating := each.rating(named)) else "No information" for each in columns)
        rows.append([label if seen[label] == 1 else f"{label} {seen[label]}", *words, 1])
    head = [[*map(Cell, ["Study", *(each.name for each in columns), "Weight"])]]
    notes = [
        Note("“No information” is robvis’s word for a rating that was not given."),
        *provenance(data, [PROBAST.key]),
    ]
    return Table(name, f"{aspect}, for robvis", head, rows, notes=notes, tidy=True)


EXPORTS = [
    Export(
        name="risk-of-bias-rows",
        title="Risk of bias, a row for each evaluation",
        summary="The domain and overall ratings in words, for a large review.",
        group=Group.BIAS,
        table=lambda material: in_words(material[AGREED]),
        forms=[PROBAST.key],
    ),
    Export(
        name="risk-of-bias-symbols",
        title="Risk of bias in symbols",
        summary="The same rows as +, − and ?, as in PROBAST’s own table. For CSV, take the table in words.",
        group=Group.BIAS,
        formats=(DOCX, XLSX, HTML),  # In CSV a plus needs a guard, which a spreadsheet would show in every cell.
        table=lambda material: in_symbols(material[AGREED]),
        forms=[PROBAST.key],
    ),
    Export(
        name="risk-of-bias-rationales",
        title="Risk of bias with rationales",
        summary="The same rows, with the agreed reason for each rating.",
        group=Group.BIAS,
        table=lambda material: with_rationales(material[AGREED]),
        forms=[PROBAST.key],
    ),
    Export(
        name="robvis",
        title="Risk of bias for robvis",
        summary="A file for the generic template of the robvis package and web app.",
        group=Group.BIAS,
        formats=(CSV,),
        table=lambda material: for_robvis(material[AGREED], "robvis", BIAS),
        forms=[PROBAST.key],
    ),
    Export(
        name="robvis-applicability",
        title="Applicability for robvis",
        summary="The same for the concerns about applicability, which robvis plots separately.",
        group=Group.BIAS,
        formats=(CSV,),
        table=lambda material: for_robvis(material[AGREED], "robvis-applicability", APPLICABILITY),
        forms=[PROBAST.key],
    ),
]
