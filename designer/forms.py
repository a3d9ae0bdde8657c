"""What a lead types about a section, an item or a copy."""

import secrets
from typing import Any

from django import forms
from msgspec.structs import replace

from consensus.definition import Condition, Form, Item, Kind, Option, Section
from designer import edits
from designer.validity import CHOICE_KINDS, MAX_HELP, MAX_LABEL, MAX_NAME, MAX_OPTIONS, Invalid
from studies.kinds import EvaluationKind

KINDS = {
    Kind.TEXT: "Short text",
    Kind.PROSE: "Long text",
    Kind.COUNT: "Whole number",
    Kind.NUMBER: "Number",
    Kind.CHOICE: "One option",
    Kind.CHOICES: "Several options",
    Kind.PREDICTOR: "Predictor",
}
PER_STUDY, EVERY = "study", "every"


class Prose(forms.CharField):
    def __init__(self, label: str, help_text: str = "", max_length: int = MAX_HELP) -> None:
        widget = forms.Textarea({"rows": 3})
        super().__init__(label=label, help_text=help_text, max_length=max_length, required=False, widget=widget)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def _new_key(label: str) -> str:
    return edits.own_key(label, secrets.token_hex(8))


def _lines(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, text.splitlines()))))


def _asked_of(kinds: tuple[EvaluationKind, ...]) -> list[tuple[str, str]]:
    narrower = [(kind.value, f"{kind.label} only") for kind in kinds] if len(kinds) > 1 else []
    return [(EVERY, "Each evaluation"), *narrower] if kinds else []


def _only(choice: str) -> EvaluationKind | None:
    return None if choice in (PER_STUDY, EVERY) else EvaluationKind(choice)


class SectionForm(forms.Form):
    title = forms.CharField(max_length=MAX_NAME)
    help = Prose("Help")
    asked_of = forms.ChoiceField(widget=forms.RadioSelect)
    row_name = forms.CharField(label="One row is a", max_length=MAX_NAME - 10)

    def __init__(self, data: Any, form: Form, section: Section | None) -> None:
        super().__init__(data)
        self.section = section
        if section:
            self.initial = {"title": section.title, "help": section.help, "row_name": section.row_name}
            del self.fields["asked_of"]
            if not section.repeats:
                del self.fields["row_name"]
            return
        choices = [*_asked_of(form.kinds), (PER_STUDY, "The study, once")]
        self.fields["asked_of"] = forms.ChoiceField(choices=choices, initial=choices[0][0], widget=forms.RadioSelect)
        self.fields["row_name"].required = False
        self.fields[
            "row_name"
        ].help_text = "Fill this in, as with “subgroup”, to make a table. It starts with the item that names each row."

    def apply(self, form: Form) -> Form:
        typed = dict(self.cleaned_data)
        if self.section:
            self.key = self.section.key
            return edits.change_section(form, self.key, **typed)
        self.key, asked_of, row = _new_key(typed["title"]), typed.pop("asked_of"), typed["row_name"]
        items = (Item(_new_key(row), row[0].upper() + row[1:], Kind.TEXT),) if row else ()
        shape = {"per_study": asked_of == PER_STUDY, "only": _only(asked_of), "row_key": tuple(i.key for i in items)}
        return edits.add_section(form, Section(self.key, items=items, **shape, **typed))


class ItemForm(forms.Form):
    label = forms.CharField(label="Question", max_length=MAX_LABEL)
    kind = forms.ChoiceField(
        label="Kind of answer",
        choices=[(kind.value, label) for kind, label in KINDS.items()],
        initial=Kind.TEXT.value,
        help_text="Fixed once it is published.",
    )
    asked_of = forms.ChoiceField()
    help = Prose("Help")
    rules = Prose("Our decision rule", "How this review answers it. Shown on the sheet and in reconciliation.")
    terms = Prose("Search terms", "What to look for in the paper, one a line.")
    optional = forms.BooleanField(label="Optional: not counted as unanswered when empty", required=False)
    new_options = Prose("New options", "One a line.", MAX_OPTIONS * MAX_LABEL)
    when = forms.MultipleChoiceField()

    def __init__(self, data: Any, form: Form, section: Section, item: Item | None, published: Item | None) -> None:
        super().__init__(data)
        self.section, self.item, self.published = section, item, published
        self.fields["asked_of"] = forms.ChoiceField(choices=_asked_of(form.kinds), initial=EVERY)
        if published or section.per_study or section.only or len(form.kinds) < 2:
            del self.fields["asked_of"]
        if published:
            del self.fields["kind"]
            if not published.options:
                del self.fields["new_options"]
        self._add_conditions(section.items[: section.items.index(item)] if item else section.items)
        if item is None:
            return
        self.initial = {name: getattr(item, name) for name in ("label", "help", "rules", "optional", "kind")}
        self.initial |= {"terms": "\n".join(item.terms), "asked_of": item.only or EVERY}
        self.initial["when"] = [f"{item.when.item} {code}" for code in item.when.codes] if item.when else []
        for option in item.options:
            self.fields[f"option-{option.code}"] = forms.CharField(
                max_length=MAX_LABEL, initial=option.label, required=bool(published and published.option(option.code))
            )
            self.fields[f"retired-{option.code}"] = forms.BooleanField(required=False, initial=option.retired)

    def _add_conditions(self, earlier: tuple[Item, ...]) -> None:
        leaders = [each for each in earlier if each.options and not each.retired]
        choices = [(each.title, [(f"{each.key} {o.code}", o.label) for o in each.options]) for each in leaders]
        self.fields["when"] = forms.MultipleChoiceField(choices=choices, required=False)
        self.conditions = choices

    def option_rows(self) -> list[tuple[Option, forms.BoundField, forms.BoundField]]:
        options = self.item.options if self.item else ()
        return [(each, self[f"option-{each.code}"], self[f"retired-{each.code}"]) for each in options]

    def _condition(self) -> Condition | None:
        chosen = [each.split() for each in self.cleaned_data["when"]]
        if len({key for key, _ in chosen}) > 1:
            raise Invalid("A condition is on one earlier item. Tick options of only one.")
        when = Condition(chosen[0][0], tuple(code for _, code in chosen)) if chosen else None
        old = self.item.when if self.item else None
        return old if old and when and (old.item, set(old.codes)) == (when.item, set(when.codes)) else when

    def _options(self, item: Item) -> tuple[Option, ...]:
        typed = self.cleaned_data
        options = tuple(
            replace(each, label=label, retired=typed[f"retired-{each.code}"])
            for each in item.options
            if item.kind in CHOICE_KINDS and (label := typed[f"option-{each.code}"])
        )
        for each in options:
            for name, step in (("up", -1), ("down", 1)):
                if self.data.get(name) == each.code:
                    options = edits.moved(options, each, step)
        return (*options, *(Option(_new_key(label), label) for label in _lines(typed.get("new_options", ""))))

    def apply(self, form: Form) -> Form:
        typed = self.cleaned_data
        item = self.item or Item(_new_key(typed["label"]), "", Kind.TEXT)
        item = replace(item, kind=Kind(typed.get("kind", item.kind)))
        fields = {name: typed[name] for name in ("label", "help", "rules", "optional")}
        fields |= {"kind": item.kind, "options": self._options(item), "when": self._condition()}
        fields |= {"terms": tuple(_lines(typed["terms"])), "only": _only(typed.get("asked_of", item.only or EVERY))}
        self.key = item.key
        return edits.change_item(
            form if self.item else edits.add_item(form, self.section.key, item), item.key, **fields
        )


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label="Reason for the change",
        help_text="Kept with the protocol, as a dated amendment.",
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
    )
