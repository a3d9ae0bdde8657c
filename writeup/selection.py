"""The exports about the search and the selection of studies."""

from typing import TYPE_CHECKING

from screening import flow_boxes
from screening.flow import Flow
from screening.flow_counting import flow_of
from screening.flow_layout import layout
from writeup import author_contact, decisions, set_aside
from writeup.export import CSV, FIGURES, RIS, TABLES, XLSX, Export, Group
from writeup.material import Material, Source

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PREVIEW_ROWS = 8
FLOW = Source("flow", "The PRISMA counts", Flow, flow_of)
EXCLUDED = Source("excluded", "The excluded studies", set_aside.Listing, set_aside.excluded)
AWAITING = Source("awaiting", "The studies awaiting classification", set_aside.Listing, set_aside.awaiting)


def _paint_flow(material: Material, figure: "Figure") -> None:
    from exports.figures import paint

    paint(layout(material[FLOW]), figure)


EXPORTS = [
    Export(
        name="prisma",
        title="PRISMA 2020 flow diagram",
        summary="The diagram as a figure, or its counts as a table.",
        group=Group.SELECTION,
        formats=(*FIGURES, *TABLES),
        table=lambda material: flow_boxes.counts_table(material[FLOW]),
        figure=_paint_flow,
        is_sparse=True,
    ),
    Export(
        name="excluded-studies",
        title="Excluded studies",
        summary="Each report that was excluded as a full text or during extraction, with the reason.",
        group=Group.SELECTION,
        table=lambda material: set_aside.excluded_table(material[EXCLUDED]),
        is_sparse=True,
    ),
    Export(
        name="awaiting-classification",
        title="Studies awaiting classification",
        summary="The reports that cannot be decided yet, and those of ongoing studies.",
        group=Group.SELECTION,
        table=lambda material: set_aside.awaiting_table(material[AWAITING], author_contact.by_citation(material)),
        is_sparse=True,
    ),
    Export(
        name="screening-decisions",
        title="Screening decisions",
        summary="Every record, with its outcome at each stage and its revealed votes and notes.",
        group=Group.DATA,
        formats=(CSV, XLSX, RIS),
        table=lambda material: decisions.table(decisions.decisions(material.review)),
        preview=lambda material: decisions.table(decisions.decisions(material.review, most=PREVIEW_ROWS)),
        entries=lambda material: decisions.entries(decisions.decisions(material.review)),
        is_live=True,
    ),
]
