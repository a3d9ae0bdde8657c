"""An analysis of test accuracy, computed from the agreed tables. Each model is fitted only when it is asked for."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from consensus.agreed_types import AgreedReview
from exports.text import counted
from studies.names import fold
from synthesis.accuracy.groupings import grouped, moderators_of_tests, split
from synthesis.accuracy.rows import Entry, LeftOut, rows_of_test
from synthesis.accuracy.spec import AccuracySpec
from synthesis.statistics.bivariate import Fit, fit
from synthesis.statistics.roc import Difference, compare_subgroups

OWN_SUBGROUPS = "Subgroups within studies"


@lru_cache(maxsize=512)
def _fitted(tables: tuple[tuple[int, int, int, int], ...]) -> Fit:
    return fit(tables)


def studies(count: int) -> str:
    return counted(count, "study", "studies")


@dataclass(frozen=True, eq=False)
class Group:
    """Tables of different people at one cut-off."""

    name: str
    entries: Sequence[Entry]
    least: int

    @property
    def studies(self) -> int:
        return len({each.sample.study.id for each in self.entries})

    @property
    def people(self) -> int:
        return sum(sum(each.counts) for each in self.entries)

    @property
    def cases(self) -> int:
        return sum(each.table.cases or 0 for each in self.entries)

    @cached_property
    def fit(self) -> Fit | None:
        return _fitted(tuple(each.counts for each in self.entries)) if self.studies >= self.least else None

    @property
    def point(self) -> tuple[float, float] | None:
        """The summary sensitivity and specificity."""
        if self.fit and self.fit.sensitivity and self.fit.specificity:
            return self.fit.sensitivity.estimate, self.fit.specificity.estimate
        return None

    @property
    def remarks(self) -> list[str]:
        if not self.fit:
            return [f"Not pooled: {studies(self.studies)}, and this analysis asks for at least {self.least}."]
        unused = [f"{self.entries[each.index].label} is not in the model. {each.reason}" for each in self.fit.left_out]
        return [*unused, *self.fit.remarks]


@dataclass(frozen=True, eq=False)
class Comparison:
    title: str
    groups: Sequence[Group]
    unknown: Sequence[Entry] = ()  # With no agreed answer to split them by.
    is_within_studies: bool = False
    is_at_median: bool = False

    @cached_property
    def difference(self) -> Difference | None:
        """None within studies: such subgroups may overlap, and share their studies' effects."""
        fits = {each.name: each.fit for each in self.groups if each.fit}
        return None if self.is_within_studies else compare_subgroups(fits)


class Result:
    def __init__(self, data: AgreedReview, spec: AccuracySpec) -> None:
        self.data, self.spec = data, spec
        self.rows = rows_of_test(data, spec)
        self.test = self.rows.test or "the index test"
        every = sorted([*self.rows.whole, *self.rows.parts], key=lambda each: each.table.order)
        at_cutoff = grouped({each: each.cutoff for each in every}).items()
        self.cutoffs = [
            Group(name, [each for each in entries if not each.table.subgroup], spec.least_to_pool)
            for name, entries in sorted(at_cutoff, key=lambda each: each[1][0].table.order)
        ]
        self._asked = next((each for each in self.cutoffs if fold(each.name) == fold(spec.cutoff)), None)
        self.chosen = self._asked or self._best_reported()

    def _best_reported(self) -> Group | None:
        """The middle one of those with the most studies. Choosing by accuracy would flatter the test."""
        most = max((each.studies for each in self.cutoffs), default=0)
        tied = [each for each in self.cutoffs if each.studies == most]
        return tied[(len(tied) - 1) // 2] if tied else None

    @property
    def is_chosen_by_hand(self) -> bool:
        return self._asked is not None

    @cached_property
    def scores(self) -> list[Group]:
        """The cut-offs that are numbers, and have whole samples."""
        return [each for each in self.cutoffs if each.entries and each.entries[0].table.score is not None]

    @cached_property
    def pooled(self) -> list[Group]:
        return [each for each in self.cutoffs if each.point]

    @property
    def highest_sum(self) -> Group | None:
        """By Youden's index, if there is a choice."""
        return max(self.pooled, key=lambda each: sum(each.point or ())) if self.pooled[1:] else None

    @cached_property
    def comparisons(self) -> list[Comparison]:
        if not (chosen := self.chosen):
            return []
        found = []
        if own := {each: each.table.subgroup for each in self.rows.parts if fold(each.cutoff) == fold(chosen.name)}:
            found.append(Comparison(OWN_SUBGROUPS, self._groups(grouped(own)), is_within_studies=True))
        known = moderators_of_tests(self.data.forms) if self.spec.moderators and chosen.entries else {}
        for moderator in filter(None, map(known.get, self.spec.moderators)):
            groups, unknown = split(chosen.entries, moderator, self.data)
            found.append(Comparison(moderator.label, self._groups(groups), unknown, is_at_median=moderator.is_number))
        return found

    def _groups(self, entries: dict[str, list[Entry]]) -> list[Group]:
        return [Group(name, each, self.spec.least_in_group) for name, each in entries.items()]

    @cached_property
    def left_out(self) -> list[LeftOut]:
        """Also the subgroups' tables, a line for each sample."""
        parts = Counter(each.sample for each in self.rows.parts)
        reason = "Subgroups are analysed apart, at the chosen cut-off, and never pooled with whole samples."
        apart = (f"{sample.label}, {counted(count, 'table')} of subgroups" for sample, count in parts.items())
        return [*self.rows.left_out, *(LeftOut(label, reason) for label in apart)]

    @cached_property
    def cautions(self) -> list[str]:
        return [*self._about_the_spec(), *self._about_cutoffs(), *self._about_samples()]

    def _about_the_spec(self) -> Iterator[str]:
        if not self.rows.test:
            yield "No included study evaluates this analysis’s index test any more."
        if self.spec.cutoff and self.chosen and not self._asked:
            yield f"No table is left at cut-off {self.spec.cutoff}, so cut-off {self.chosen.name} is shown."
        if self.spec.moderators and (gone := set(self.spec.moderators) - set(moderators_of_tests(self.data.forms))):
            yield f"The forms no longer have {counted(len(gone), 'item')} that this analysis asks for subgroups by."

    def _about_cutoffs(self) -> Iterator[str]:
        if len({frozenset(each.sample for each in group.entries) for group in self.cutoffs if group.entries}) > 1:
            yield (
                "The cut-offs rest on different studies, so their estimates cannot be compared directly. Studies tend "
                "to report the cut-offs that did best for them, which overstates accuracy."
            )
        points = [(each.name, each.point) for each in self.scores if each.point]
        for (one, before), (other, after) in pairwise(points):
            changes = [round(new, 2) - round(old, 2) for old, new in zip(before, after, strict=True)]
            if changes[0] * changes[1] > 0:
                yield (
                    f"From cut-off {one} to {other}, summary sensitivity and specificity both "
                    f"{'rise' if changes[0] > 0 else 'fall'}, which cannot happen in any one sample."
                )
        others = [f"“{each.name}”" for each in self.cutoffs if each.entries and each not in self.scores]
        if others and self.scores:
            yield (
                f"Analysed apart, because they are not plain scores: {', '.join(others)}. Only a number, alone or "
                "after ≥, is read as the lowest positive score."
            )

    def _about_samples(self) -> Iterator[str]:
        samples = dict.fromkeys(each.sample for each in self.rows.whole)
        counts = Counter(each.study.label for each in samples)
        if several := [label for label, count in counts.items() if count > 1]:
            yield f"Separate samples of one study are pooled as if they were independent: {'; '.join(several)}."
