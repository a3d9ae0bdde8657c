"""The small text of a chart: its size, and breaking it into lines."""

from exports.drawing import FONT_SIZE, text_width, wrapped

MARGIN, SIZE, LINE = 8, 7.5, 8.5
BASELINE = 2.6  # Below the middle of a line of text.


def width_of(words: str) -> float:
    return text_width(words) * SIZE / FONT_SIZE


def lines_of(words: str, width: float, most: int | None = None) -> list[str]:
    """Past `most` lines it loses its middle, since a label's end is what tells it from its neighbours."""
    words = " ".join(words.split())
    lines = [words] if width_of(words) <= width else wrapped(words, width * FONT_SIZE / SIZE)
    if most is None or len(lines) <= most:
        return lines
    ending = " ".join(lines[most - 1 :])[-int(width) :]
    while width_of(f"…{ending}") > width:
        ending = ending[1:]
    return [*lines[: most - 1], f"…{ending}"]
