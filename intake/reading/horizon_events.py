"""Events that depend on the horizon. A sample holds one count, so each horizon's becomes a performance row."""

from collections import defaultdict

from msgspec.structs import replace

from consensus.definition import Form
from consensus.values import BLANK, Cells, Part, RowId, Value, given, rows_of
from intake.reading.targets import MEASURE, MEASURE_VALUE
from studies.kinds import EvaluationKind

_EVENTS, _OBSERVED = "sample_events", "observed_events"
_STAGE, _SAMPLE, _HORIZON = "measure_stage", "measure_sample", "measure_horizon"


def spread_events(form: Form, kind: EvaluationKind, lines: list[tuple[str, Part]]) -> bool:
    """`lines` has the horizon and answers of each line of one evaluation. The sample keeps the first count.

    Returns whether any count was stored at its horizon.
    """
    if not {_EVENTS, MEASURE, MEASURE_VALUE, _HORIZON} <= form.items.keys():
        return False
    horizons = {horizon for horizon, _ in lines if horizon}
    if len(horizons) < 2 or not form.items[MEASURE].option(_OBSERVED):
        return False
    counts: dict[str, list[tuple[str, Part, Cells]]] = defaultdict(list)
    for horizon, part in lines:
        for sample in rows_of(part, form.section_of[_EVENTS].key).values():
            if horizon and sample.get(_EVENTS, BLANK).given:
                counts[_role(sample, kind)].append((horizon, part, sample))
    is_spread = False
    for role, found in counts.items():
        if len({sample[_EVENTS].text for _, _, sample in found}) == 1 and {each[0] for each in found} == horizons:
            continue
        is_spread = True
        for horizon, part, sample in found:
            _observe(form, kind, part, role, horizon, sample[_EVENTS])
            if horizon != found[0][0]:
                del sample[_EVENTS]
    return is_spread


def _role(cells: Cells, kind: EvaluationKind) -> str:
    """The sample that a row is of, or nothing for the evaluation's main one."""
    role = next((cells[key].text for key in ("sample_role", _SAMPLE, _STAGE) if key in cells), "")
    return "" if role == ("external" if kind is EvaluationKind.VALIDATION else "development") else role


def _observe(form: Form, kind: EvaluationKind, part: Part, role: str, horizon: str, events: Value) -> None:
    """An analysis pairs a count with the results of its own stage and sample, so each of those gets a row."""
    section = form.section_of[MEASURE].key
    stages: dict[tuple[str, ...], list[Cells]] = defaultdict(list)
    for row in rows_of(part, section).values():
        if MEASURE in row and _role(row, kind) == role and row.get(_HORIZON, BLANK).text == horizon:
            is_external = kind is EvaluationKind.VALIDATION and not role
            stages[() if is_external else tuple(row.get(key, BLANK).text for key in (_STAGE, _SAMPLE))].append(row)
    for rows in stages.values() or [[]]:
        observed = next((row for row in rows if row[MEASURE].text == _OBSERVED), None)
        if observed is None:
            beside = rows[0] if rows else {_SAMPLE: given(role)} if role else {}
            observed = {key: beside[key] for key in (_STAGE, _SAMPLE) if key in beside}
            observed |= {MEASURE: given(_OBSERVED), _HORIZON: given(horizon)}
            part[RowId(section, f"events {len(part)}")] = observed
        own = observed.get(MEASURE_VALUE, BLANK)
        if not own.given:
            observed[MEASURE_VALUE] = Value(events.state, events.text, events.note or own.note)
        elif own.text != events.text:
            observed[MEASURE_VALUE] = replace(own, note=f"{own.note}\nEvents: {events.text}".strip())
