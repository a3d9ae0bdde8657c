"""An analysis's plots and downloads as its page shows them. Each plot is drawn only if the template asks for it."""

from dataclasses import dataclass
from typing import NamedTuple

from exports.svg_writer import Inline, inline
from synthesis import plots
from synthesis.plots_notes import Plot
from synthesis.results_types import Explained, Result
from synthesis.wording import export_name, moderator_part


class Shown(NamedTuple):
    """For the template `synthesis/_plot.html`."""

    name: str  # In the write-up.
    drawing: Inline


@dataclass(frozen=True)
class Plots:
    result: Result
    analysis: int

    def _shown(self, part: str, plot: Plot) -> Shown:
        return Shown(export_name(self.analysis, part), inline(plot))

    def forest(self) -> Shown:
        return self._shown("forest", plots.forest(self.result))

    def funnel(self) -> Shown:
        return self._shown("funnel", plots.funnel(self.result))

    def leave_one_out(self) -> Shown:
        return self._shown("leave-one-out", plots.leave_one_out(self.result))

    def explained(self) -> list[tuple[Explained, Shown]]:
        return [
            (each, self._shown(moderator_part(each.key), plots.by_moderator(self.result, each)))
            for each in self.result.explained
        ]

    def names(self) -> dict[str, str]:
        return {part or "table": export_name(self.analysis, part) for part in ("", "input", "script")}
