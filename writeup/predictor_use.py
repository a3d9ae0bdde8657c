"""Which models use which predictors and constructs, once synonyms are merged."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from consensus.agreed_types import AgreedReview
from consensus.values import rows_of
from extraction.charms import CHARMS, PREDICTORS
from extraction.facts import count, text
from studies.codebook import Codebook, Entry
from studies.kinds import EvaluationKind
from studies.names import fold, in_order
from writeup.naming import Named, named_evaluations

_NAMES = ("predictor", "predictor_partner")


class Status(IntEnum):
    """Of several in one model, the highest counts."""

    CANDIDATE = 1
    UNSTATED = 2
    FINAL = 3


_STATUSES = {"candidate": Status.CANDIDATE, "final": Status.FINAL}


@dataclass(eq=False)
class Model:
    name: str
    uses: dict[Entry, Status] = field(default_factory=dict)
    joined: list[Entry] = field(default_factory=list)  # Those that it lists under more than one of their names.
    is_partial: bool = False  # It has more final predictors than are listed.
    is_reopened: bool = False

    def has(self, status: Status) -> bool:
        return status in self.uses.values()


@dataclass(eq=False)
class Counted:
    """A predictor, or a construct with its predictors as `members`."""

    name: str
    category: str
    models: dict[Model, Status] = field(default_factory=dict)
    members: list["Counted"] = field(default_factory=list)

    def having(self, status: Status) -> list[Model]:
        return [model for model, each in self.models.items() if each is status]

    def count(self, status: Status) -> int:
        return len(self.having(status))


@dataclass(frozen=True)
class Use:
    models: list[Model]  # Those with some predictor listed.
    unlisted: list[Model]
    counted: list[Counted]  # Constructs, and predictors outside any. The commonest first.

    def listing(self, status: Status) -> int:
        """How many models list any predictor with this status."""
        return sum(model.has(status) for model in self.models)


class Lookup(dict[str, Entry]):
    """By the name as it was answered. One that the vocabulary lacks stands for itself."""

    def __init__(self, codebook: Codebook) -> None:
        self.by_key = codebook.by_key()

    def __missing__(self, name: str) -> Entry:
        self[name] = self.by_key.setdefault(fold(name), Entry(0, name))
        return self[name]


def use_of(data: AgreedReview, codebook: Codebook) -> Use:
    evaluations: defaultdict[int, list[Named]] = defaultdict(list)
    for each in named_evaluations(data, CHARMS.key):
        evaluations[each.evaluation.model_id].append(each)
    shared, lookup = Counter(fold(each[0].evaluation.model) for each in evaluations.values()), Lookup(codebook)
    models = []
    for group in evaluations.values():
        first = min(group, key=lambda each: each.evaluation.kind is not EvaluationKind.DEVELOPMENT)
        name, label = first.evaluation.model, first.study.label
        is_named = fold(label) in fold(name) or (first.evaluation.outside_source and shared[fold(name)] == 1)
        is_own = first.evaluation.kind is EvaluationKind.DEVELOPMENT or shared[fold(name)] > 1
        models.append(_model(f"{label}: {name}" if is_own and not is_named else name, group, lookup))
    models.sort(key=lambda each: in_order(each.name))
    listed = [each for each in models if each.uses]
    return Use(listed, [each for each in models if not each.uses], _counted(listed))


def _model(name: str, evaluations: list[Named], lookup: Lookup) -> Model:
    """As it was developed. Only failing that, as its validations list it, since one may have revised it."""
    listing = [(each, rows) for each in evaluations if (rows := rows_of(each.part.values, PREDICTORS.key))]
    developed = [each for each in listing if each[0].evaluation.kind is EvaluationKind.DEVELOPMENT]
    model, spellings = Model(name), defaultdict(set)
    final_rows, reported = 0, []
    for named, rows in developed or listing:
        model.is_reopened |= not named.part.reopened.isdisjoint([*_NAMES, "predictor_status"])
        reported.append(count(named.cells, "final_predictors") or 0)
        for cells in rows.values():
            status = _STATUSES.get(text(cells, "predictor_status"), Status.UNSTATED)
            final_rows += status is Status.FINAL
            for key in _NAMES:
                if answer := text(cells, key):
                    entry = lookup[answer]
                    model.uses[entry] = max(status, model.uses.get(entry, status))
                    spellings[entry].add(answer)
    model.joined = [entry for entry, names in spellings.items() if len(names) > 1 and len(set(map(fold, names))) > 1]
    finals = sum(status is Status.FINAL for status in model.uses.values())
    model.is_partial = max(finals, final_rows) < max([1, *reported])
    return model


def _counted(models: list[Model]) -> list[Counted]:
    predictors: dict[Entry, Counted] = {}
    constructs: dict[str, Counted] = {}
    for model in models:
        for entry, status in model.uses.items():
            if entry not in predictors:
                predictors[entry] = Counted(entry.name, entry.category)
                if entry.construct:
                    construct = constructs.setdefault(entry.construct, Counted(entry.construct, entry.category))
                    construct.members.append(predictors[entry])
            predictors[entry].models[model] = status
            if entry.construct:
                found = constructs[entry.construct].models
                found[model] = max(status, found.get(model, status))
    for construct in constructs.values():
        construct.members = _commonest_first(construct.members)
    return _commonest_first([*constructs.values(), *(one for entry, one in predictors.items() if not entry.construct)])


def _commonest_first(counted: Iterable[Counted]) -> list[Counted]:
    return sorted(counted, key=lambda each: (-each.count(Status.FINAL), -len(each.models), in_order(each.name)))
