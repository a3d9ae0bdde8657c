"""The predictor-by-model matrix, the counts behind the chart, and the codebook."""

from collections.abc import Callable, Iterator

from consensus.agreed_types import AgreedReview
from exports.table import Cell, Heading, Note, Plain, Row, Table
from extraction.charms import CHARMS
from studies.codebook import Codebook, Entry
from studies.names import in_order
from writeup.predictor_use import Counted, Model, Status, Use
from writeup.provenance import provenance

MOST_COLUMNS = 40  # Past this, a grid is mostly blank pages.
NO_CATEGORY = "No category"
_SYMBOLS = {Status.FINAL: "●", Status.CANDIDATE: "○", Status.UNSTATED: "?"}
_MEANINGS = {
    Status.FINAL: "In the final model",
    Status.CANDIDATE: "Candidate only",
    Status.UNSTATED: "Status not given",
}
_CONSTRUCTS = "A construct counts once in a model that has any of its predictors, which follow it, marked ›."
_CAVEATS: list[tuple[str, str, Callable[[Model], bool]]] = [
    ("†", "Not every final predictor was extracted, so counts may be too low", lambda model: model.is_partial),
    ("‡", "Under correction, so the last agreed predictors are shown", lambda model: model.is_reopened),
]


def _statuses(use: Use) -> list[Status]:
    return [status for status in _SYMBOLS if status is Status.FINAL or use.listing(status)]


def _with_members(counted: Counted) -> Iterator[tuple[Cell, Counted]]:
    yield Cell(counted.name, strong=bool(counted.members)), counted
    yield from ((Cell(f"› {member.name}"), member) for member in counted.members)


def _by_category(use: Use, cells: Callable[[Counted], list[Plain]]) -> list[Row | Heading]:
    rows: list[Row | Heading] = []
    categories = {each.category for each in use.counted}
    for category in sorted(categories, key=lambda name: (not name, in_order(name))):
        if categories != {""}:
            rows.append(Heading(category or NO_CATEGORY))
        for counted in use.counted:
            if counted.category == category:
                rows += [[name, *cells(each)] for name, each in _with_members(counted)]
    return rows


def _notes(data: AgreedReview, use: Use, *, marked: bool = False) -> list[Note]:
    notes = [
        Note(
            f"Models with final predictors extracted: {use.listing(Status.FINAL)}. A model counts once, however many "
            "studies evaluate it, and an interaction counts for both its predictors."
        )
    ]
    if any(each.members for each in use.counted):
        notes.append(Note(_CONSTRUCTS))
    if candidates := use.listing(Status.CANDIDATE):
        notes.append(
            Note(
                f"Models with other candidates extracted: {candidates}. A predictor that is not listed for a model "
                "may still have been considered."
            )
        )
    if use.unlisted:
        names = "; ".join(model.name for model in use.unlisted)
        notes.append(Note(f"Left out, because their predictors were not extracted: {names}."))
    if joined := [f"{entry.name} in {model.name}" for model in use.models for entry in model.joined]:
        notes.append(Note(f"Extracted under several names that are now merged, and counted once: {'; '.join(joined)}."))
    for mark, words, applies in _CAVEATS:
        if names := "; ".join(model.name for model in use.models if applies(model)):
            notes.append(Note(f"{words}: {names}.", mark if marked else ""))
    return [*notes, *provenance(data, [CHARMS.key])]


def matrix(data: AgreedReview, use: Use) -> Table:
    statuses = _statuses(use)

    def cells(counted: Counted) -> list[Plain]:
        symbols = {model: _SYMBOLS[status] for model, status in counted.models.items()}
        return [*map(counted.count, statuses), *map(symbols.get, use.models)]

    head = [
        Cell("Construct or predictor"),
        *(Cell(f"Models {_SYMBOLS[status]}") for status in statuses),
        *(Cell(one.name, marks="".join(mark for mark, _, applies in _CAVEATS if applies(one))) for one in use.models),
    ]
    key = " ".join(f"{_SYMBOLS[status]} {_MEANINGS[status]}." for status in statuses)
    notes = _notes(data, use, marked=True)
    return Table("predictor-matrix", "Predictors by model", [head], _by_category(use, cells), key, notes)


def readable_matrix(data: AgreedReview, use: Use) -> Table:
    """With many models, each row names its own."""
    if len(use.models) <= MOST_COLUMNS:
        return matrix(data, use)
    statuses = _statuses(use)

    def cells(counted: Counted) -> list[Plain]:
        names = ("; ".join(model.name for model in counted.having(status)) for status in statuses)
        return [counted.count(Status.FINAL), *names]

    head = [Cell(each) for each in ("Construct or predictor", "Final models", *(_MEANINGS[one] for one in statuses))]
    notes = [Note(f"With over {MOST_COLUMNS} models, they are listed. The CSV file has a column for each.")]
    rows = _by_category(use, cells)
    return Table("predictor-matrix", "Predictors by model", [head], rows, notes=notes + _notes(data, use), prose=True)


def frequencies(data: AgreedReview, use: Use) -> Table:
    statuses, models = _statuses(use), use.listing(Status.FINAL)
    columns = ["Construct or predictor", "Category", *(_MEANINGS[each] for each in statuses), "Final models, %"]
    rows: list[Row] = [
        [name, each.category, *map(each.count, statuses), _percent(each.count(Status.FINAL), models)]
        for counted in use.counted
        for name, each in _with_members(counted)
    ]
    head = [Cell(each) for each in columns]
    return Table("predictor-frequency", "How many models use each predictor", [head], rows, notes=_notes(data, use))


def _percent(part: int, whole: int) -> int | None:
    """A half is rounded up."""
    return (200 * part + whole) // (2 * whole) if whole else None


def _listed(entries: list[Entry]) -> str:
    return "; ".join(
        f"{each.name} (also: {', '.join(each.names[1:])})" if each.synonyms else each.name for each in entries
    )


def codebook_table(codebook: Codebook, source: str) -> Table:
    rows: list[Row] = [
        [
            Cell(each.name or NO_CATEGORY, strong=kind == "category"),
            each.name and kind.title(),
            each.text,
            _listed(held),
        ]
        for kind, each, held in codebook.outline()
    ]
    head = [Cell(each) for each in ("Name", "Level", "Definition", "Predictors")]
    notes = [Note("Each category lists its predictors that are in no construct, and is followed by its constructs.")]
    notes += [Note(f"Source: {source}")] if source else []
    return Table("predictor-codebook", "Codebook of predictors", [head], rows, notes=notes, prose=True)
