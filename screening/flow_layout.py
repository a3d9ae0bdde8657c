"""Where everything in a PRISMA diagram goes. The page and the downloads draw this one layout."""

from itertools import pairwise

from exports.drawing import LEADING, Arrow, Drawing, Rectangle, Text, wrapped
from screening.flow import Flow
from screening.flow_boxes import ARM_NAMES, TITLE, UNFINISHED, Line, Lines, by_hand, included, levels, notes

MARGIN, BAND, GAP, PADDING, INDENT = 6, 20, 20, 7, 9
HEAD, STAGE = "#fde9b8", "#d5e3f5"


class _Layout:
    def __init__(self, flow: Flow) -> None:
        self.flow, self.drawing = flow, Drawing[Line](TITLE)
        self.box_width = 168 if flow.arms[1:] else 214

    def left(self, column: int) -> float:
        return MARGIN + BAND + 10 + column * (self.box_width + GAP)

    def box(self, lines: Lines, column: int, top: float) -> Rectangle:
        x, y = self.left(column), top + PADDING
        for line in lines:
            indent = line.depth * INDENT
            words = f"{line.label} (n\u00a0=\u00a0{line.number:,}){line.marks}"
            rows = wrapped(words, self.box_width - 2 * PADDING - indent, hanging=INDENT / 2)
            for at, row in enumerate(rows):
                y += LEADING
                self.drawing.texts.append(Text(x + PADDING + indent + bool(at) * INDENT / 2, y - 3, row, about=line))
            y += 1.5
        shape = Rectangle(x, top, self.box_width, y + PADDING - 1.5 - top, is_dashed=lines[0].box in UNFINISHED)
        self.drawing.rectangles.append(shape)
        return shape

    def arrow(self, *points: tuple[float, float]) -> None:
        self.drawing.arrows.append(Arrow(points))

    def banner(self, shape: Rectangle, text: str, *, is_upright: bool = False) -> None:
        self.drawing.rectangles.append(shape)
        x, y = shape.centre + 3 * is_upright, shape.y + shape.height / 2 + 3 * (not is_upright)
        self.drawing.texts.append(Text(x, y, text, is_title=True, is_upright=is_upright))

    def sides(self, trunk: Rectangle, sides: list[Lines], column: int) -> float:
        """The first leaves from the trunk's box, and the others from the line below it. Returns the lowest edge."""
        first = self.box(sides[0], column, trunk.y)
        y = trunk.y + min(trunk.height, first.height) / 2
        self.arrow((trunk.right, y), (first.x, y))
        bottom = max(trunk.bottom, first.bottom)
        for lines in sides[1:]:
            side = self.box(lines, column, bottom + 8)
            self.arrow((trunk.centre, side.middle), (side.x, side.middle))
            bottom = side.bottom
        return bottom

    def heads(self) -> None:
        ways = [each.lower() for each in ARM_NAMES[: len(self.flow.arms)]]
        if not ways[1:] and any(source.kind == "other" for source in self.flow.arms[0].sources):
            ways = ["databases, registers and other methods"]
        for index, way in enumerate(ways):
            shape = Rectangle(self.left(2 * index), MARGIN, 2 * self.box_width + GAP, BAND, HEAD)
            self.banner(shape, f"Identification of studies via {way}")

    def draw(self) -> Drawing[Line]:
        self.heads()
        arms = [levels(self.flow, index) for index in range(len(self.flow.arms))]
        tops, trunks = [MARGIN + BAND + 10.0], [list[Rectangle]() for _ in arms]
        for across in zip(*arms, strict=True):
            bottom = tops[-1] + (76 if len(tops) == 1 else 0)  # Room for the stage's name.
            for index, level in enumerate(across):
                trunks[index].append(self.box(level.trunk, 2 * index, tops[-1]))
                bottom = max(bottom, self.sides(trunks[index][-1], level.sides, 2 * index + 1))
            tops.append(bottom + GAP)

        end = self.box(included(self.flow), 0, tops[-1])
        for upper, lower in (*pairwise([*trunks[0], end]), *(pair for rest in trunks[1:] for pair in pairwise(rest))):
            self.arrow((upper.centre, upper.bottom), (lower.centre, lower.y))
        bottom, hand = max(end.bottom, end.y + 54), by_hand(self.flow)
        for *_, last in trunks[1:]:
            y = end.y + 8 if hand else end.middle
            self.arrow((last.centre, last.bottom), (last.centre, y), (end.right, y))
        if hand:
            added = self.box(hand, 1, end.y + 16 * len(trunks[1:]))
            self.arrow((added.x, added.y + 12), (end.right, added.y + 12))
            bottom = max(bottom, added.bottom)

        stages = [("Identification", tops[0], tops[1] - GAP), ("Screening", tops[1], tops[-1] - GAP)]
        for name, top, low in (*stages, ("Included", tops[-1], bottom)):
            self.banner(Rectangle(MARGIN, top, BAND, low - top, STAGE), name, is_upright=True)
        self.drawing.width, y = self.left(2 * len(arms)) - GAP + MARGIN, bottom + 4
        for note in notes(self.flow):
            for row in wrapped(str(note), self.drawing.width - 2 * MARGIN):
                y += LEADING
                self.drawing.texts.append(Text(MARGIN, y, row))
        self.drawing.height = y + MARGIN
        return self.drawing


def layout(flow: Flow) -> Drawing[Line]:
    return _Layout(flow).draw()
