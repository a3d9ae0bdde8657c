"""A bar for each construct or predictor. This loads matplotlib, so import it only for a download."""

from textwrap import fill

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from writeup.predictor_use import Counted, Status, Use

MOST_BARS = 40  # What fits a page.
_WIDTH, _LINE, _GAP, _MARGINS = 6.7, 0.125, 0.07, 1.0  # Inches.
_LABEL_LENGTH = 48
_INK = "#2f36a3"


def _label(counted: Counted) -> str:
    return fill(counted.name, _LABEL_LENGTH, max_lines=2, placeholder="…") + (" *" if counted.members else "")


def _footnote(use: Use, shown: list[Counted]) -> str:
    lines = ["* A construct: any of its predictors."] if any(each.members for each in shown) else []
    if rest := use.counted[len(shown) :]:
        most = rest[0].count(Status.FINAL)
        share = f"each in at most {most} final model{'s' * (most != 1)}" if most else "in no final model"
        lines.append(f"Not shown: {len(rest)} more, {share}.")
    if use.unlisted:
        lines.append(f"Models left out, as their predictors were not extracted: {len(use.unlisted)}.")
    if partial := sum(model.is_partial for model in use.models):
        lines.append(f"Models whose final predictors were not all extracted: {partial}.")
    if reopened := sum(model.is_reopened for model in use.models):
        lines.append(f"Models whose predictors are under correction: {reopened}.")
    return fill(" ".join(lines), 125)


def _shown(use: Use) -> list[Counted]:
    """Ends between two counts where it can, so that the alphabet does not choose among equals."""
    if len(use.counted) <= MOST_BARS:
        return use.counted
    cut = use.counted[MOST_BARS].count(Status.FINAL)
    above = [each for each in use.counted[:MOST_BARS] if each.count(Status.FINAL) > cut]
    return above if len(above) >= MOST_BARS // 4 else use.counted[:MOST_BARS]


def draw(use: Use, figure: Figure) -> None:
    shown = _shown(use)
    if not shown:
        figure.set_size_inches(_WIDTH, _MARGINS)
        figure.text(0.5, 0.5, "No predictors are agreed yet.", ha="center", va="center")
        return
    labels, places, footnote = list(map(_label, shown)), range(len(shown)), _footnote(use, shown)
    pitch = _GAP + _LINE * max(len(label.splitlines()) for label in labels)
    figure.set_size_inches(_WIDTH, min(9.5, _MARGINS + pitch * len(shown) + _LINE * len(footnote.splitlines())))
    figure.set_layout_engine("constrained")
    axes = figure.add_subplot()
    finals = [each.count(Status.FINAL) for each in shown]
    candidates = [each.count(Status.CANDIDATE) for each in shown]
    axes.barh(places, finals, 0.7, color=_INK, edgecolor=_INK, linewidth=0.6, label="In the final model")
    if any(candidates):
        axes.barh(places, candidates, 0.7, finals, color="white", edgecolor=_INK, linewidth=0.6, label="Candidate only")
        figure.legend(loc="outside upper right", ncols=2, frameon=False)
    for place, final, candidate in zip(places, finals, candidates, strict=True):
        words = f"{final} + {candidate}" if candidate else str(final)
        axes.annotate(words, (final + candidate, place), (3, 0), textcoords="offset points", va="center", fontsize=8)
    axes.set_yticks(places, labels, fontsize=8, linespacing=0.95)
    axes.set_ylim(len(shown) - 0.4, -0.6)
    axes.set_xlim(0, 1.15 * max(1, *(len(each.models) for each in shown)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel(f"Number of models, of {len(use.models)} with predictors extracted")
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right"]].set_visible(False)
    if footnote:
        figure.supxlabel(footnote, x=0.01, ha="left", fontsize=7)
