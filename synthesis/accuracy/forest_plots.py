"""Sensitivity and specificity side by side, a row for each study, with its counts and ratings."""

from collections.abc import Sequence
from typing import Literal

from exports.drawing import Line, Mark, Text, curve, diamond, square
from exports.small_print import BASELINE, LINE, MARGIN, SIZE, lines_of, width_of
from synthesis.accuracy.printing import exact, share
from synthesis.accuracy.results import Group, Result
from synthesis.accuracy.rows import Domain, Entry
from synthesis.accuracy.tables import at_chosen
from synthesis.axes import Axis, draw_across, ticks
from synthesis.forest import GAP, INK, ROW
from synthesis.plots_notes import RISK_LOOKS, Plot, add_risk_key, finish, nothing
from synthesis.statistics.bivariate import Interval

PANEL, PRINTED, RATING, WIDEST_LABEL = 100, 72, 13, 150
NO_TABLES = "No agreed 2×2 table can be used yet."


def paired_forest(result: Result) -> Plot:
    title = f"Forest plots of {at_chosen(result)}"
    if not result.chosen or not result.chosen.entries:
        return nothing(title, "No whole sample has a table at this cut-off." if result.chosen else NO_TABLES)
    return _draw(title, [("", result.chosen)], result.rows.domains, result.chosen.remarks)


def subgroup_forest(result: Result) -> Plot:
    title = f"Forest plots of {at_chosen(result)}, by subgroup"
    sections = [(f"{each.title}: {group.name}", group) for each in result.comparisons for group in each.groups]
    if not sections:
        return nothing(title, "There are no subgroups at this cut-off.")
    note = f"A subgroup is pooled if it has at least {result.spec.least_in_group} studies."
    return _draw(title, sections, result.rows.domains, [note])


def _label(entry: Entry) -> str:
    return entry.sample.label + "".join(f" ({each})" for each in entry.remarks)


class _Layout:
    def __init__(self, plot: Plot, entries: Sequence[Entry], domains: Sequence[Domain]) -> None:
        self.plot, self.y = plot, float(MARGIN)
        self.labels = min(WIDEST_LABEL, max(70, *(width_of(_label(each)) for each in entries)))
        x, self.counts = MARGIN + self.labels, []
        for column in zip(*(each.counts for each in entries), strict=True):
            x += 5 + max(width_of("TN"), width_of(f"{max(column):,}"))
            self.counts.append(x)
        self.axes = []
        for _ in range(2):
            x += GAP + PRINTED
            self.axes.append(Axis(ticks(0, 1, 5), x + 4, x + 4 + PANEL))
            x += 4 + PANEL
        self.ratings = [x + GAP + RATING * (place + 0.5) for place in range(len(domains))]
        plot.width = x + GAP + RATING * len(domains) + MARGIN

    def write(
        self, x: float, y: float, words: str, is_bold: bool = False, align: Literal["left", "center", "right"] = "left"
    ) -> None:
        self.plot.texts.append(Text(x, y + BASELINE, words, size=SIZE, is_bold=is_bold, align=align))

    def row(self, label: str, counts: Sequence[str] = (), printed: Sequence[str] = (), is_bold: bool = False) -> float:
        """Writes its text, and gives its middle. A label alone may run across."""
        lines = lines_of(label, self.labels if printed else self.plot.width - 2 * MARGIN, 3)
        for place, line in enumerate(lines):
            self.write(MARGIN, self.y + ROW / 2 + LINE * place, line, is_bold)
        height = ROW + LINE * (len(lines) - 1)
        middle = self.y + height / 2
        for x, words in zip(self.counts, counts, strict=False):
            self.write(x, middle, words, is_bold, "right")
        for axis, words in zip(self.axes, printed, strict=False):
            self.write(axis.start - 4 - PRINTED, middle, words, is_bold)
        self.y += height
        return middle

    def entry(self, entry: Entry) -> None:
        found = [exact(entry.table.sensitivity), exact(entry.table.specificity)]
        y = self.row(_label(entry), [f"{each:,}" for each in entry.counts], [*map(share, found)])
        for axis, each in zip(self.axes, found, strict=True):
            if each:
                self.plot.shapes.append(curve([(axis.place(each.lower), y), (axis.place(each.upper), y)]))
                self.plot.shapes.append(square(axis.place(each.estimate), y, 4, INK))
        ratings = zip(self.ratings, entry.sample.ratings, strict=True)
        self.plot.marks += [Mark(x, y, RISK_LOOKS[rating]) for x, rating in ratings]

    def summary(self, found: Sequence[Interval | None]) -> None:
        self.y += 2
        y = self.row("Summary", (), [*map(share, found)], is_bold=True)
        for axis, each in zip(self.axes, found, strict=True):
            if each:
                left, middle, right = map(axis.place, (each.lower, each.estimate, each.upper))
                self.plot.shapes.append(diamond(left, middle, right, y, fill=INK))

    def grid(self, top: float) -> None:
        places = (x for axis in self.axes for x, _ in axis.labelled)
        self.plot.lines += [Line((x, top), (x, self.y), is_faint=True) for x in places]


def _draw(title: str, sections: Sequence[tuple[str, Group]], domains: Sequence[Domain], notes: Sequence[str]) -> Plot:
    plot, entries = Plot(title), [each for _, group in sections for each in group.entries]
    layout = _Layout(plot, entries, domains)
    y = layout.row("Study", ["TP", "FP", "FN", "TN"], ["Sensitivity (95% CI)", "Specificity (95% CI)"], is_bold=True)
    for x, domain in zip(layout.ratings, domains, strict=True):
        layout.write(x, y, domain.code, True, "center")
    plot.lines.append(Line((MARGIN, layout.y + 1), (plot.width - MARGIN, layout.y + 1)))
    for heading, group in sections:
        layout.y += 4
        if heading:
            layout.row(heading, is_bold=True)
        top = layout.y
        for entry in group.entries:
            layout.entry(entry)
        if group.fit:
            layout.summary([group.fit.sensitivity, group.fit.specificity])
        layout.y += 2
        layout.grid(top)
    for axis, measure in zip(layout.axes, ("Sensitivity", "Specificity"), strict=True):
        draw_across(plot, axis, layout.y, measure)
    plot.height = layout.y + 26
    add_risk_key(plot, (rating for each in entries for rating in each.sample.ratings))
    key = "QUADAS-2 domains. " * bool(domains) + " ".join(f"{each.code}: {each.name}." for each in domains)
    return finish(plot, [f"{title}.", key, "Each study has exact (Clopper–Pearson) intervals.", *notes])
