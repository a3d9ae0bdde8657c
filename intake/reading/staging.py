"""Lines whose columns are of several stages. External figures belong to a validation, whichever row holds them."""

from collections.abc import Iterator
from dataclasses import replace

from intake.reading.labels import BOTH
from intake.reading.mapping import Question
from intake.reading.meanings import is_absent, read_state
from intake.reading.qualifiers import EXTERNAL, RESAMPLED, SPLIT, UNSETTLED
from intake.reading.records import Cell, Line
from studies.kinds import EvaluationKind

STAGES = "validation columns"
_CHOICES = {SPLIT: "Internal, in a random split", RESAMPLED: "Internal, by resampling", EXTERNAL: "External"}
_ROWS = {"": "Rows of no type", BOTH: "Development and validation rows", "development": "Development rows"}


def stage_questions(lines: list[Line]) -> Iterator[Question]:
    """One for each type of row, since “validation” is often internal in some studies and external in others."""
    for kind, rows in _ROWS.items():
        cells = (cell for line in lines if line.kind == kind for cell in line.cells)
        headers = dict.fromkeys(c.column.header for c in cells if c.said.stage == UNSETTLED and _has_figure(c))
        if headers:
            text = f"In {rows.lower()}, which validation is meant by {', '.join(headers)}?"
            yield Question(about=STAGES, value=rows, text=text, choices=_CHOICES)


def by_stage(lines: list[Line], answered: dict[tuple[str, str], str], warnings: list[str]) -> Iterator[Line]:
    for line in lines:
        is_validation = line.kind == EvaluationKind.VALIDATION
        meant = EXTERNAL if is_validation else answered.get((STAGES, _ROWS.get(line.kind, "")), EXTERNAL)
        cells = [c._replace(said=c.said._replace(stage=meant)) if c.said.stage == UNSETTLED else c for c in line.cells]
        cohorts = [
            cell.said.cohort if cell.said.stage == EXTERNAL and (cell.said.cohort or not is_validation) else None
            for cell in cells
        ]
        for cohort in dict.fromkeys([None, *cohorts]):
            own = [cell if of == cohort else cell._replace(text="") for cell, of in zip(cells, cohorts, strict=True)]
            if cohort is None:
                if any(cell.text for cell in own) or not any(map(_has_figure, cells)):
                    yield replace(line, cells=own)
            elif any(map(_has_figure, own)):
                kind = EvaluationKind.VALIDATION.value
                yield replace(line, cells=own, kind=kind, cohort=cohort or line.cohort, stage="")
            elif headers := ", ".join(f"“{cell.column.header}”" for cell in own if cell.text):
                warnings.append(f"Rows with no figure under {headers} get no validation from there.")


def _has_figure(cell: Cell) -> bool:
    return bool(cell.text) and not is_absent(cell.text) and not read_state(cell.text)
