"""The risk-of-bias tables with a row for each evaluation, which suit a large review."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from consensus.agreed_types import AgreedReview
from consensus.definition import Item, Section
from consensus.values import BLANK
from exports.table import Cell, Note, Row, Table
from probast.appraisal import name_of
from probast.definition import Rating, rationale_of
from probast.ratings import rating_of
from probast.tools import APPLICABILITY, USUAL, Aspect, Tool
from writeup.export import CSV, DOCX, HTML, XLSX, Export, Group
from writeup.material import AGREED
from writeup.naming import Named
from writeup.provenance import provenance
from writeup.rating_cells import FROM_THE_AUTHORS, UNDER_CORRECTION, RatingCells, is_from_authors, place_of
from writeup.rating_exports import for_each_tool, name_for

SYMBOLS = {Rating.LOW: "+", Rating.HIGH: "−", Rating.UNCLEAR: "?"}


class Judgement(NamedTuple):
    aspect: Aspect
    place: tuple[Section, Item] | None = None  # An overall rating has none.

    @property
    def key(self) -> str:
        return self.place[1].key if self.place else self.aspect.overall_key

    @property
    def name(self) -> str:
        return name_of(self.place[0]) if self.place else "Overall"

    def applies(self, cells: RatingCells, named: Named) -> bool:
        return cells.is_asked(named, self.place[1]) if self.place else cells.overall_of(named, self.aspect) is not None

    def rating(self, cells: RatingCells, named: Named) -> Rating | None:
        if self.place:
            return rating_of(self.key, named.cells)
        return found.rating if (found := cells.overall_of(named, self.aspect)) else None

    def cell(self, cells: RatingCells, named: Named) -> Cell:
        return cells.judgement(named, *self.place) if self.place else cells.overall(named, self.aspect)


def judgements(cells: RatingCells) -> list[Judgement]:
    """Each aspect by domain, and then overall."""
    appraisal, found = cells.appraisal, []
    for aspect, items in appraisal.rated.items():
        found += [Judgement(aspect, (appraisal.form.section_of[item.key], item)) for item in items]
        found += [Judgement(aspect)] if aspect in appraisal.with_overall else []
    return found


def in_words(data: AgreedReview, tool: Tool = USUAL, name: str = "risk-of-bias-rows") -> Table:
    return _table(RatingCells(data, tool), name, f"{tool.subject.capitalize()} of each evaluation", Judgement.cell)


def in_symbols(data: AgreedReview, tool: Tool = USUAL) -> Table:
    key = f"+ low, − high, ? unclear {' or '.join(aspect.subject for aspect in tool.aspects)}."
    title = f"{tool.subject.capitalize()} in symbols"
    return _table(RatingCells(data, tool), "risk-of-bias-symbols", title, _symbol, key)


def with_rationales(data: AgreedReview, tool: Tool = USUAL) -> Table:
    title = f"Reasons for the {tool.form.title} ratings"
    return _table(RatingCells(data, tool), "risk-of-bias-rationales", title, _reasoned, prose=True)


def _symbol(judgement: Judgement, cells: RatingCells, named: Named) -> Cell:
    cell = judgement.cell(cells, named)
    if not (rating := judgement.rating(cells, named)):
        return cell
    flag = "".join(each for each in (FROM_THE_AUTHORS, UNDER_CORRECTION) if each in str(cell.value))
    return cell._replace(value=SYMBOLS[rating] + flag)


def _reasoned(judgement: Judgement, cells: RatingCells, named: Named) -> Cell:
    cell = judgement.cell(cells, named)
    if judgement.place:
        key = rationale_of(judgement.key)
        reason = named.cells.get(key, BLANK).text
        if reason and judgement.key not in named.part.reopened:
            reason = cells.flagged(reason, named, place_of(*judgement.place), [key])
    else:
        reason = found.reason if (found := cells.overall_of(named, judgement.aspect)) else ""
    return cell._replace(value=": ".join(filter(None, [str(cell.value), reason])), strong=False)


def _table(
    cells: RatingCells,
    name: str,
    title: str,
    fill: Callable[[Judgement, RatingCells, Named], Cell],
    key: str = "",
    *,
    prose: bool = False,
) -> Table:
    columns = sorted(judgements(cells), key=lambda each: each.place is None)  # Overall last, as PROBAST has it.
    has_models = cells.has_models
    # With three aspects the table can run on to a second page, which repeats only the first column.
    is_wide = cells.tool.quality is not None
    names = ["Study"] if is_wide else ["Study", *["Model"] * has_models, "Index test" if cells.is_of_tests else "Type"]
    groups = groupby(columns, lambda each: each.aspect.name if each.place else each.name)
    head = [
        [Cell("Evaluation", span=len(names)), *(Cell(text, span=len(list(group))) for text, group in groups)],
        [*map(Cell, names), *(Cell(each.name if each.place else each.aspect.name) for each in columns)],
    ]
    rows: list[Row] = []
    for named in cells.evaluations:
        kind = cells.kind(named)
        who: Row = (
            [named.name + flags(named, set())] if is_wide else [named.study.label, *[named.model] * has_models, kind]
        )
        rows.append([*who, *(fill(each, cells, named) for each in columns)])
    key = f"{key} {cells.key}".strip()
    return Table(
        name_for(cells.tool, name), f"{title}: {cells.data.title}", head, rows, key, cells.notes(), prose=prose
    )


def flags(named: Named, keys: set[str]) -> str:
    """What follows an evaluation's name where there is no cell to carry it."""
    states = {
        " (disputed)": named.evaluation.disputed,
        UNDER_CORRECTION: named.part.reopened & keys,
        " (partly from the authors)": any(is_from_authors(named, key) for key in keys),
        " (partly agreed)": named.part.waiting & keys,
    }
    return "".join(words for words, holds in states.items() if holds)


