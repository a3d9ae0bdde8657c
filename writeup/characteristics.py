"""The characteristics of included studies, with a block for each study."""

from collections.abc import Mapping

from consensus.agreed_types import AgreedReview
from exports.table import Cell, Heading, Row, Table
from extraction.charms import CHARMS
from writeup.author_contact import by_study
from writeup.export import Export, Group
from writeup.fields import Field, fields_of
from writeup.grouping import Extracted, Unit
from writeup.layouts import CHARACTERISTICS, DEFAULTS, LAYOUTS, SETTINGS, Chosen, Slot, lost_notes, shown
from writeup.material import AGREED
from writeup.naming import KEY
from writeup.wording import NOT_APPLICABLE, joined


def _cell(unit: Unit, slot: Slot, fields: Mapping[str, Field]) -> str:
    """A line an answer. The row's name is enough for its only item, and a detail that does not apply needs no line."""
    lines = []
    for field in map(fields.__getitem__, slot.items):
        label = field.label if len(slot.items) > 1 else ""
        answers = field.answers(unit)
        if not (label and field.is_optional and answers == [("", NOT_APPLICABLE)]):
            lines += [joined([joined([label, who]), answer], ": ") for who, answer in answers]
    return "\n".join(lines)


def table(data: AgreedReview, chosen: Chosen, contacts: Mapping[int, str] | None = None) -> Table:
    """`contacts` says, by study, how contact with its authors went. It joins the notes, or else gets a row."""
    extracted = Extracted(data)
    fields = fields_of(extracted.form)
    slots = shown(chosen.get(CHARACTERISTICS, DEFAULTS[CHARACTERISTICS]), fields)
    rows: list[Row | Heading] = []
    for unit in extracted.studies():
        block = [[slot.label, _cell(unit, slot, fields)] for slot in slots]
        if contact := (contacts or {}).get(unit.study.id):
            if noted := [row for row, slot in zip(block, slots, strict=True) if "study_notes" in slot.items]:
                noted[0][1] = joined([noted[0][1], contact], "\n")
            else:
                block.append(["Author contact", contact])
        rows += [Heading(unit.study.label), *block]
    notes = [*lost_notes(chosen, CHARACTERISTICS, fields), *extracted.notes()]
    title = f"Characteristics of included studies: {data.title}"
    return Table(CHARACTERISTICS, title, [[Cell("Characteristic"), Cell("Description")]], rows, KEY, notes, prose=True)


EXPORTS = [
    Export(
        name=CHARACTERISTICS,
        title="Characteristics of included studies",
        summary="A block for each study: its methods, sample, population, outcome and timing.",
        group=Group.STUDIES,
        table=lambda material: table(material[AGREED], material[LAYOUTS], by_study(material)),
        forms=[CHARMS.key],
        settings=SETTINGS,
        optional=["Notes"],
    )
]
