"""The exports that are figures of risk of bias and of performance, each with its numbers as a table."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from consensus.agreed_types import AgreedReview
from extraction.charms import CHARMS
from probast.definition import PROBAST
from writeup import c_statistics, rating_rows, rating_shares, traffic_light
from writeup.chart_parts import Chart
from writeup.export import CSV, FIGURES, XLSX, Export, Group
from writeup.material import AGREED, Material
from writeup.rating_shares import of_questions, of_ratings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (*FIGURES, XLSX, CSV)


def _painter(chart: Callable[[AgreedReview], Chart]) -> Callable[[Material, "Figure"], None]:
    def draw(material: Material, figure: "Figure") -> None:
        from exports.figures import paint

        paint(chart(material[AGREED]), figure)

    return draw


EXPORTS = [
    Export(
        name="traffic-light",
        title="Traffic-light plot",
        summary="Risk of bias and applicability of each evaluation, by domain and overall.",
        group=Group.BIAS,
        formats=FORMATS,
        table=lambda material: rating_rows.in_words(material[AGREED], "traffic-light"),
        figure=_painter(traffic_light.chart),
        forms=[PROBAST.key],
    ),
    Export(
        name="risk-of-bias-summary",
        title="Risk of bias summary bars",
        summary="The share of evaluations with each rating, with development and validation apart.",
        group=Group.BIAS,
        formats=FORMATS,
        table=lambda material: rating_shares.table(of_ratings(material[AGREED])),
        figure=_painter(lambda data: rating_shares.chart(of_ratings(data))),
        forms=[PROBAST.key],
    ),
    Export(
        name="signalling-questions",
        title="Answers by signalling question",
        summary="The share of each answer, among the evaluations that the question is asked of.",
        group=Group.BIAS,
        formats=FORMATS,
        table=lambda material: rating_shares.table(of_questions(material[AGREED])),
        figure=_painter(lambda data: rating_shares.chart(of_questions(data))),
        forms=[PROBAST.key],
        shows_every_item=True,
    ),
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
