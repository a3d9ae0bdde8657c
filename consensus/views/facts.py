"""The answers to another form that are shown beside a section."""

from collections.abc import Iterable
from dataclasses import dataclass

from consensus.definition import Section
from consensus.hints import Evidence
from consensus.instrument import Instrument
from consensus.listing import row_label, shown
from consensus.values import STUDY, plain, rows_of

MOST_ROWS = 12


@dataclass(frozen=True)
class Facts:
    title: str
    lines: list[tuple[str, str]]


def facts_beside(evidence: Evidence, instrument: Instrument, sections: Iterable[Section], evaluation: int) -> Facts:
    form, part = evidence.form, evidence.content.get(evaluation, {})
    cells = plain(evidence.content.get(STUDY, {})) | plain(part)
    lines = []
    for key in (key for section in sections for key in instrument.facts.get(section.key, ())):
        if key in cells:
            lines += [(each.item.label, each.text) for each in shown([form.items[key]], cells)]
        elif (table := form.section.get(key)) and table.repeats and (rows := list(rows_of(part, key).values())):
            columns = [item for item in table.items if item.key not in table.row_key]
            texts = [
                f"{row_label(form, table, row)}: "
                + ", ".join(f"{each.item.label} {each.text}" for each in shown(columns, row) if each.text)
                for row in rows[:MOST_ROWS]
            ]
            more = [f"and {len(rows) - MOST_ROWS} more"] if len(rows) > MOST_ROWS else []
            lines.append((table.title, "\n".join(text.rstrip(": ") for text in texts + more)))
    whose = "the agreed" if evaluation in evidence.agreed else "your own"
    return Facts(f"From {whose} {form.title}", lines)
