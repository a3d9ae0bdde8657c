"""Who did what in a review, and how. Only finished work is counted, so nothing here is blind."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from django.db.models import Count, Q, QuerySet

from consensus.agreement import independent_rounds
from consensus.blinding import ORIGINALS, visible_sheets
from consensus.models import Decision, Round, Sheet
from consensus.modes import Mode
from consensus.relevance import studies_needing
from consensus.topics import Action
from consensus.versions import current_forms
from references.models import Search
from reviews.models import Review, User
from screening.blinding import blind_votes, visible_steps, visible_votes
from screening.flow_counting import sources_of
from screening.models import Case, Ranking, Step
from screening.rules import Stage
from writeup.material import Source
from writeup.phrasing import initials


class Manner(StrEnum):
    INDEPENDENT = "independent"
    UNBLINDED = "unblinded"
    CHECKED = "checked"
    SINGLE = "single"
    MIXED = "mixed"  # Parts of one study were done in different ways.
    IMPORTED = "imported"


@dataclass
class Work:
    count: int = 0  # Of records, reports or studies.
    people: set[str] = field(default_factory=set)
    checkers: set[str] = field(default_factory=set)


@dataclass
class Searched:
    kind: str
    name: str
    dates: list[date]


@dataclass
class Screened:
    work: dict[Manner, Work]
    piloted: int
    is_ranked: bool
    thirds: set[str]


@dataclass
class Completed:
    title: str
    work: dict[Manner, Work] = field(default_factory=dict)
    sampled: int = 0  # Independent studies that were drawn at random.
    corrected: int = 0
    waived: int = 0
    unfinished: int = 0
    thirds: set[str] = field(default_factory=set)


@dataclass
class Conduct:
    title: str
    source: str
    searches: list[Searched]
    stages: dict[Stage, Screened]
    forms: dict[str, Completed]


def conduct_of(review: Review) -> Conduct:
    people = initials({each.pk: str(each) for each in User.objects.filter(memberships__review=review)})
    names = defaultdict(lambda: "a former member", people)
    dates = dict(Search.objects.filter(review=review).values_list("pk", "searched_on"))
    searches = [
        Searched(source.kind, source.name, sorted({day for pk in pks if (day := dates.get(pk))}))
        for source, pks in sources_of(review).items()
    ]
    stages = {stage: _screened(review, stage, names) for stage in Stage}
    return Conduct(review.title, review.source, searches, stages, _completed(review, names))


def _screened(review: Review, stage: Stage, names: Mapping[int, str]) -> Screened:
    def named(pks: Iterable[int]) -> set[str]:
        return {names[pk] for pk in pks if pk}

    decided = Case.objects.at(review, stage).exclude(outcome="")
    is_single, is_imported = Q(how=Case.How.SINGLE), Q(how=Case.How.IMPORTED)
    totals = decided.aggregate(
        all=Count("pk"),
        single=Count("pk", filter=is_single),
        imported=Count("pk", filter=is_imported),
        piloted=Count("pk", filter=Q(is_pilot=True) & ~is_imported),
    )
    votes = blind_votes(decided.exclude(is_single | is_imported))
    twice = votes.values("case").annotate(votes=Count("pk")).filter(votes__gt=1).values("case")
    alone = visible_votes(None).filter(case__in=decided.filter(is_single))
    dual = twice.count()
    work = {
        Manner.INDEPENDENT: Work(
            dual, named(votes.filter(case__in=twice).values_list("reviewer", flat=True).distinct())
        ),
        Manner.SINGLE: Work(totals["single"], named(alone.values_list("reviewer", flat=True).distinct())),
        Manner.UNBLINDED: Work(totals["all"] - dual - totals["single"] - totals["imported"]),
        Manner.IMPORTED: Work(totals["imported"]),
    }
    rulings = visible_steps(None).filter(case__in=decided.filter(how=Case.How.THIRD), kind=Step.Kind.DECIDE)
    return Screened(
        {manner: each for manner, each in work.items() if each.count},
        totals["piloted"],
        Ranking.objects.filter(plan__review=review, plan__stage=stage).exclude(learned_at=None).exists(),
        named(rulings.values_list("by", flat=True)),
    )


def _completed(review: Review, names: Mapping[int, str]) -> dict[str, Completed]:
    found = {key: Completed(form.title) for key, form in current_forms(review).items()}
    rounds = Round.objects.filter(assignment__study__in=review.studies.included(), assignment__key__in=found)
    independent = set(independent_rounds(review).values_list("pk", flat=True))
    authors = defaultdict(list)
    sheets = visible_sheets(None).filter(round__in=rounds, kind__in=ORIGINALS, author__isnull=False)
    for pk, kind, author in sheets.values_list("round", "kind", "author"):
        authors[pk].append((kind, names[author]))
    decisions = Decision.objects.filter(round__in=rounds).exclude(action__in=[Action.REFER, Action.UNDO])
    for key, third in decisions.filter(as_third=True).values_list("round__assignment__key", "by").distinct():
        found[key].thirds.add(names[third])
    changed = set(decisions.filter(round__is_correction=True).values_list("round", flat=True))
    busy = set(rounds.filter(state__in=[Round.State.ANSWERING, *Round.SETTLING]).values_list("assignment", flat=True))

    needing = {key: set(studies_needing(review, key).values_list("pk", flat=True)) for key in found}
    for key, completed in found.items():
        completed.unfinished = len(needing[key])
    for its in _agreed_rounds(rounds):
        assignment = its[0].assignment
        if assignment.study_id not in needing[assignment.key]:
            continue
        completed, originals = found[assignment.key], [each for each in its if not each.is_correction]
        manners = {_manner(each, is_independent=each.pk in independent) for each in originals}
        manner = manners.pop() if len(manners) == 1 else Manner.MIXED
        work = completed.work.setdefault(manner, Work())
        work.count += 1
        for kind, name in (author for each in originals for author in authors[each.pk]):
            (work.checkers if kind == Sheet.Kind.CHECK else work.people).add(name)
        completed.sampled += assignment.sampled and manner is Manner.INDEPENDENT
        completed.corrected += any(each.pk in changed for each in its)
        completed.waived += any(each.waived for each in its)
        completed.unfinished -= assignment.pk not in busy
    return found


def _agreed_rounds(rounds: QuerySet[Round]) -> Iterable[list[Round]]:
    """Each assignment's, since it was last started again."""
    found: dict[int, list[Round]] = defaultdict(list)
    agreed = rounds.filter(state=Round.State.AGREED).select_related("assignment").defer("covers", "carries")
    for each in agreed.order_by("number", "pk"):
        if each.starts_again:
            found[each.assignment_id].clear()
        found[each.assignment_id].append(each)
    return found.values()


def _manner(round_: Round, *, is_independent: bool) -> Manner:
    if round_.mode == Mode.DUAL:
        return Manner.INDEPENDENT if is_independent else Manner.UNBLINDED
    return Manner(round_.mode)


CONDUCT = Source("conduct", "The record of who did what", Conduct, conduct_of)
