"""The sentences of the results that report an appraisal, with any tool."""

from collections.abc import Iterator, Sequence

from probast.appraisal import Appraisal, name_of
from probast.definition import Rating
from probast.ratings import rating_of
from probast.tools import Aspect
from studies.kinds import EvaluationKind
from writeup.naming import Named
from writeup.phrasing import counted, listed, percent


def assessed(appraisal: Appraisal, kind: EvaluationKind, noun: str, rated: Sequence[Named]) -> Iterator[str]:
    """A share is of the evaluations that have that rating."""
    if of_kind := [each for each in rated if each.evaluation.kind is kind]:
        yield f"We assessed {counted(len(of_kind), noun)}."
        for aspect in appraisal.tool.aspects:
            yield from _aspect(appraisal, aspect, kind, of_kind)


def _share(ratings: Sequence[Rating], rating: Rating = Rating.HIGH) -> str:
    count = ratings.count(rating)
    return f"{count:,} of {len(ratings):,} ({percent(100 * count / len(ratings))})"


def _aspect(appraisal: Appraisal, aspect: Aspect, kind: EvaluationKind, rated: Sequence[Named]) -> Iterator[str]:
    subject = aspect.subject
    found = (appraisal.overall(aspect, kind, each.cells) for each in rated if appraisal.tool.has_overall)
    overalls = [each.rating for each in found if each and each.rating]
    if Rating.HIGH in overalls:
        yield f"Overall {subject} was high in {_share(overalls)}."
    elif Rating.UNCLEAR in overalls:
        yield f"Overall {subject} was unclear in {_share(overalls, Rating.UNCLEAR)}, and high in none."
    elif overalls:
        yield f"Overall {subject} was low in {f'all {len(overalls):,}' if overalls[1:] else 'the one rated'}."
    # The aspect already says which part of PROBAST+AI an analysis domain belongs to.
    domains = {
        name_of(appraisal.form.section_of[item.key]).split(", ")[0].lower(): ratings
        for item in appraisal.rated[aspect]
        if (ratings := [rating for each in rated if (rating := rating_of(item.key, each.cells))])
    }
    if high := listed(f"in {_share(each)} for {name}" for name, each in domains.items() if Rating.HIGH in each):
        never = listed(name for name, each in domains.items() if Rating.HIGH not in each)
        opening = "By domain, it" if overalls else subject.capitalize()
        yield f"{opening} was high {high}{f', and in none for {never}' if never else ''}."
    elif domains and not overalls:
        yield f"{subject.capitalize()} was not high in any domain{' rated so far' * appraisal.tool.has_overall}."
    unclear = {name: each for name, each in domains.items() if Rating.UNCLEAR in each}
    if shares := listed(f"in {_share(each, Rating.UNCLEAR)} for {name}" for name, each in unclear.items()):
        yield f"It was unclear {shares}."
