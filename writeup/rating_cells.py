"""An appraisal's answers as the cells of a table, with their caveats and notes, whichever way the table is laid out."""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum

from consensus.agreed_types import AgreedReview
from consensus.definition import Item, Section
from consensus.values import BLANK, Source, State, display
from exports.table import Cell, Note
from probast.appraisal import Appraisal
from probast.ratings import Overall
from probast.tools import Aspect, Tool
from studies.kinds import EvaluationKind
from writeup.naming import KEY, TYPES, Named, named_evaluations
from writeup.provenance import provenance

UNDER_CORRECTION = " (under correction)"
FROM_THE_AUTHORS = " [from the authors]"
NOT_APPLICABLE = Cell(State.NOT_APPLICABLE.label)


class Caveat(Enum):
    """Something that a reader should know about a cell: its mark, and how its note starts."""

    OVERRIDE = "*", "Overrides the rating that follows from the domains."
    INFERRED = "†", "Inferred."
    AUTHORS = "§", "From the authors."
    HINT_CHANGED = "‡", "Rated on extracted facts that have since changed."
    REOPENED = "", "Under correction, so the last agreed rating is shown."
    DISPUTED = "", "Disputed: the reviewers have yet to settle whether this evaluation belongs, or what type it is."


def place_of(domain: Section, item: Item) -> str:
    return f"{domain.title}, {item.label.lower()}"


def is_from_authors(named: Named, key: str) -> bool:
    value = named.cells.get(key, BLANK)
    return value.answered and value.source is Source.AUTHORS


class RatingCells:
    def __init__(self, data: AgreedReview, tool: Tool) -> None:
        self.data, self.tool = data, tool
        self.appraisal = Appraisal(data.forms[tool.key])
        self.evaluations = named_evaluations(data, tool.key)
        self.is_of_tests = EvaluationKind.ACCURACY in tool.form.kinds
        self.key = "" if self.is_of_tests else KEY
        self.has_models = not self.is_of_tests and any(named.is_ambiguous for named in self.evaluations)
        # For each caveat, the evaluations that share an item and a reason.
        self.caveats: dict[Caveat, dict[tuple[str, str], list[str]]] = {each: defaultdict(list) for each in Caveat}

    def kind(self, named: Named) -> Cell:
        """Index tests are all of one type, so the test's name takes its place."""
        kind = named.model if self.is_of_tests else TYPES[named.evaluation.kind]
        if not named.evaluation.disputed:
            return Cell(kind)
        self._note(Caveat.DISPUTED, named)
        return Cell(f"{kind} (disputed)")

    def is_asked(self, named: Named, item: Item) -> bool:
        return self.appraisal.is_asked(item, named.evaluation.kind, named.cells)

    def overall_of(self, named: Named, aspect: Aspect) -> Overall | None:
        return self.appraisal.overall(aspect, named.evaluation.kind, named.cells)

    def answer(self, named: Named, item: Item, where: str, hinted: list[str]) -> Cell:
        if not self.is_asked(named, item):
            return NOT_APPLICABLE
        value = named.cells.get(item.key, BLANK)
        marks = ""
        if value.answered and value.source is Source.INFERRED:
            marks += self._note(Caveat.INFERRED, named, where, value.note)
        if is_from_authors(named, item.key):
            marks += self._note(Caveat.AUTHORS, named, where, value.note)
        if value.answered and named.part.hint_changed.intersection(hinted):
            marks += self._note(Caveat.HINT_CHANGED, named, where)
        option = item.option(value.text)
        text = self.flagged(display(item, value), named, where, [item.key])
        return Cell(text, option.tone if option else "", marks)

    def judgement(self, named: Named, domain: Section, item: Item, *, shows_questions: bool = False) -> Cell:
        """Where the questions are not shown, the judgement that rests on them carries their changed hints."""
        hinted = [item.key]
        if not shows_questions and item in self.appraisal.informed:
            hinted += [question.key for question in self.appraisal.questions[domain.key]]
        return self.answer(named, item, place_of(domain, item), hinted)

    def overall(self, named: Named, aspect: Aspect) -> Cell:
        result, where = self.overall_of(named, aspect), aspect.overall_label
        if result is None:
            return NOT_APPLICABLE
        keys = [aspect.overall_key, *(item.key for item in self.appraisal.rated[aspect])]
        marks = self._note(Caveat.OVERRIDE, named, where, result.reason) if result.override else ""
        text = self.flagged(result.rating.label if result.rating else "", named, where, keys)
        return Cell(text, result.rating or "", marks, strong=True)

    def flagged(self, text: str, named: Named, where: str, keys: list[str]) -> str:
        """In words, since a value that may change, or is not in the paper, must not pass unnoticed in CSV."""
        if text and is_from_authors(named, keys[0]):
            text += FROM_THE_AUTHORS
        if named.part.reopened.isdisjoint(keys):
            return text
        self._note(Caveat.REOPENED, named, where)
        return (text + UNDER_CORRECTION).strip()

    def _note(self, caveat: Caveat, named: Named, where: str = "", reason: str = "") -> str:
        self.caveats[caveat][where, reason].append(named.name)
        return caveat.value[0]

    def notes(self) -> list[Note]:
        """On the cells that have been asked for."""
        return [*self._caveats(), *self._gaps(), *provenance(self.data, [self.tool.key])]

    def _caveats(self) -> Iterator[Note]:
        for caveat, places in self.caveats.items():
            mark, meaning = caveat.value
            for (where, reason), names in places.items():
                place = " in ".join(filter(None, [where, "; ".join(names)]))
                yield Note(f"{meaning} {place}{f': {reason}' if reason else '.'}", mark)

    def _gaps(self) -> Iterator[Note]:
        """Items that are not agreed yet are no gap: they are named among what is left out."""
        every = [item for items in self.appraisal.judgements.values() for item in items]
        gaps = []
        for named in self.evaluations:
            judgements = [item for item in every if self.is_asked(named, item)]
            agreed = [item for item in judgements if item.key not in named.part.waiting]
            if missing := sum(not named.cells.get(item.key, BLANK).answered for item in agreed):
                gaps.append(f"{named.name}, {missing} of {len(judgements)}")
        if gaps:
            yield Note(f"Domain judgements are missing, so their cells are empty: {'; '.join(gaps)}.")
