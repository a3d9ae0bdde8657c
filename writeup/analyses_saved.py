"""The saved analyses as a snapshot keeps them, and what the exports of every kind have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from exports.drawing import Drawing
from reviews.models import Review
from synthesis.models import Analysis
from synthesis.wording import export_name
from writeup.export import CSV, FIGURES, XLSX, Export, Group
from writeup.material import Material, Source

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Saved:
    id: int
    title: str
    kind: str
    spec: str  # Its kind's struct, as JSON.

    @property
    def heading(self) -> str:
        return f"Meta-analysis: {self.title}"

    def name(self, part: str = "") -> str:
        return export_name(self.id, part)

    def export(self, part: str, title: str, summary: str, **fields: Any) -> Export:
        title = f"{self.title}: {title}"
        return Export(
            name=self.name(part), title=title, summary=summary, group=Group.ANALYSES, is_sparse=True, **fields
        )

    def figure(
        self, part: str, title: str, summary: str, draw: Callable[[Material], Drawing[Any]], **fields: Any
    ) -> Export:
        formats = (*FIGURES, XLSX, CSV) if "table" in fields else FIGURES
        return self.export(part, title, summary, formats=formats, figure=partial(_paint, draw), **fields)


def _paint(draw: Callable[[Material], Drawing[Any]], material: Material, figure: "Figure") -> None:
    from exports.figures import paint

    paint(draw(material), figure)


def _read(review: Review) -> list[Saved]:
    current = Analysis.objects.filter(review=review, retired_at=None)
    return [Saved(*row) for row in current.values_list("pk", "title", "kind", "spec")]


ANALYSES = Source("analyses", "The saved analyses", list[Saved], _read)
