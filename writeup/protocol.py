"""The tables about the protocol: its PICOTS, and how the review came to differ from it."""

from datetime import date

from msgspec import Struct

from exports.table import Cell, Note, Table
from reviews.amendments import amendments_of
from reviews.models import Review
from writeup.export import Export, Group
from writeup.material import Source


class Amendment(Struct):
    day: date
    change: str
    before: str
    after: str
    reason: str


class Protocol(Struct):
    title: str
    source: str
    picots: list[tuple[str, str]]
    amendments: list[Amendment]


def protocol_of(review: Review) -> Protocol:
    events = amendments_of(review).reverse()
    amendments = [Amendment(each.at.date(), each.text, each.before, each.after, each.reason) for each in events]
    return Protocol(review.title, review.source, review.picots(), amendments)


PROTOCOL = Source("protocol", "The protocol", Protocol, protocol_of)


def _notes(protocol: Protocol) -> list[Note]:
    return [Note(f"Source: {protocol.source}")] if protocol.source else []


def picots(protocol: Protocol) -> Table:
    rows = [[f"{label[0]}: {label}", text] for label, text in protocol.picots]
    title = f"PICOTS criteria for inclusion: {protocol.title}"
    return Table("picots", title, [[Cell("Element"), Cell("Criterion")]], rows, notes=_notes(protocol), prose=True)


def differences(protocol: Protocol) -> Table:
    head = [Cell(each) for each in ("Date", "Change", "In the protocol", "In the review", "Reason")]
    rows = [
        [
            each.day.isoformat(),
            each.change[:1].upper() + each.change[1:],
            each.before or "Not stated",
            each.after or "Removed",
            each.reason,
        ]
        for each in protocol.amendments
    ]
    notes = [*([] if rows else [Note("No amendment is recorded.")]), *_notes(protocol)]
    title = f"Differences between protocol and review: {protocol.title}"
    return Table("protocol-differences", title, [head], rows, notes=notes, prose=True)


EXPORTS = [
    Export(
        name="picots",
        title="PICOTS",
        summary="The review’s question, as its criteria for inclusion.",
        group=Group.METHODS,
        table=lambda material: picots(material[PROTOCOL]),
    ),
    Export(
        name="protocol-differences",
        title="Differences between protocol and review",
        summary="Each amendment to the protocol, with its date and reason.",
        group=Group.METHODS,
        table=lambda material: differences(material[PROTOCOL]),
    ),
]