def for_robvis(data: AgreedReview, name: str, aspect: Aspect, tool: Tool = USUAL) -> Table:
    """robvis takes columns by their place and renames the first, so a byte-order mark before it does no harm."""
    cells = RatingCells(data, tool)
    domains, overall = [each for each in judgements(cells) if each.aspect == aspect and each.place], Judgement(aspect)
    columns = [*domains, overall]
    keys = {each.key for each in columns}
    seen = Counter[str]()
    rows: list[Row] = []
    for named in (each for each in cells.evaluations if overall.applies(cells, each)):
        label = named.name + flags(named, keys)
        seen[label] += 1  # robvis draws rows of one name on top of each other.
        words = (rating.label if (rating := each.rating(cells, named)) else "No information" for each in columns)
        rows.append([label if seen[label] == 1 else f"{label} {seen[label]}", *words, 1])
    names = ["Study", *(each.name for each in domains), "Overall" if tool.has_overall else "Worst domain", "Weight"]
    notes = [Note("“No information” is robvis’s word for a rating that was not given.")]
    if not tool.has_overall:
        notes.append(Note(f"{tool.form.title} has no overall rating. robvis expects one, and gets the worst domain."))
    notes += provenance(data, [tool.key])
    return Table(
        name_for(tool, name), f"{aspect.name}, for robvis", [[*map(Cell, names)]], rows, notes=notes, tidy=True
    )


def _robvis(tool: Tool, name: str, aspect: Aspect, summary: str) -> Export:
    return Export(
        name=name,
        title=f"{aspect.name} for robvis",
        summary=summary,
        group=Group.BIAS,
        formats=(CSV,),
        table=lambda material: for_robvis(material[AGREED], name, aspect, tool),
    )


def _exports(tool: Tool) -> Iterator[Export]:
    yield Export(
        name="risk-of-bias-rows",
        title="Risk of bias, a row for each evaluation",
        summary=f"The domain{' and overall' if tool.has_overall else ''} ratings in words, for a large review.",
        group=Group.BIAS,
        table=lambda material: in_words(material[AGREED], tool),
    )
    yield Export(
        name="risk-of-bias-symbols",
        title="Risk of bias in symbols",
        summary="The same rows as +, − and ?. For CSV, take the table in words.",
        group=Group.BIAS,
        formats=(DOCX, XLSX, HTML),  # In CSV a plus needs a guard, which a spreadsheet would show in every cell.
        table=lambda material: in_symbols(material[AGREED], tool),
    )
    yield Export(
        name="risk-of-bias-rationales",
        title="Risk of bias with rationales",
        summary="The same rows, with the agreed reason for each rating.",
        group=Group.BIAS,
        table=lambda material: with_rationales(material[AGREED], tool),
    )
    yield _robvis(tool, "robvis", tool.bias, "A file for the generic template of the robvis package and web app.")
    apart = "The same for the concerns about {}, which robvis plots separately."
    yield _robvis(tool, "robvis-applicability", APPLICABILITY, apart.format("applicability"))
    if tool.quality:
        yield _robvis(tool, "robvis-quality", tool.quality, apart.format("quality"))


EXPORTS = for_each_tool(_exports)
