"""The forms for assigning a stage and for starting a pilot."""

from typing import Any

from django import forms
from django.forms import BoundField

from reviews.models import User
from reviews.refusal import Refused
from screening.assigning import Pairing, check
from screening.dealing import Team, every_pair
from screening.models import Plan
from screening.piloting import LARGEST

_SELECT, _NUMBER = {"class": "form-select"}, {"class": "form-control"}
_GONE = {"invalid_choice": "Someone whom you chose is no longer a lead or a reviewer here."}
_SHARE = dict.fromkeys(("invalid", "min_value", "max_value"), "A share is a whole number from 1 to 1,000.")


def _person(workers: list[User], label: str, nobody: str = "—") -> forms.Field:
    choices = [("", nobody), *((each.pk, str(each)) for each in workers)]
    widget = forms.Select(_SELECT | {"aria-label": label})
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=int, empty_value=None, required=False, widget=widget, error_messages=_GONE
    )


def _people(workers: list[User]) -> forms.Field:
    return forms.TypedMultipleChoiceField(
        choices=[(each.pk, str(each)) for each in workers],
        coerce=int,
        required=False,
        initial=[each.pk for each in workers],
        widget=forms.CheckboxSelectMultiple({"class": "form-check-input"}),
        error_messages=_GONE,
    )


def _share(label: str) -> forms.Field:
    widget = forms.NumberInput(_NUMBER | {"aria-label": label})
    return forms.IntegerField(
        min_value=1, max_value=1000, required=False, initial=1, widget=widget, error_messages=_SHARE
    )


class AssignForm(forms.Form):
    """It has every scheme's fields, and reads only those of the chosen one."""

    scheme = forms.ChoiceField(
        choices=Plan.Scheme, widget=forms.RadioSelect, error_messages={"required": "Choose a way to share the work."}
    )
    reason = forms.CharField(
        label="Reason for the change",
        help_text="Needed if this changes the plan. It is kept in the history.",
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 1}),
    )

    def __init__(self, data: Any, *, plan: Plan) -> None:
        super().__init__(data)
        self.plan, self.workers = plan, list(plan.review.workers())
        self.row_count = max(len(self.workers), len(plan.teams) + 1 if plan.scheme == Plan.Scheme.PAIRS else 0)
        self.fields["people"] = _people(self.workers)
        self.fields["anchor"] = _person(self.workers, "On everything")
        self.fields["third"] = _person(self.workers, "Third reviewer", "Anyone who did not vote")
        for each in self.workers:
            self.fields[f"part-{each.pk}"] = _share(f"Share of {each}")
        for row in range(self.row_count):
            self.fields[f"first-{row}"] = _person(self.workers, f"First of pair {row + 1}")
            self.fields[f"second-{row}"] = _person(self.workers, f"Second of pair {row + 1}")
            self.fields[f"share-{row}"] = _share(f"Share of pair {row + 1}")
        self.initial = self._initial(Pairing.of(plan))

    def _initial(self, pairing: Pairing) -> dict[str, Any]:
        present = {each.pk: each.pk for each in self.workers}
        initial: dict[str, Any] = {"scheme": pairing.scheme, "third": present.get(pairing.third or 0)}
        if pairing.teams:
            initial["people"] = [each for each in pairing.people if each in present]
        if pairing.scheme == Plan.Scheme.ANCHOR:
            initial["anchor"] = present.get(pairing.people[0])
            initial |= {f"part-{each}": share for people, share in pairing.teams for each in people[1:]}
        if pairing.scheme == Plan.Scheme.PAIRS:
            for row, (people, share) in enumerate(pairing.teams):
                initial |= dict(zip((f"first-{row}", f"second-{row}"), map(present.get, people), strict=False))
                initial[f"share-{row}"] = share
        return initial

    def as_shown(self) -> "AssignForm":
        """This form as it would be posted just now."""
        return self if self.is_bound else AssignForm({each.name: each.value() for each in self}, plan=self.plan)

    def pair_rows(self) -> list[list[BoundField]]:
        return [[self[f"{name}-{row}"] for name in ("first", "second", "share")] for row in range(self.row_count)]

    def people_rows(self) -> list[tuple[Any, BoundField]]:
        return [(box, self[f"part-{each.pk}"]) for box, each in zip(self["people"], self.workers, strict=True)]

    def pairing(self) -> Pairing:
        """Refuses one that cannot be assigned."""
        self.is_valid()
        scheme = Plan.Scheme(self._value("scheme"))
        pairing = Pairing(scheme, self._teams(scheme), self._value("third"))
        check(self.plan, pairing)
        return pairing

    def why(self) -> str:
        return str(self._value("reason"))

    def _value(self, name: str) -> Any:
        if name in self.errors:
            raise Refused(self.errors[name][0])
        return self.cleaned_data[name]

    def _teams(self, scheme: Plan.Scheme) -> list[Team]:
        if scheme == Plan.Scheme.PAIRS:
            rows = [(self._value(f"first-{row}"), self._value(f"second-{row}")) for row in range(self.row_count)]
            pairs = [tuple(filter(None, pair)) for pair in rows]
            return [Team(pair, self._value(f"share-{row}") or 1) for row, pair in enumerate(pairs) if pair]
        ticked = [each.pk for each in self.workers if each.pk in self._value("people")]
        if scheme == Plan.Scheme.ANCHOR:
            if not (anchor := self._value("anchor")):
                raise Refused("Choose the person who screens everything.")
            others = [Team((anchor, each), self._value(f"part-{each}") or 1) for each in ticked if each != anchor]
            return others or [Team((anchor,))]
        if not ticked:
            raise Refused("Tick who screens.")
        if scheme == Plan.Scheme.EVEN:
            return every_pair(ticked)
        return [] if len(ticked) == len(self.workers) else [Team((each,)) for each in ticked]


class PilotForm(forms.Form):
    size = forms.IntegerField(label="Records", min_value=1, max_value=LARGEST)

    def __init__(self, data: Any, *, plan: Plan, available: int) -> None:
        super().__init__(data, initial={"size": min(50, available)})
        self.workers = list(plan.review.workers())
        self.fields["people"] = _people(self.workers)
        self.fields["size"].help_text = f"Drawn at random from the {available:,} that nobody has voted on."

    def chosen(self) -> list[User]:
        return [each for each in self.workers if each.pk in self.cleaned_data["people"]]
