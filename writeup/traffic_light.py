"""The traffic-light plot: every rating of every evaluation."""

from consensus.agreed_types import AgreedReview
from exports.drawing import Mark, Text
from probast.definition import PROBAST
from writeup import chart_parts as parts
from writeup.chart_parts import KINDS, LOOKS, SIZE, Chart, Listed
from writeup.naming import Named
from writeup.rating_cells import Caveat, RatingCells
from writeup.rating_rows import ASPECTS, flags, judgements

STEP, BETWEEN, OVERALL_GAP, TOP = 12, 9, 3, 68


def chart(data: AgreedReview) -> Chart:
    drawn, cells, columns = Chart("Risk of bias and applicability"), RatingCells(data), judgements(data)
    keys = {each.item.key for each in columns}
    offsets = [
        STEP * (place + 0.5) + BETWEEN * ASPECTS.index(each.aspect) + OVERALL_GAP * (each.domain is None)
        for place, each in enumerate(columns)
    ]
    rows: list[tuple[Listed, Named]] = []
    for kind, title in KINDS.items():
        group = [named for named in cells.evaluations if named.evaluation.kind == kind]
        rows += [(Listed(f"{title} ({len(group)})", parts.short_name(one) + flags(one, keys)), one) for one in group]
    for panel in parts.panels(drawn, rows, top=TOP - 12, body=offsets[-1] + STEP):
        for aspect in ASPECTS:
            xs = [panel.x + x for x, each in zip(offsets, columns, strict=True) if each.aspect == aspect]
            drawn.texts.append(Text((xs[0] + xs[-1]) / 2, 15, aspect, is_title=True, size=SIZE))
        for offset, column in zip(offsets, columns, strict=True):
            x, is_overall = panel.x + offset, column.domain is None
            drawn.texts.append(Text(x + 2.6, TOP - 2, column.name, is_upright=True, size=SIZE, is_bold=is_overall))
            for y, named in panel.rows:
                drawn.marks.append(Mark(x, y, LOOKS[column.rating(named)]))
                if marks := column.cell(cells, named).marks:
                    drawn.texts.append(Text(x + 4.4, y - 0.5, marks, size=5.5))
    caveats = " ".join(" ".join(each.value) for each in Caveat if each.value[0] and cells.caveats[each])
    return parts.finish(drawn, parts.rating_key(), [caveats, parts.left_out(data, PROBAST.key)])
