"""What would make a download incomplete."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from consensus.agreed_types import AgreedPart, AgreedReview, AgreedStudy
from consensus.definition import Form
from consensus.frame import holds
from consensus.values import RowId
from exports.table import Heading, Table, as_cell
from screening.flow import Flow
from studies.kinds import EvaluationKind


class Gap(NamedTuple):
    title: str
    places: list[str]

    def __str__(self) -> str:
        return f"{self.title}: {'; '.join(self.places)}."


def answer_gaps(data: AgreedReview, forms: Sequence[str], *, unanswered: bool = True) -> Iterator[Gap]:
    for form in map(data.forms.__getitem__, forms):
        found = defaultdict[str, list[str]](list)
        for study in data.studies:
            parts = list(_parts(study, form))
            if any(part.reopened for _, part in parts):
                found["under correction, so the last agreed answer is shown"].append(study.label)
            if any(part.hint_changed for _, part in parts):
                found["rated on extracted facts that have since changed"].append(study.label)
            if unanswered and (count := sum(_unanswered(form, *each) for each in parts)):
                found["agreed, but unanswered"].append(f"{study.label} ({count})")
        if names := data.left_out(form.key):
            yield Gap(f"Left out, because {form.title} is not agreed yet", names)
        yield from (Gap(f"{form.title} items {state}", places) for state, places in found.items())
    if forms and (disputed := [each.label for each in data.studies if any(one.disputed for one in each.evaluations)]):
        yield Gap("An evaluation is disputed", disputed)


def _parts(study: AgreedStudy, form: Form) -> Iterator[tuple[EvaluationKind | None, AgreedPart]]:
    holders = [(None, study.forms), *((each.kind, each.forms) for each in study.evaluations)]
    return ((kind, parts[form.key]) for kind, parts in holders if form.key in parts)


def _unanswered(form: Form, kind: EvaluationKind | None, part: AgreedPart) -> int:
    """Of the items that are not optional. A table with no row is no gap, since a paper can report none."""
    count = 0
    for section in form.sections:
        cells = part.values.get(RowId(section.key), {})
        for item in [] if section.repeats else section.items_for(kind):
            count += not (item.optional or item.key in cells or item.key in part.waiting) and holds(item, cells)
    return count


def screening_gaps(flow: Flow) -> Iterator[Gap]:
    waiting = {
        "titles and abstracts": sum(arm.records_waiting for arm in flow.arms),
        "full texts": sum(arm.reports_waiting for arm in flow.arms),
    }
    if places := [f"{stage} ({count:,})" for stage, count in waiting.items() if count]:
        yield Gap("Screening is not finished", places)


def empty_cells(table: Table, optional: Collection[str] = ()) -> Iterator[Gap]:
    """By the name of each row, with its heading where that name repeats, and in a table of prose with the column's."""
    rows = [row for row in table.rows if not isinstance(row, Heading)]
    repeats = len({as_cell(row[0]).value for row in rows}) < len(rows)
    columns = [str(cell.value or "") for cell in table.head[-1] for _ in range(cell.span)][1:]
    counts, heading = Counter[str](), ""
    for row in [] if table.tidy else table.rows:
        if isinstance(row, Heading):
            heading = heading if row.minor else row.text
            continue
        name = str(as_cell(row[0]).value or "")
        for column, entry in zip(columns, row[1:], strict=False):
            if as_cell(entry).value in (None, "") and name not in optional and column not in optional:
                place = [heading if repeats else "", name, column if table.prose and columns[1:] else ""]
                counts[", ".join(filter(None, place))] += 1
    if counts:
        places = [f"{place} ({count})" if count > 1 else place for place, count in counts.items()]
        yield Gap("Empty cells, where nobody gave an answer", places)
