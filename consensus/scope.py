"""Which items of which evaluations a round covers."""

from collections.abc import Iterable, Iterator, Mapping

from consensus.definition import Form
from studies.kinds import EvaluationKind

Outline = Mapping[int, EvaluationKind | None]  # A study's current evaluations by id, and STUDY with None.


class Scope:
    """A set of items × evaluations. A repeating section is in a scope whole or not at all, since rows come and go."""

    def __init__(self, items: Mapping[int, Iterable[str]] | None = None) -> None:
        self._items = {evaluation: keys for evaluation, given in (items or {}).items() if (keys := frozenset(given))}

    @classmethod
    def everything(cls, form: Form, outline: Outline) -> "Scope":
        return cls({evaluation: form.keys_for[kind] for evaluation, kind in outline.items()})

    @classmethod
    def from_json(cls, stored: Mapping[str, list[str]]) -> "Scope":
        return cls({int(evaluation): keys for evaluation, keys in stored.items()})

    def to_json(self) -> dict[str, list[str]]:
        return {str(evaluation): sorted(keys) for evaluation, keys in self._items.items()}

    def __getitem__(self, evaluation: int) -> frozenset[str]:
        return self._items.get(evaluation, frozenset())

    def __iter__(self) -> Iterator[int]:
        return iter(self._items)

    def __bool__(self) -> bool:
        return bool(self._items)

    def __or__(self, other: "Scope") -> "Scope":
        return Scope({evaluation: self[evaluation] | other[evaluation] for evaluation in (*self, *other)})

    def __and__(self, other: "Scope") -> "Scope":
        return Scope({evaluation: self[evaluation] & other[evaluation] for evaluation in self})

    def __sub__(self, other: "Scope") -> "Scope":
        return Scope({evaluation: self[evaluation] - other[evaluation] for evaluation in self})

    def only(self, keys: Iterable[str]) -> "Scope":
        wanted = frozenset(keys)
        return Scope({evaluation: self[evaluation] & wanted for evaluation in self})

    def tables(self, form: Form) -> "Scope":
        """Every item of each repeating section that this scope touches."""
        return Scope(
            {
                evaluation: [
                    item.key
                    for section in form.sections
                    if section.repeats and section.touches(self[evaluation])
                    for item in section.items
                ]
                for evaluation in self
            }
        )

    def with_dependants(self, form: Form) -> "Scope":
        """This scope, and whatever cannot change apart from it: companions, follow-up items and whole tables."""
        widened = {}
        for evaluation in self:
            keys = {form.items[key].settled_with or key for key in self[evaluation]}
            for item in form.items.values():  # An item depends only on earlier ones, so one pass reaches them all.
                if keys & {item.settled_with, item.when and item.when.item, *item.rests_on}:
                    keys.add(item.key)
            widened[evaluation] = keys
        return Scope(widened) | self.tables(form)
