"""The page where a lead chooses a table's rows or columns."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from reviews.access import ReviewRequest, for_leads
from reviews.models import Review
from reviews.refusal import Refused
from studies.names import tidy
from writeup import layouts
from writeup.fields import Field
from writeup.layouts import CHARACTERISTICS, MOST, Slot
from writeup.material import Material
from writeup.views.finding import find_export

SPARE = 3
Choices = list[tuple[str, list[tuple[str, str]]]]


class _SlotForm(forms.Form):
    place = forms.FloatField(
        required=False,
        widget=forms.NumberInput({"class": "form-control form-control-sm"}),
        error_messages={"invalid": "The order must be a number."},
    )
    label = forms.CharField(
        max_length=80, required=False, widget=forms.TextInput({"class": "form-control form-control-sm"})
    )


class _ColumnForm(_SlotForm):
    def __init__(self, *, choices: Choices, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["items"] = forms.ChoiceField(
            choices=[("", "No column"), *choices],
            required=False,
            widget=forms.Select({"class": "form-select form-select-sm"}),
        )


class _RowForm(_SlotForm):
    def __init__(self, *, choices: Choices, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["items"] = forms.MultipleChoiceField(choices=choices, required=False)
        self.choices = choices
        self.names = {key: name for _, group in choices for key, name in group}

    def sections(self) -> list[tuple[str, list[tuple[str, str, bool]]]]:
        ticked = self["items"].value() or []
        return [(title, [(key, name, key in ticked) for key, name in group]) for title, group in self.choices]

    def ticked(self) -> str:
        return ", ".join(self.names[key] for key in self["items"].value() or [] if key in self.names)

    def clean(self) -> None:
        if self.cleaned_data.get("items") and self.cleaned_data.get("label") == "":
            self.add_error("label", "Name this row.")


def _choices(fields: Mapping[str, Field], slots: Sequence[Slot]) -> Choices:
    sections = groupby(fields.items(), lambda pair: pair[1].section)
    choices = [(section, [(key, field.label) for key, field in pairs]) for section, pairs in sections]
    lost = [(key, f"{layouts.name_of(key, fields)} (not in the form)") for key in layouts.lost_items(slots, fields)]
    return [*choices, ("No longer in the form", lost)] if lost else choices


def _slots(entries: Sequence[_SlotForm], before: Sequence[Slot]) -> list[Slot]:
    """A row's items keep their order, and new ones follow. One that is moved takes the place of one that is not."""
    found = []
    for number, entry in enumerate(entries, 1):
        typed = entry.cleaned_data
        if items := typed["items"]:
            items = [items] if isinstance(items, str) else items
            earlier = before[number - 1].items if number <= len(before) else ()
            ordered = dict.fromkeys([*(key for key in earlier if key in items), *items])
            place = number if typed["place"] is None else typed["place"]
            found.append(((place, place - number), Slot(tidy(typed["label"]), tuple(ordered))))
    return [slot for _, slot in sorted(found, key=lambda pair: pair[0])]


@for_leads
@require_http_methods(["GET", "HEAD", "POST"])
def layout(request: ReviewRequest, review: Review, name: str) -> HttpResponse:
    if name not in layouts.DEFAULTS:
        raise Http404
    export = find_export(Material(review), name)
    if "reset" in request.POST:
        layouts.reset_layout(review, name, by=request.user)
        messages.success(request, "The table has its default layout again.")
        return redirect("writeup:table", review.slug, name)
    fields, has_rows, problem = layouts.current_fields(review), name == CHARACTERISTICS, ""
    slots = layouts.current_slots(review, name, fields)
    initial = [{"label": slot.label, "items": list(slot.items) if has_rows else slot.items[0]} for slot in slots]
    entries = [
        (_RowForm if has_rows else _ColumnForm)(
            data=request.POST if request.method == "POST" else None,
            prefix=str(number),
            initial={"place": number, **(initial[number - 1] if number <= len(slots) else {})},
            choices=_choices(fields, slots),
        )
        # A page that was opened before someone else shortened the layout has more entries, and none may be lost.
        for number in range(1, MOST + 1)
        if number <= len(slots) + SPARE or f"{number}-place" in request.POST
    ]
    if all(entry.is_valid() for entry in entries):
        try:
            layouts.save_layout(review, name, _slots(entries, slots), by=request.user)
        except Refused as refusal:
            problem = str(refusal)
        else:
            messages.success(request, "The layout is saved.")
            return redirect("writeup:table", review.slug, name)
    context = {
        "review": review,
        "export": export,
        "entries": entries,
        "has_rows": has_rows,
        "problem": problem,
        "is_chosen": name in layouts.LAYOUTS.read(review),
    }
    return render(request, "writeup/layout.html", context)
