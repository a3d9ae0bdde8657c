"""Asking a lead what a file's decisions mean."""

from typing import Any

from django import forms

from references.readers.reading import Column
from screening.elsewhere import (
    COVIDENCE,
    COVIDENCE_LISTS,
    RAYYAN,
    Instructions,
    Source,
    covidence_instructions,
    covidence_list,
    plain_meaning,
)
from screening.rules import Choice, Stage

_NONE = "none"
_SELECT = forms.Select({"class": "form-select"})
_MEANINGS = [("", "Choose…"), *((each.value, each.label) for each in Stage.FULL_TEXTS.outcomes), (_NONE, "No decision")]


class MeaningForm(forms.Form):
    def __init__(self, data: Any, *, source: Source, file_name: str, columns: list[Column]) -> None:
        super().__init__(data)
        self.source = source
        if source.key == COVIDENCE:
            self.fields["list"] = forms.ChoiceField(
                label="Which list is this?",
                choices=[
                    (key, f"{name} ({stage.label.lower()}: {choice})")
                    for key, (name, stage, choice) in COVIDENCE_LISTS.items()
                ],
                initial=covidence_list(file_name),
                widget=forms.RadioSelect,
            )
            return
        self.fields["stage"] = forms.ChoiceField(
            label="These are decisions on",
            choices=[(each.value, each.label) for each in Stage],
            widget=forms.RadioSelect,
        )
        for at, (mark, count) in enumerate(source.marks):
            self.fields[f"mark-{at}"] = forms.ChoiceField(
                label=f"{f'“{mark}”' if mark else 'Left empty'} ({count:,})",
                choices=_MEANINGS,
                widget=_SELECT,
                initial=plain_meaning(mark) or (_NONE if source.key == RAYYAN or not mark else ""),
                error_messages={"required": "Say what this means."},
            )
        if source.key != RAYYAN:
            self.fields["reasons"] = forms.TypedChoiceField(
                label="Column with the reasons for excluding full texts",
                choices=[("", "None"), *((at, each.heading or f"Column {at + 1}") for at, each in enumerate(columns))],
                coerce=int,
                widget=_SELECT,
                empty_value=None,
                required=False,
            )

    def _meanings(self) -> dict[str, Choice]:
        chosen = {mark: self.cleaned_data[f"mark-{at}"] for at, (mark, _) in enumerate(self.source.marks)}
        return {mark: Choice(meaning) for mark, meaning in chosen.items() if meaning != _NONE}

    def clean(self) -> None:
        if self.errors or self.source.key == COVIDENCE:
            return
        meanings = set(self._meanings().values())
        if not meanings:
            raise forms.ValidationError("None of these is marked as a decision, so there is nothing to import.")
        if misfits := meanings - set(Stage(self.cleaned_data["stage"]).outcomes):
            raise forms.ValidationError(f"Only a full text can have the outcome “{min(misfits).label}”.")

    def instructions(self) -> Instructions:
        data = self.cleaned_data
        if self.source.key == COVIDENCE:
            return covidence_instructions(data["list"])
        return Instructions(self.source.key, Stage(data["stage"]), self._meanings(), data.get("reasons"))
