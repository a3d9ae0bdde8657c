"""Taking over another review's form, without giving any answer here a new meaning."""

from collections.abc import Collection

import msgspec
from msgspec.structs import replace

from consensus.definition import Condition, Form, Item, Option, Section
from designer.edits import OWN_KEY, own_key
from designer.validity import MAX_BYTES, MAX_ITEMS, MAX_OPTIONS, MAX_SECTIONS, Invalid
from studies.names import fold


def to_file(form: Form) -> bytes:
    return msgspec.json.format(form.to_json().encode())


def from_file(content: bytes) -> Form:
    if len(content) > 2 * MAX_BYTES:  # Its indentation takes room.
        raise Invalid(f"A form's file can be {2 * MAX_BYTES // 10**6} MB at most.")
    try:
        form = msgspec.json.decode(content.decode("utf-8-sig"), type=Form)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Invalid(f"This is not a form as Concord downloads it, which is JSON in UTF-8: {error}.") from error
    items = [item for section in form.sections for item in section.items]
    if len(form.sections) > MAX_SECTIONS or len(items) > MAX_ITEMS or any(len(i.options) > MAX_OPTIONS for i in items):
        raise Invalid(
            f"A form has at most {MAX_SECTIONS} sections, {MAX_ITEMS} items and {MAX_OPTIONS} options an item."
        )
    return form


def copied(source: Form, *, onto: Form, instrument: Form, taken: Collection[str] = ()) -> Form:
    """`source` as the next version of `onto`. What it lacks is retired. `taken` has the keys of the other forms.

    The instrument's own keys mean the same everywhere. Any other is the same item only with the same wording and kind.
    """
    if source.key != onto.key:
        raise Invalid(f"That is a version of “{source.title[:100]}”, so it cannot replace {onto.title}.")
    copier = _Copier(onto, instrument, taken)
    sections = [copier.section(each) for each in source.sections]
    keys = {each.key for each in sections}
    left = (replace(each, retired=True) for each in onto.sections if each.key not in keys)
    return replace(onto, sections=(*sections, *left))


class _Copier:
    def __init__(self, onto: Form, instrument: Form, taken: Collection[str]) -> None:
        self.onto, self.instrument, self.taken = onto, instrument, taken
        self.keys: dict[str, str] = {}
        self.codes: dict[tuple[str, str], str] = {}

    def _free(self, key: str, label: str, here: Collection[str]) -> str:
        while not OWN_KEY.fullmatch(key) or key in here or key in self.taken:
            key = own_key(label, key)
        return key

    def _is_same(self, ours: Item, theirs: Item) -> bool:
        if ours.key in self.instrument.items or theirs.key in self.instrument.items:
            return (ours.key, ours.kind) == (theirs.key, theirs.kind)
        return (fold(ours.label), ours.kind, ours.only) == (fold(theirs.label), theirs.kind, theirs.only)

    def _counterpart(self, theirs: Section) -> Section | None:
        def row_key(section: Section) -> list[object]:
            return [(fold(each.label), each.kind) for each in section.items if each.key in section.row_key]

        if theirs.key in self.instrument.section:
            return self.onto.section.get(theirs.key) or replace(self.instrument.section[theirs.key], items=())
        for ours in sorted(self.onto.sections, key=lambda each: each.key != theirs.key):
            is_alike = (ours.per_study, ours.only, row_key(ours)) == (theirs.per_study, theirs.only, row_key(theirs))
            if is_alike and fold(ours.title) == fold(theirs.title) and ours.key not in self.instrument.section:
                return ours
        return None

    def section(self, theirs: Section) -> Section:
        ours = self._counterpart(theirs)
        left = list(ours.items if ours else ())
        items = []
        for item in theirs.items:
            twins = sorted((each for each in left if self._is_same(each, item)), key=lambda each: each.key != item.key)
            if twins:
                left.remove(twins[0])
            items.append(self._item(item, twins[0] if twins else None))
        if ours is None:
            key = self._free(theirs.key, theirs.title, self.onto.section)
            row_key = tuple(self.keys.get(each, each) for each in theirs.row_key)
            ours = Section(key, "", (), per_study=theirs.per_study, only=theirs.only, row_key=row_key)
        items += [replace(each, retired=True) for each in left]
        words = {"title": theirs.title, "help": theirs.help, "row_name": theirs.row_name}
        return replace(ours, items=tuple(items), retired=theirs.retired, **words)

    def _item(self, theirs: Item, ours: Item | None) -> Item:
        if ours is None and theirs.key not in self.onto.items:
            ours = self.instrument.items.get(theirs.key)
        if ours is None or ours.kind is not theirs.kind:
            ours = Item(self._free(theirs.key, theirs.label, self.onto.items), "", theirs.kind, only=theirs.only)
        self.keys[theirs.key] = ours.key
        when = theirs.when
        if when:
            codes = tuple(self.codes.get((when.item, code), code) for code in when.codes)
            when = Condition(self.keys.get(when.item, when.item), codes)
        editable = ("label", "help", "rules", "terms", "optional", "retired")
        fields = {name: getattr(theirs, name) for name in editable}
        return replace(ours, when=when, options=self._options(theirs, ours), **fields)

    def _options(self, theirs: Item, ours: Item) -> tuple[Option, ...]:
        built_in = self.instrument.items.get(ours.key)
        left, options = list(ours.options), []
        for option in theirs.options:
            if built_in and (original := built_in.option(option.code)):
                twin: Option | None = ours.option(option.code) or original
            else:
                twin = next((each for each in left if fold(each.label) == fold(option.label)), None)
            left = [each for each in left if each != twin]
            twin = twin or Option(self._free(option.code, option.label, [each.code for each in ours.options]), "")
            self.codes[theirs.key, option.code] = twin.code
            options.append(replace(twin, label=option.label, retired=option.retired))
        return (*options, *(replace(each, retired=True) for each in left))
