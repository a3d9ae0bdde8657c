"""Whether a form can follow a published one without losing an answer or breaking its instrument."""

from collections import Counter
from collections.abc import Iterator

from consensus.definition import Form, Item, Kind, Section
from studies.names import fold

MAX_SECTIONS, MAX_ITEMS, MAX_OPTIONS, MAX_TERMS = 60, 500, 100, 40
MAX_LABEL, MAX_NAME, MAX_HELP = 500, 100, 4000
MAX_BYTES = 1_000_000
CHOICE_KINDS = (Kind.CHOICE, Kind.CHOICES)


class Invalid(ValueError):
    """A form that cannot be used. The message names the cause."""


def check(form: Form, published: Form) -> None:
    """An instrument's own oddities are not the lead's to mend, so only what is new counts."""
    if (size := len(form.to_json().encode())) > MAX_BYTES:
        raise Invalid(f"The form would take {size:,} bytes, and the limit is {MAX_BYTES:,}.")
    known = set(_faults(published))
    for faults in (_losses(form, published), (each for each in _faults(form) if each not in known)):
        if fault := next(faults, None):
            raise Invalid(fault)


def judgements(form: Form) -> set[str]:
    """The instrument's ratings, and whatever a derived rating rests on."""
    rated = {key for key, item in form.items.items() if item.rests_on or any(each.tone for each in item.options)}
    return rated | {key for item in form.items.values() for key in item.rests_on}


def _losses(form: Form, published: Form) -> Iterator[str]:
    for old in published.sections:
        new = form.section.get(old.key)
        if new is None:
            yield f"“{old.title}” is published, so it can be retired, but not removed."
        elif (new.per_study, new.only, new.row_key) != (old.per_study, old.only, old.row_key):
            yield f"“{old.title}” is published, so what it is asked of cannot change. Add a new section."
    for key, was in published.items.items():
        if key not in form.items or form.section_of[key].key != published.section_of[key].key:
            yield f"“{was.title}” is published, so it stays in its section. It can be retired."
            continue
        item = form.items[key]
        if (item.kind, item.only) != (was.kind, was.only):
            yield f"“{was.title}” is published, so its kind cannot change. Retire it, and add a new item."
        for option in was.options:
            if not item.option(option.code):
                yield f"The option “{option.label}” is published, so it can be retired, but not removed."
    for key in sorted(judgements(published) & form.items.keys()):
        item, was = form.items[key], published.items[key]
        fixed = f"The instrument's ratings rest on “{was.title}” in “{published.section_of[key].title}”"
        if key not in form.in_use.items:
            yield f"{fixed}, so it cannot be retired."
        if (item.when, item.optional) != (was.when, was.optional):
            yield f"{fixed}, so when it is asked cannot change."
    scales = judgements(published) | {key for key, was in published.items.items() if _is_signalling(published, was)}
    for key in sorted(scales & form.items.keys()):
        ours, theirs = ({(o.code, o.retired) for o in each.items[key].options} for each in (form, published))
        if ours != theirs:
            yield f"The instrument's ratings rest on the options of “{form.items[key].title}”. They can be reworded."


def _is_signalling(form: Form, item: Item) -> bool:
    return bool(item.number) and any(o.tone for each in form.section_of[item.key].items for o in each.options)


def _too_long(what: str, text: str, limit: int) -> Iterator[str]:
    if len(text) > limit:
        yield f"{what} has {len(text):,} characters, and the limit is {limit:,}."
    if "\0" in text:
        yield f"{what} has a null character."


def _faults(form: Form) -> Iterator[str]:
    keys = [item.key for section in form.sections for item in section.items]
    for name, found, limit in (("sections", [s.key for s in form.sections], MAX_SECTIONS), ("items", keys, MAX_ITEMS)):
        if len(found) > limit:
            yield f"A form can have {limit} {name} at most, counting retired ones."
        yield from (f"Two {name} have the key “{key}”." for key, count in Counter(found).items() if count > 1)
    if not form.in_use.items:
        yield "A form needs at least one item in use."
    if form.kinds and not any(form.keys_for[kind] for kind in form.kinds):
        yield "This form needs at least one item that is asked of evaluations."
    for section in form.sections:
        yield from _section_faults(form, section)
        for item in section.items:
            yield from _item_faults(form, item)
            if not (section.retired or item.retired):
                yield from _dependency_faults(form, section, item)


