"""The saved analyses as parts of the write-up. Each kind says what its files and its paragraphs are."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from exports.prose import Passage
from synthesis.models import Analysis
from writeup import analyses_performance
from writeup.analyses_saved import ANALYSES, Saved
from writeup.export import Export
from writeup.material import Material


class Kind(Protocol):
    def exports(self, saved: Saved, material: Material) -> Iterable[Export]:
        """Listed for every page of the write-up, so it computes nothing. Each name is from `Saved.name`."""

    def methods(self, saved: Saved, material: Material) -> Iterable[str]: ...

    def results(self, saved: Saved, material: Material) -> Iterable[str]: ...


def _kind(saved: Saved) -> Kind:
    if saved.kind == Analysis.Kind.PERFORMANCE:
        return analyses_performance
    from writeup import analyses_accuracy  # It loads numpy.

    return analyses_accuracy


def _each(material: Material) -> Iterator[tuple[Saved, Kind]]:
    for saved in material[ANALYSES] if material.has(ANALYSES) else []:
        yield saved, _kind(saved)


def analysis_exports(material: Material) -> list[Export]:
    return [export for saved, kind in _each(material) for export in kind.exports(saved, material)]


def methods_passages(material: Material) -> list[Passage]:
    return [Passage(saved.heading, [*kind.methods(saved, material)]) for saved, kind in _each(material)]


def results_passages(material: Material) -> list[Passage]:
    return [Passage(saved.heading, [*kind.results(saved, material)]) for saved, kind in _each(material)]
