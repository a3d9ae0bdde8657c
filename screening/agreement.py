"""How well reviewers agreed before they saw each other's votes, and how their conflicts were settled."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby
from math import comb
from operator import itemgetter

from django.db.models import QuerySet

from consensus.agreement_statistics import Agreement, agreement
from reviews.models import Review
from screening.blinding import blind_votes
from screening.models import Case
from screening.rules import Ballot, Choice, Stage

WAYS = (Case.How.DISCUSSED, Case.How.THIRD, Case.How.LEAD, Case.How.EITHER)
_CATEGORY = {each.value: Ballot(each).as_outcome.choice for each in Choice}

Votes = tuple[tuple[int, str], ...]  # One record's blind choices, each after its reviewer's id, in the order of those.


@dataclass(frozen=True)
class Comparison:
    overall: Agreement
    pairs: dict[tuple[int, int], Agreement]  # By the reviewers' ids, the lower first.


@dataclass(frozen=True)
class StageAgreement(Comparison):
    stage: Stage
    settled: dict[Case.How, int]  # Conflicts, for each of `WAYS`.
    unsettled: int


def agreement_of(review: Review) -> list[StageAgreement]:
    """For each stage, with its pilots."""
    found = []
    for stage in Stage:
        cases = Case.objects.at(review, stage)
        compared, conflicts = compare(stage, cases), _conflicts(stage, cases)
        settled = {way: conflicts[way] for way in WAYS}
        found.append(StageAgreement(compared.overall, compared.pairs, stage, settled, conflicts[""]))
    return found


def differ(choices: Iterable[str]) -> bool:
    return len({_CATEGORY[each] for each in choices}) > 1


def compare(stage: Stage, cases: QuerySet[Case]) -> Comparison:
    """Overall, a record counts once however many voted on it: its pairs share its weight."""
    overall: dict[tuple[Choice, Choice], float] = defaultdict(float)
    pairs: dict[tuple[int, int], Counter[tuple[Choice, Choice]]] = defaultdict(Counter)
    for votes, count in Counter(votes for _, votes in _by_case(cases)).items():
        for (one, first), (other, second) in combinations(votes, 2):
            cell = _CATEGORY[first], _CATEGORY[second]
            pairs[one, other][cell] += count
            overall[cell] += count / comb(len(votes), 2)
    each_pair = {pair: agreement(counts, stage.outcomes) for pair, counts in pairs.items()}
    return Comparison(agreement(overall, stage.outcomes), each_pair)


def _by_case(cases: QuerySet[Case]) -> Iterator[tuple[int, Votes]]:
    rows = blind_votes(cases).order_by("case", "reviewer").values_list("case", "reviewer", "blind_choice")
    for case, votes in groupby(rows.iterator(), itemgetter(0)):
        yield case, tuple(map(itemgetter(1, 2), votes))


def _conflicts(stage: Stage, cases: QuerySet[Case]) -> Counter[str]:
    """By how each was settled, if it is. A later correction of votes that agreed was no conflict."""
    disputed = cases.filter(how__in=["", *WAYS]).exclude(state=Case.State.OPEN)
    ways, found = dict(disputed.values_list("pk", "how")), Counter[str]()
    for case, votes in _by_case(disputed):
        choices = [choice for _, choice in votes]
        is_about_reasons = stage is Stage.FULL_TEXTS and choices.count(Choice.EXCLUDE) > 1
        if case in ways and (differ(choices) or is_about_reasons):
            found[ways[case]] += 1
    return found
