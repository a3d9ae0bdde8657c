"""What a form needs, and a spreadsheet leaves unsaid."""

from msgspec.structs import replace

from consensus.definition import Form, Kind
from consensus.frame import holds
from consensus.values import BLANK, Part, Source, State, Value, basis_for, given, plain, rows_of
from probast.definition import rationale_of
from probast.ratings import rating_of, worst
from studies.kinds import EvaluationKind

_IMPLIED = "Not in the imported file, whose other answers imply it."


def settle_overall(form: Form, part: Part, name: str, warnings: list[str]) -> None:
    """An overall rating stays only where the rule would not give it."""
    cells = plain(part)
    for row in part.values():
        for item in [form.items[key] for key in row if form.items[key].rests_on]:
            if not (rating := rating_of(item.key, cells)):
                continue
            derived, why = worst(rating_of(key, cells) for key in item.rests_on), rationale_of(item.key)
            value = row.pop(item.key)
            if rating is derived:
                continue
            rule = f"the domains give {derived.label}" if derived else "not every domain is rated"
            row[item.key] = replace(value, basis=basis_for(item, cells))
            if why in form.items:
                reason = f"Imported as {rating.label}, though {rule}. {row.get(why, BLANK).text}"
                row[why] = given(reason.strip())
            warnings.append(f"{name}: {item.label.lower()} is {rating.label}, but {rule}. It is kept as an override.")


def fill_row_keys(form: Form, part: Part, kind: EvaluationKind) -> None:
    """Says which sample a row's numbers are of, where the file has only one for the evaluation."""
    is_external = kind is EvaluationKind.VALIDATION
    implied = {"sample_role": "external" if is_external else "development"}
    if is_external:
        implied |= {"measure_stage": "external", "measure_sample": "external"}
    for key, code in implied.items():
        if key in form.items:
            for cells in rows_of(part, form.section_of[key].key).values():
                cells.setdefault(key, given(code))
    if "cutoff" in form.items:
        for cells in rows_of(part, form.section_of["cutoff"].key).values():
            cells.setdefault("cutoff", Value(State.NOT_REPORTED))


def open_conditions(form: Form, part: Part, kind: EvaluationKind) -> None:
    """An answer counts only while its condition holds, so one that the file does not speak of is made to."""
    for row, cells in part.items():
        items = [item for item in form.section[row.section].items if item.when and cells.get(item.key, BLANK).answered]
        for item in sorted(items, key=lambda item: len(item.when.codes) if item.when else 0):
            assert item.when
            leader, value = form.items[item.when.item], cells.get(item.when.item, BLANK)
            is_open = not value.answered or (value.note == _IMPLIED and leader.kind is Kind.CHOICES)
            code = "external" if kind is EvaluationKind.VALIDATION and "external" in item.when.codes else ""
            if is_open and not holds(item, cells) and (len(item.when.codes) == 1 or leader.kind is Kind.CHOICES):
                codes = {*value.codes, code or item.when.codes[0]}
                text = " ".join(option.code for option in leader.options if option.code in codes)
                cells[leader.key] = Value(State.GIVEN, text, _IMPLIED, source=Source.INFERRED)
