"""The traffic-light plot: every rating of every evaluation."""

from consensus.agreed_types import AgreedReview
from exports.drawing import Mark, Text
from exports.small_print import SIZE, width_of
from probast.tools import USUAL, Tool
from writeup import chart_parts as parts
from writeup.chart_parts import KINDS, LOOKS, Chart, Listed
from writeup.naming import Named
from writeup.rating_cells import Caveat, RatingCells
from writeup.rating_rows import flags, judgements

STEP, BETWEEN, OVERALL_GAP, LEAST_TOP = 12, 9, 3, 68


def chart(data: AgreedReview, tool: Tool = USUAL) -> Chart:
    drawn, cells = Chart(tool.subject.capitalize()), RatingCells(data, tool)
    columns = judgements(cells)
    keys, aspects = {each.key for each in columns}, list(dict.fromkeys(each.aspect for each in columns))
    between = BETWEEN + STEP * (not tool.has_overall)  # Keeps the titles apart over fewer columns.
    offsets = [
        STEP * (place + 0.5) + between * aspects.index(each.aspect) + OVERALL_GAP * (each.place is None)
        for place, each in enumerate(columns)
    ]
    top = max([LEAST_TOP, *(width_of(each.name) + 22 for each in columns)])
    rows: list[tuple[Listed, Named]] = []
    for kind, title in KINDS.items():
        group = [named for named in cells.evaluations if named.evaluation.kind == kind]
        rows += [(Listed(f"{title} ({len(group)})", one.short_name + flags(one, keys)), one) for one in group]
    for panel in parts.panels(drawn, rows, top=top - 12, body=max(offsets, default=0) + STEP):
        for aspect in aspects:
            xs = [panel.x + x for x, each in zip(offsets, columns, strict=True) if each.aspect == aspect]
            drawn.texts.append(Text((xs[0] + xs[-1]) / 2, 15, aspect.name, is_title=True, size=SIZE))
        for offset, column in zip(offsets, columns, strict=True):
            x, is_overall = panel.x + offset, column.place is None
            drawn.texts.append(Text(x + 2.6, top - 2, column.name, is_upright=True, size=SIZE, is_bold=is_overall))
            for y, named in panel.rows:
                if not column.applies(cells, named):
                    drawn.texts.append(Text(x, y + 2, "n/a", size=5.5, align="center"))
                    continue
                drawn.marks.append(Mark(x, y, LOOKS[column.rating(cells, named)]))
                if marks := column.cell(cells, named).marks:
                    drawn.texts.append(Text(x + 4.4, y - 0.5, marks, size=5.5))
    caveats = " ".join(" ".join(each.value) for each in Caveat if each.value[0] and cells.caveats[each])
    skips = not all(column.applies(cells, named) for column in columns for named in cells.evaluations)
    notes = ["n/a: not rated for this evaluation." if skips else "", caveats, parts.left_out(data, tool.key)]
    return parts.finish(drawn, parts.rating_key(), notes)
