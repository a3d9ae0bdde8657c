"""The evaluations that share a row or a block of a CHARMS table, and what they say together."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from consensus.agreed_types import AgreedEvaluation, AgreedReview, AgreedStudy
from exports.table import Note, Plain
from extraction.charms import CHARMS
from studies.kinds import EvaluationKind
from writeup.naming import TYPES, named_evaluations
from writeup.provenance import provenance
from writeup.wording import NOT_APPLICABLE, Marks, Wording, is_filled, joined

Answers = list[tuple[str, Plain]]  # Each with whose it is, unless it is everyone's.


def as_lines(answers: Answers) -> str:
    return "\n".join(joined([who, answer], ": ") for who, answer in answers)


@dataclass(frozen=True)
class Unit:
    """A study, or one model within a study."""

    study: AgreedStudy
    outlined: Sequence[AgreedEvaluation]  # Agreed or not.
    agreed: Sequence[Wording]

    @property
    def model(self) -> AgreedEvaluation:
        return self.outlined[0]

    def has(self, kind: EvaluationKind) -> bool:
        return any(each.kind == kind for each in self.outlined)

    def answers(self, read: Callable[[Wording], Plain], only: EvaluationKind | None = None) -> Answers:
        """Each distinct answer with whose it is. One that all share is given once, and is nobody's in particular."""
        asked = [each for each in self.outlined if only in (None, each.kind)]
        if not asked:
            return [("", NOT_APPLICABLE)]
        values: dict[str, Plain] = {}  # By their text, since 0.5 and 0.50 are equal but were printed differently.
        givers = defaultdict(list)
        for each in self.agreed:
            if only in (None, each.kind) and is_filled(value := read(each)):
                values[str(value)] = value
                givers[str(value)].append(each)
        return [("" if len(who) == len(asked) else self.name(who), values[key]) for key, who in givers.items()]

    def name(self, some: Sequence[Wording]) -> str:
        """As briefly as tells them from the rest."""
        names = []
        for kind, short in TYPES.items():
            of_kind = [each for each in some if each.kind == kind]
            if len(of_kind) == sum(each.kind == kind for each in self.outlined):
                names += [short] if of_kind else []
            elif of_kind:
                is_alone = all(each.kind == kind for each in self.outlined)
                names.append(joined(["" if is_alone else short, joined(map(self._own_name, of_kind))], " of "))
        return joined(names, "; ")

    def _own_name(self, each: Wording) -> str:
        has_one_model = all(other.model_id == self.model.model_id for other in self.outlined)
        return each.named.model.removeprefix(f"{self.model.model}: ") if has_one_model else each.named.model


class Extracted:
    """A review's agreed CHARMS answers, as one table reads them."""

    def __init__(self, data: AgreedReview) -> None:
        self.data, self.form, self.marks = data, data.forms[CHARMS.key], Marks()
        self.agreed = defaultdict[int, list[Wording]](list)
        for each in named_evaluations(data, CHARMS.key):
            self.agreed[each.study.id].append(Wording(each, self.form, self.marks))

    def studies(self) -> list[Unit]:
        return [
            Unit(each, [one for one in each.evaluations if one.kind in self.form.kinds], self.agreed[each.id])
            for each in self.data.studies
            if self.agreed[each.id]
        ]

    def models(self) -> Iterator[Unit]:
        for whole in self.studies():
            for model in dict.fromkeys(each.model_id for each in whole.outlined):
                if agreed := [each for each in whole.agreed if each.named.evaluation.model_id == model]:
                    yield Unit(whole.study, [each for each in whole.outlined if each.model_id == model], agreed)

    def notes(self) -> list[Note]:
        """To be asked for once the cells are worded."""
        disputed = [
            each.named.name for agreed in self.agreed.values() for each in agreed if each.named.evaluation.disputed
        ]
        dispute = f"The reviewers have yet to settle whether these belong, or their type: {'; '.join(disputed)}."
        return [*self.marks.notes(), *([Note(dispute)] if disputed else []), *provenance(self.data, [CHARMS.key])]
