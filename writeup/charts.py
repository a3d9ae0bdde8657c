"""The exports that are figures of risk of bias and of performance, each with its numbers as a table."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from consensus.agreed_types import AgreedReview
from extraction.charms import CHARMS
from probast.definition import PROBAST
from probast.tools import Tool
from writeup import c_statistics, rating_rows, rating_shares, traffic_light
from writeup.chart_parts import Chart
from writeup.export import CSV, FIGURES, XLSX, Export, Group
from writeup.material import AGREED, Material
from writeup.rating_exports import for_each_tool
from writeup.rating_shares import of_questions, of_ratings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (*FIGURES, XLSX, CSV)


def _painter(chart: Callable[[AgreedReview], Chart]) -> Callable[[Material, "Figure"], None]:
    def draw(material: Material, figure: "Figure") -> None:
        from exports.figures import paint

        paint(chart(material[AGREED]), figure)

    return draw


def _of_tool(tool: Tool) -> Iterator[Export]:
    overall = " and overall" if tool.has_overall else ""
    yield Export(
        name="traffic-light",
        title="Traffic-light plot",
        summary=f"{tool.subject.capitalize()} of each evaluation, by domain{overall}.",
        group=Group.BIAS,
        formats=FORMATS,
        table=lambda material: rating_rows.in_words(material[AGREED], tool, "traffic-light"),
        figure=_painter(lambda data: traffic_light.chart(data, tool)),
    )
    apart = ", with development and validation apart" if tool.form.kinds[1:] else ""
    yield Export(
        name="risk-of-bias-summary",
        title="Risk of bias summary bars",
        summary=f"The share of evaluations with each rating{apart}.",
        group=Group.BIAS,
        formats=FORMATS,
        table=lambda material: rating_shares.table(of_ratings(material[AGREED], tool)),
        figure=_painter(lambda data: rating_shares.chart(of_ratings(data, tool))),
    )
    yield Export(
        name="signalling-questions",
        title="Answers by signalling question",
        summary="The share of each answer, among the evaluations that the question is asked of.",
        group=Group.BIAS,
        formats=FORMATS,
        table=lambda material: rating_shares.table(of_questions(material[AGREED], tool)),
        figure=_painter(lambda data: rating_shares.chart(of_questions(data, tool))),
        shows_every_item=True,
    )


EXPORTS = [
    *for_each_tool(_of_tool),
    Export(
        name="c-statistics",
        title="Reported C-statistics",
        summary="Each C-statistic with its interval, by type of validation and coloured by overall risk of bias.",
        group=Group.STUDIES,
        formats=FORMATS,
        table=lambda material: c_statistics.table(material[AGREED]),
        figure=_painter(c_statistics.chart),
        forms=[CHARMS.key, PROBAST.key],
        is_sparse=True,
    ),
]