def _section_faults(form: Form, section: Section) -> Iterator[str]:
    name = f"“{section.title[:MAX_NAME]}”"
    if not section.title.strip():
        yield "A section needs a title."
    yield from _too_long(f"The title {name}", section.title, MAX_NAME)
    yield from _too_long(f"The help of {name}", section.help, MAX_HELP)
    yield from _too_long(f"The name of a row of {name}", section.row_name, MAX_NAME)
    if not (section.per_study or form.kinds):
        yield f"This form is asked once for each study, so {name} must be too."
    if section.only and (section.per_study or section.only not in form.kinds):
        yield f"{name} is for {section.only} only, and so would never be asked."
    if section.repeats and not section.row_name.strip():
        yield f"Say what one row of {name} is."
    for key in section.row_key:
        item = next((each for each in section.items if each.key == key), None)
        if item is None or item.retired:
            yield f"The rows of {name} are told apart by “{item.title if item else key}”, so that item must stay."
        elif key == section.row_key[0] and (item.when or item.optional or item.only):
            yield f"“{item.title}” names each row of {name}, so it must always be asked and answered."


def _item_faults(form: Form, item: Item) -> Iterator[str]:
    name, section = f"“{item.title[:MAX_NAME]}”", form.section_of[item.key]
    if not item.label.strip():
        yield f"An item of “{section.title}” has no wording."
    yield from _too_long(f"The wording of {name}", item.label, MAX_LABEL)
    yield from _too_long(f"The help of {name}", item.help, MAX_HELP)
    yield from _too_long(f"The rule for {name}", item.rules, MAX_HELP)
    if len(item.terms) > MAX_TERMS:
        yield f"{name} can have {MAX_TERMS} search terms at most."
    for term in item.terms:
        yield from _too_long(f"A search term of {name}", term, MAX_NAME)
    if item.only and (section.per_study or item.only not in form.kinds or section.only not in (None, item.only)):
        yield f"{name} is for {item.only} only, and so would never be asked."
    offered = [each for each in item.options if not each.retired]
    if item.kind in CHOICE_KINDS and not offered:
        yield f"{name} is a choice, so it needs an option that is not retired."
    if item.kind not in CHOICE_KINDS and item.options:
        yield f"{name} is not a choice, so it takes no options."
    if len(item.options) > MAX_OPTIONS:
        yield f"{name} can have {MAX_OPTIONS} options at most, counting retired ones."
    if len({each.code for each in item.options}) < len(item.options):
        yield f"Two options of {name} have the same code."
    # Exports print labels, so twins could not be told apart.
    labels = Counter(fold(each.label) for each in item.options)
    for option in item.options:
        yield from _too_long(f"An option of {name}", option.label, MAX_LABEL)
        if not option.label.strip():
            yield f"An option of {name} has no wording."
        elif labels[fold(option.label)] > 1:
            yield f"{name} has the option “{option.label}” twice. If one is retired, restore or reword that."


def _dependency_faults(form: Form, section: Section, item: Item) -> Iterator[str]:
    name, order = f"“{item.title}”", list(form.items)
    needs = [(key, "rests on") for key in item.rests_on]
    needs += [(item.settled_with, "is settled with")] if item.settled_with else []
    needs += [(item.when.item, "has a condition on")] if item.when else []
    for key, how in needs:
        if key not in form.items:
            yield f"{name} {how} an item that the form would not have."
        elif key not in form.in_use.items:
            yield f"{name} {how} “{form.items[key].title}”, which would be retired."
        elif order.index(key) >= order.index(item.key):
            yield f"{name} {how} “{form.items[key].title}”, so it must come after it."
    if item.when and (leader := form.items.get(item.when.item)):
        if form.section_of[leader.key].key != section.key:
            yield f"{name} can have a condition only on an item of its own section."
        if not item.when.codes or not all(map(leader.option, item.when.codes)):
            yield f"The condition of {name} must name options that “{leader.title}” has."
        if leader.only and item.only not in (None, leader.only):
            yield f"{name} and “{leader.title}”, which it depends on, are never asked of the same evaluation."
