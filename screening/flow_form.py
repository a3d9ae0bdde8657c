"""The form for a diagram's arms and typed counts. It asks only for numbers that cannot be derived."""

from typing import Any

from django import forms

from screening.flow import Box
from screening.flow_counting import typed_of
from screening.flow_typed import Typed, TypedArm, read_count, read_counts
from screening.models import FlowSettings

_SOURCES = {
    "main": {"database": ("Databases", "MEDLINE: 1,204"), "register": ("Registers", "ClinicalTrials.gov: 35")},
    "other": {"other": ("Sources", "Citation searching: 12")},
}
_FIRST = (Box.DUPLICATES, Box.REMOVED, Box.SOUGHT)
_SECOND = (Box.NOT_RETRIEVED, Box.ONGOING, Box.AWAITING)


class _Count(forms.CharField):
    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False, widget=forms.TextInput({"inputmode": "numeric"}))

    def read(self, text: str) -> Any:
        return read_count(text[:40]) if text else None

    def clean(self, value: Any) -> Any:
        try:
            return self.read(super().clean(value))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error


class _Counts(_Count):
    def __init__(self, label: str, example: str) -> None:
        super().__init__(f"{label}, one a line")
        self.widget = forms.Textarea({"rows": 2, "placeholder": example})

    def read(self, text: str) -> Any:
        return read_counts(text)


def _as_lines(counts: list[tuple[str, int]]) -> str:
    return "\n".join(f"{name}: {count}" for name, count in counts)


class FlowForm(forms.Form):
    elsewhere = forms.ChoiceField(
        label="What was done elsewhere, and is not stored here?",
        widget=forms.RadioSelect,
        choices={
            "nothing": "Nothing: count everything from the records here",
            "titles": "Searching, and screening titles. Full texts are decided or imported here",
            "all": "All of it, full texts too",
        },
    )
    has_one_arm = forms.BooleanField(label="Count other methods in the same arm as databases", required=False)
    studies = _Count(label="Studies included, as screening ended")

    def __init__(self, data: Any, *, settings: FlowSettings) -> None:
        typed = typed_of(settings)
        elsewhere = "nothing" if not typed else "titles" if typed.studies is None else "all"
        initial = {"elsewhere": elsewhere, "has_one_arm": settings.has_one_arm, "studies": typed and typed.studies}
        super().__init__(data, initial=initial)
        for arm, kinds in _SOURCES.items():
            known: TypedArm = getattr(typed, arm, TypedArm())
            for kind, (label, example) in kinds.items():
                sources = [(name, count) for each, name, count in known.sources if each == kind]
                self._add(f"{arm}-{kind}", _Counts(label, example), _as_lines(sources))
            for box in (*_FIRST, *_SECOND):
                self._add(f"{arm}-{box}", _Count(box.label), getattr(known, box) or "")
            reasons = _Counts("Reports excluded, by reason", "Wrong outcome: 7")
            self._add(f"{arm}-reasons", reasons, _as_lines(known.reasons))

    def _add(self, name: str, field: forms.Field, initial: object) -> None:
        self.fields[name], self.initial[name] = field, initial

    def arms(self) -> list[tuple[list[forms.BoundField], ...]]:
        """Each arm's fields for the first stage, and for the second."""
        return [
            tuple([self[f"{arm}-{name}"] for name in names] for names in ([*kinds, *_FIRST], ["reasons", *_SECOND]))
            for arm, kinds in _SOURCES.items()
        ]

    def clean(self) -> None:
        """A mistake in a field that the choice hides does not count."""
        elsewhere = self.cleaned_data.get("elsewhere")
        for first, second in self.arms():
            hidden = [*second, self["studies"]] * (elsewhere != "all") + first * (elsewhere == "nothing")
            for field in hidden:
                self.errors.pop(field.name, None)
                self.cleaned_data[field.name] = None
        if elsewhere == "all" and self.cleaned_data.get("studies", 0) is None:
            self.add_error("studies", "Give the number of included studies.")

    def typed(self) -> Typed | None:
        given = self.cleaned_data
        if given["elsewhere"] == "nothing":
            return None
        main, other = (
            TypedArm(
                sources=[(kind, name, count) for kind in kinds for name, count in given[f"{arm}-{kind}"]],
                reasons=given[f"{arm}-reasons"] or [],
                **{box.value: given[f"{arm}-{box}"] or 0 for box in (*_FIRST, *_SECOND)},
            )
            for arm, kinds in _SOURCES.items()
        )
        return Typed(main, other, given["studies"])
