"""Answers in words, for the pages that only show them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from consensus.definition import Form, Item, Section
from consensus.frame import holds
from consensus.values import BLANK, STUDY, Cells, Part, RowId, Source, Value, display, rows_of
from studies.kinds import OF_MODELS
from studies.models import Evaluation


@dataclass(frozen=True)
class Shown:
    item: Item
    value: Value

    @property
    def text(self) -> str:
        return display(self.item, self.value)

    @property
    def tone(self) -> str:
        option = self.item.option(self.value.text)
        return option.tone if option else ""

    @property
    def source(self) -> str:
        return "" if self.value.source is Source.REPORTED else self.value.source.label


@dataclass(frozen=True)
class Block:
    """One section's answers: lines for a plain section, columns and rows for a repeating one."""

    section: Section
    lines: list[Shown]
    columns: list[Item]
    rows: list[list[Shown]]


def shown(items: Iterable[Item], cells: Cells) -> list[Shown]:
    return [Shown(item, cells.get(item.key, BLANK)) for item in items]


def blocks(form: Form, answers: Part, keys: Collection[str]) -> list[Block]:
    """These items of one evaluation. A table gets only the columns that it uses."""
    result = []
    for section in form.sections:
        items = [item for item in section.items if item.key in keys]
        if section.repeats and items:
            rows = rows_of(answers, section.key).values()
            columns = [item for item in items if any(item.key in cells for cells in rows)]
            result.append(Block(section, [], columns, [shown(columns, cells) for cells in rows]))
        elif items:
            cells = answers.get(RowId(section.key), {})
            result.append(Block(section, shown((item for item in items if holds(item, cells)), cells), [], []))
    return result


def row_label(form: Form, section: Section, cells: Cells) -> str:
    return " · ".join(filter(None, (display(form.items[key], cells.get(key, BLANK)) for key in section.row_key)))


def evaluation_names(evaluations: Collection[Evaluation]) -> dict[int, str]:
    """Short names for a study's evaluations. The model is named only where there are several, and a test always."""
    is_one_model = len({each.model_id for each in evaluations}) == 1 and all(e.kind in OF_MODELS for e in evaluations)
    return {STUDY: "The study"} | {
        each.pk: (each.kind.capitalize() + (f" ({each.cohort})" if each.cohort else "")) if is_one_model else str(each)
        for each in evaluations
    }
