"""The draft results of test accuracy studies and of predictor findings. Nothing is pooled."""

from collections import defaultdict
from collections.abc import Iterator

from consensus.agreed_types import AgreedReview
from extraction.accuracy import ACCURACY
from extraction.accuracy_facts import Proportion, TwoByTwo, two_by_twos
from studies.codebook import Codebook
from studies.names import in_order
from writeup.evidence import evidence_of, findings_of
from writeup.naming import Named, named_evaluations
from writeup.phrasing import counted, listed, paragraph, rounded, studies

_MOST_NAMED = 5


def _extent(name: str, found: list[Proportion | None]) -> str:
    values = sorted(rounded(float(each.value), 2) for each in found if each)
    if not values:
        return ""
    return f"{name} was {values[0]}" if values[0] == values[-1] else f"{name} ranged from {values[0]} to {values[-1]}"


def _test(name: str, evaluations: list[Named]) -> Iterator[str]:
    yield f"We extracted data on {name} from {studies(len({each.study.id for each in evaluations}))}."
    cutoffs: defaultdict[object, list[tuple[int, TwoByTwo]]] = defaultdict(list)
    for each in evaluations:
        for table in two_by_twos(each.part.values):
            if not table.subgroup and table.sensitivity and table.specificity:
                cutoffs[table.order].append((each.study.id, table))
    counts = {key: len(dict(group)) for key, group in cutoffs.items()}
    commonest = [cutoffs[key] for key, count in counts.items() if count == max(counts.values())]
    if len(commonest) == 1:
        tables = [table for _, table in commonest[0]]
        extents = [
            _extent("sensitivity", [each.sensitivity for each in tables]),
            _extent("specificity", [each.specificity for each in tables]),
        ]
        which = "the cut-off most often reported" if len(cutoffs) > 1 else "the only cut-off with complete counts"
        yield f"At {tables[0].cutoff}, {which} ({studies(max(counts.values()))}), {listed(extents)}."
    elif cutoffs:
        yield f"Complete counts were available at {len(cutoffs):,} cut-offs."


def accuracy(data: AgreedReview) -> Iterator[str]:
    """A paragraph for each index test."""
    tests = defaultdict(list)
    for each in named_evaluations(data, ACCURACY.key):
        tests[each.evaluation.model].append(each)
    return (paragraph(_test(name, tests[name])) for name in sorted(tests, key=in_order))


def findings(data: AgreedReview, codebook: Codebook) -> Iterator[str]:
    if not (found := findings_of(data, codebook)):
        return
    evidence = sorted(evidence_of(data, codebook), key=lambda each: -each.supporting)
    yield (
        f"We extracted {counted(len(found), 'finding')} from {studies(len({each.study.id for each in found}))}, "
        f"on {counted(len(evidence), 'construct')}."
    )
    if repeated := [each for each in evidence if each.supporting > 1]:
        named = listed(
            f"{each.name} ({each.supporting} of {studies(each.examining)})" for each in repeated[:_MOST_NAMED]
        )
        yield (
            f"{counted(len(repeated), 'construct')} had a significant association, prognostic or with the effect of "
            f"treatment, in two or more studies{', including' if repeated[_MOST_NAMED:] else ':'} {named}."
        )
