"""The tables of agreement between reviewers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from consensus.agreement import tallies_of
from consensus.agreement_statistics import Agreement
from consensus.definition import Form, Item
from consensus.tallies import FormTally, Tally, Way, compared, label_of
from exports.table import Cell, Heading, Note, Plain, Row, Table
from probast.signals import is_signalling
from reviews.models import Review
from screening.agreement import agreement_of
from screening.models import Case
from screening.rules import Stage
from writeup.export import Export, Group
from writeup.material import Material, Source
from writeup.phrasing import counted, listed, rounded

UNDEFINED, NOT_APPLICABLE = "Not defined", "Not applicable"
MOST_DISPUTED = 30
_WAYS = {
    Way.DISCUSSION: "Settled by discussion",
    Way.THIRD: "Settled by third reviewer",
    Way.OTHERWISE: "Settled otherwise",
    Way.OPEN: "Still open",
}
_COLUMNS = ("Item", "Studies", "Evaluations", "Pairs", "Agreement (%)", "Kappa", "95% CI", "AC1", *_WAYS.values())
_BASIS = (
    "Only answers that two reviewers gave blind are counted, as they stood when they were revealed, whether or not "
    "the study is agreed yet. Excluded studies, free text, and items that either reviewer did not answer are left out."
)
_NOTHING = "There is nothing to compare until two reviewers have both submitted blind answers."


@dataclass
class StageTally:
    stage: Stage
    statistics: Agreement
    ways: Counter[Way]


def _stages(review: Review) -> list[StageTally]:
    found = []
    for each in agreement_of(review):
        ways = Counter({Way.OPEN: each.unsettled})
        for how, count in each.settled.items():
            ways[{Case.How.DISCUSSED: Way.DISCUSSION, Case.How.THIRD: Way.THIRD}.get(how, Way.OTHERWISE)] += count
        found.append(StageTally(each.stage, each.overall, ways))
    return found


TALLIES = Source("agreement", "The agreement between reviewers", dict[str, FormTally], tallies_of)
STAGES = Source("screening_agreement", "The agreement in screening", list[StageTally], _stages)


def every_item(form: Form) -> list[Item]:
    return [item for section in form.sections for item in compared(section)]


def scales(form: Form) -> dict[str, list[Item]]:
    """The sets of items that share their options, and so have a kappa together."""
    items = every_item(form)
    judgements = [item for item in items if any(each.tone for each in item.options)]
    found = {
        "quality judgements": [item for item in judgements if item.key.endswith("_quality")],
        "risk-of-bias judgements": [item for item in judgements if item.key.endswith("_rob")],
        "applicability judgements": [item for item in judgements if item.key.endswith("_app")],
        "signalling questions": [item for item in items if item.number and is_signalling(item)],
    }
    return {name: each for name, each in found.items() if each}


def _has_families(item: Item) -> bool:
    return any(each.family for each in item.options)


def _statistics(found: Agreement) -> list[Plain]:
    kappa = found.kappa
    return [
        UNDEFINED if found.percent is None else rounded(found.percent, 1),
        rounded(kappa.value, 2) if kappa else UNDEFINED,
        interval(found) or UNDEFINED,
        UNDEFINED if found.ac1 is None else rounded(found.ac1, 2),
    ]


def interval(found: Agreement) -> str:
    """A standard error of zero, as with no difference at all, says nothing about precision."""
    kappa = found.kappa
    return f"{rounded(kappa.lower, 2)} to {rounded(kappa.upper, 2)}" if kappa and round(kappa.se, 9) else ""


def _rows(label: str, tally: FormTally, items: Sequence[Item], *, has_scale: bool, is_sum: bool) -> Iterator[Row]:
    total = tally.of(items)
    if total.percent is None:
        return
    basis = [len(total.studies), len(total.evaluations) or NOT_APPLICABLE, total.count]
    figures = _statistics(tally.statistics(items)) if has_scale else [rounded(total.percent, 1), *[NOT_APPLICABLE] * 3]
    yield [Cell(label, strong=is_sum), *basis, *figures, *(total.ways[way] for way in _WAYS)]
    if has_scale and all(map(_has_families, items)):
        merged = _statistics(tally.statistics(items, by_family=True))
        yield [f"{label if is_sum else items[0].number or label}, ignoring “probably”", *basis, *merged, *[None] * 4]


def _form_rows(tally: FormTally) -> Iterator[Row | Heading]:
    form, pooled = tally.form, scales(tally.form)
    yield Heading(form.title)
    for name, items in pooled.items():
        yield from _rows(f"All {name}", tally, items, has_scale=True, is_sum=True)
    yield from _rows(f"All {form.title} items", tally, every_item(form), has_scale=False, is_sum=True)
    for section in form.sections:
        if items := [item for item in compared(section) if item.key in tally.items]:
            yield Heading(section.title, minor=True)
            for item in items:
                yield from _rows(item.title, tally, [item], has_scale=bool(item.options), is_sum=False)
            if len(items) > 1 and not pooled:
                yield from _rows(f"{section.title}: all items", tally, items, has_scale=False, is_sum=True)


def _notes(tallies: Sequence[FormTally]) -> Iterator[str]:
    yield _BASIS
    yield (
        "Kappa is unweighted. It is not defined where both reviewers only ever gave one and the same answer, nor is "
        "its interval where the standard error is zero. Intervals take the pairs as independent, so they are too "
        "narrow where a study gives several. Numbers, and totals of items with different options, have a percentage "
        "only. Where several options can be chosen, the whole choice must match."
    )
    if any(_has_families(item) for each in tallies for item in every_item(each.form)):
        yield (
            "Yes and Probably yes count as different, and so do No and Probably no, except in the rows marked "
            "“ignoring ‘probably’”."
        )
    yield (
        "Settled otherwise: by one person, by the rule that either reviewer’s inclusion stands, or by a decision on "
        "another item. A decision counts once it is recorded. In screening, a pair is a record, Maybe counts as "
        "Include, and different reasons for excluding a full text are settled, but do not lower agreement."
    )
    for each in tallies:
        titles = {section.key: section.title for section in each.form.sections}
        if lone := [f"{count:,} in {titles[key]}" for key, count in each.lone_rows.items() if key in titles]:
            yield f"{each.form.title} rows that match none of the other reviewer’s are left out: {listed(lone)}."


def agreement_table(material: Material) -> Table:
    rows: list[Row | Heading] = []
    if stages := [each for each in material[STAGES] if each.statistics.count]:
        rows.append(Heading("Screening"))
    for each in stages:
        basis: list[Plain] = [each.stage.label, NOT_APPLICABLE, NOT_APPLICABLE, each.statistics.count]
        rows.append([*basis, *_statistics(each.statistics), *(each.ways[way] for way in _WAYS)])
    tallies = [each for each in material[TALLIES].values() if each.items]
    rows += [row for each in tallies for row in _form_rows(each)]
    key = "Pairs: pairs of answers compared. Kappa: Cohen’s kappa. CI: confidence interval of kappa. AC1: Gwet’s AC1."
    notes = list(map(Note, _notes(tallies) if rows else [_NOTHING]))
    return Table("agreement", "Agreement between reviewers", [list(map(Cell, _COLUMNS))], rows, key, notes)


def _commonest(item: Item, tally: Tally) -> tuple[str, int]:
    """Whichever reviewer gave which."""
    pairs: Counter[tuple[str, ...]] = Counter()
    for pair, count in tally.pairs.items():
        if pair[0] != pair[1]:
            pairs[tuple(sorted(label_of(item, each) for each in pair))] += count
    labels, count = min(pairs.items(), key=lambda each: (-each[1], each[0]))
    return " / ".join(labels), count


def disputed_table(material: Material) -> Table:
    found = [
        (each.form, item, tally)
        for each in material[TALLIES].values()
        for item in every_item(each.form)
        if (tally := each.items.get(item.key)) and tally.differences
    ]
    # By share, so that items of a repeating section do not lead only because they are asked more often. Two further
    # pairs are supposed to agree, which keeps one difference in one pair from coming first.
    found.sort(key=lambda each: -each[2].differences / (each[2].count + 2))
    rows: list[Row] = [
        [
            *(item.title, f"{form.title}, {form.section_of[item.key].title}", len(tally.studies), tally.count),
            *(tally.differences, rounded(100 * tally.differences / tally.count, 1), *_commonest(item, tally)),
            *(tally.ways[Way.THIRD], tally.ways[Way.OPEN]),
        ]
        for form, item, tally in found[:MOST_DISPUTED]
    ]
    notes = [_BASIS, "Items are ordered by the share of pairs that differ, with less weight where pairs are few."]
    if not rows:
        notes = [_BASIS, "No answers differed."] if any(t.items for t in material[TALLIES].values()) else [_NOTHING]
    if rest := found[MOST_DISPUTED:]:
        notes.append(f"Not shown: {counted(len(rest), 'item')} disputed less often. The agreement table has them all.")
    columns = (
        *("Item", "Section", "Studies", "Pairs", "Differences", "Differing (%)", "Commonest pair of answers", "Times"),
        *(_WAYS[Way.THIRD], _WAYS[Way.OPEN]),
    )
    head = [list(map(Cell, columns))]
    return Table("disputed-items", "Items most often disputed", head, rows, notes=list(map(Note, notes)), prose=True)


EXPORTS = [
    Export(
        name="agreement",
        title="Agreement between reviewers",
        summary="Percent agreement, kappa and AC1 for screening and for each item, and how differences were settled.",
        group=Group.METHODS,
        table=agreement_table,
        is_sparse=True,
    ),
    Export(
        name="disputed-items",
        title="Items most often disputed",
        summary="Where reviewers differ most, and how: what to clarify after a pilot.",
        group=Group.METHODS,
        table=disputed_table,
    ),
]
