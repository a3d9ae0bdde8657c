"""A tool as one review has tailored it: its domains, questions and judgements, and what follows from the answers.

`cells` is always one evaluation's plain answers.
"""

from collections.abc import Mapping

from consensus.definition import Condition, Form, Item, Section
from consensus.values import BLANK, State, Value
from probast.definition import OVERALL, Rating
from probast.ratings import Overall, overridden, rating_of, worst
from probast.signals import POINTS_TO, is_signalling, signal_of
from probast.tools import TOOLS, Aspect
from studies.kinds import EvaluationKind

Answers = Mapping[str, Value]


def name_of(domain: Section) -> str:
    return domain.title.split(": ", 1)[-1]


class Appraisal:
    def __init__(self, form: Form) -> None:
        self.form, self.tool = form, TOOLS[form.key]
        in_use = {key for kind in form.kinds for key in form.keys_for[kind]}
        self.domains: list[Section] = []
        self.judgements: dict[str, list[Item]] = {}  # By domain.
        self.questions: dict[str, list[Item]] = {}  # By domain.
        for section in form.sections:
            items = [item for item in section.items if item.key in in_use and not section.repeats]
            judgements = [item for item in items if any(option.tone for option in item.options)]
            questions = [item for item in items if item not in judgements and is_signalling(item)]
            if section.key != OVERALL.key and (judgements or questions):
                self.domains.append(section)
                self.judgements[section.key], self.questions[section.key] = judgements, questions
        every = [item for items in self.judgements.values() for item in items]
        aspects = self.tool.aspects
        self.rated = {one: [item for item in every if item.key.endswith(f"_{one.suffix}")] for one in aspects}
        self.overrides = {one: form.items[one.overall_key] for one in aspects if one.overall_key in in_use}
        self.with_overall = [one for one in aspects if self.tool.has_overall and self.rated[one]]
        self.informed = [item for one in aspects if one.is_suggested for item in self.rated[one]]

    def is_asked(self, item: Item, kind: EvaluationKind, cells: Answers) -> bool:
        """An item is taken to be asked while the answer that decides it is still owed."""
        return item.key in self.form.keys_for[kind] and self._may_hold(item.when, kind, cells)

    def _may_hold(self, condition: Condition | None, kind: EvaluationKind, cells: Answers) -> bool:
        if condition is None:
            return True
        decider, value = self.form.items.get(condition.item), cells.get(condition.item, BLANK)
        if decider is None or not self.is_asked(decider, kind, cells):
            return False
        return any(code in condition.codes for code in value.codes) if value.answered else not decider.optional

    def signals(self, domain: Section, kind: EvaluationKind, cells: Answers) -> list[tuple[Item, Rating | None]]:
        """Where each question that counts points."""
        found = []
        for item in self.questions[domain.key]:
            signal = signal_of(item, cells.get(item.key, BLANK))
            if self.is_asked(item, kind, cells) and signal != State.NOT_APPLICABLE and (signal or not item.optional):
                found.append((item, POINTS_TO.get(signal)))
        return found

    def suggestion(self, domain: Section, kind: EvaluationKind, cells: Answers) -> Rating | None:
        return worst(rating for _, rating in self.signals(domain, kind, cells))

    def overall(self, aspect: Aspect, kind: EvaluationKind, cells: Answers) -> Overall | None:
        """None where the evaluation is not rated for this. For a tool with no overall rating, the worst domain."""
        asked = [item for item in self.rated[aspect] if self.is_asked(item, kind, cells)]
        if not asked or not self._may_hold(aspect.when, kind, cells):
            return None
        derived = worst(rating_of(item.key, cells) for item in asked)
        return overridden(derived, self.overrides[aspect], cells) if aspect in self.overrides else Overall(derived)


def appraisals_in(forms: Mapping[str, Form]) -> list[Appraisal]:
    """Of the tools among a review's forms."""
    return [Appraisal(forms[key]) for key in TOOLS if key in forms]
