"""The settings of an analysis of test accuracy, and leaving a table out."""

import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import groupby
from typing import Any

from django import forms
from msgspec.structs import replace

from studies.names import fold
from synthesis.accuracy.changes import LONGEST_REASON
from synthesis.accuracy.rows import Rows
from synthesis.accuracy.spec import AccuracySpec
from synthesis.moderators import Moderator
from synthesis.spec import LONGEST_TITLE

MOST_PREVALENCES, MOST_MODERATORS = 12, 6
_DECIMAL_COMMA = re.compile(r"[0-9]+,[0-9]+")
_PERCENTAGE = re.compile(r"[0-9]{0,2}\.[0-9]{1,3}|[0-9]{1,2}")


class VersionForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput)


class SettingsForm(VersionForm):
    title = forms.CharField(max_length=LONGEST_TITLE)
    cutoff = forms.ChoiceField(
        label="Cut-off to show in detail",
        required=False,
        help_text="For the forest plots, regions, predictive values and subgroups. Every cut-off is still pooled.",
    )
    prevalences = forms.CharField(
        label="Prevalences, in per cent",
        max_length=200,
        required=False,
        help_text="For the table of predictive values, such as 2.5, 10, 20.",
    )
    low_risk_only = forms.BooleanField(
        label="Low risk of bias only", required=False, help_text="Low in every QUADAS-2 domain."
    )
    least_to_pool = forms.IntegerField(label="Fewest studies to pool at a cut-off", min_value=2, max_value=999)
    least_in_group = forms.IntegerField(label="Fewest studies to pool in a subgroup", min_value=2, max_value=999)
    moderators = forms.MultipleChoiceField(label="Subgroups by", required=False)

    def __init__(self, data: Any, spec: AccuracySpec, rows: Rows, known: Mapping[str, Moderator], **more: Any) -> None:
        super().__init__(data, **more)
        self.spec, self.known = spec, known
        self.initial.update({name: getattr(spec, name) for name in self.fields if hasattr(spec, name)})
        self.initial["prevalences"] = ", ".join(f"{each:f}" for each in spec.prevalences)
        entries = sorted([*rows.whole, *rows.parts], key=lambda each: each.table.order)
        cutoffs = {fold(name): name for name in (*(each.cutoff for each in entries), spec.cutoff) if name}
        self.fields["cutoff"].choices = [("", "That with the most studies"), *((n, n) for n in cutoffs.values())]  # type: ignore[attr-defined]
        self.fields["moderators"].choices = [(key, each.label) for key, each in known.items()]  # type: ignore[attr-defined]

    def moderator_groups(self) -> list[tuple[str, list[tuple[Moderator, bool]], bool]]:
        """Each group's name, its moderators with whether they are ticked, and whether any is."""
        ticked, found = set(self["moderators"].value() or ()), []
        for name, members in groupby(self.known.values(), lambda each: each.group):
            boxes = [(each, each.key in ticked) for each in members]
            found.append((name, boxes, any(is_ticked for _, is_ticked in boxes)))
        return found

    def clean_prevalences(self) -> tuple[Decimal, ...]:
        typed = self.cleaned_data["prevalences"]
        if doubt := next(filter(_DECIMAL_COMMA.fullmatch, re.split(r"[,%]*[\s;]+|%,?", typed)), None):
            raise forms.ValidationError(
                f"The comma in “{doubt}” could be a decimal point. Write decimals as 2.5, and put a space "
                "after each comma in a list."
            )
        words = re.findall(r"[^\s,;%]+", typed)
        for word in words:
            if not _PERCENTAGE.fullmatch(word) or not Decimal(word):
                raise forms.ValidationError(f"“{word}” is not a percentage above 0 and below 100, to three decimals.")
        if len(found := sorted(set(map(Decimal, words)))) > MOST_PREVALENCES:
            raise forms.ValidationError(f"Give at most {MOST_PREVALENCES} prevalences.")
        return tuple(found)

    def clean_moderators(self) -> tuple[str, ...]:
        if len(found := tuple(dict.fromkeys(self.cleaned_data["moderators"]))) > MOST_MODERATORS:
            raise forms.ValidationError(f"Choose at most {MOST_MODERATORS}. Another analysis can hold more.")
        return found

    def wanted(self) -> AccuracySpec:
        return replace(self.spec, **{key: each for key, each in self.cleaned_data.items() if hasattr(self.spec, key)})


class LeavingForm(VersionForm):
    row = forms.ChoiceField(
        label="Leave out",
        widget=forms.Select({"class": "form-select"}),
        error_messages={"invalid_choice": "That table is no longer in this analysis."},
    )
    reason = forms.CharField(
        label="Why",
        max_length=LONGEST_REASON,
        widget=forms.TextInput({"class": "form-control"}),
        error_messages={"required": "Say why it is left out."},
    )

    def __init__(self, data: Any, rows: Rows, **more: Any) -> None:
        super().__init__(data, **more)
        self.fields["row"].choices = [("", "Choose a study or a table"), *rows.labels.items()]  # type: ignore[attr-defined]
