"""How one version of a form differs from the one before, in words."""

from collections.abc import Iterable, Iterator

from consensus.definition import Form, Item, Section


def condition_of(form: Form, item: Item) -> str:
    if item.when is None:
        return ""
    leader = form.items[item.when.item]
    labels = (f"“{option.label}”" for option in leader.options if option.code in item.when.codes)
    return f"when “{leader.title}” is {' or '.join(labels)}"


def changes(old: Form, new: Form) -> list[str]:
    lines = ["Reordered the sections."] if _is_reordered(old.section, new.section) else []
    for section in new.sections:
        was = old.section.get(section.key)
        lines += _section_changes(was, section) if was else [f"Added the section “{section.title}”."]
        for item in section.items:
            if item.key in old.items:
                lines += _item_changes(new, old.items[item.key], item)
            else:
                lines.append(f"Added “{item.title}” to “{section.title}”.")
    return lines


def _is_reordered(old: Iterable[str], new: Iterable[str]) -> bool:
    before, after = list(old), list(new)
    both = set(before) & set(after)
    return [key for key in before if key in both] != [key for key in after if key in both]


def _section_changes(old: Section, new: Section) -> Iterator[str]:
    if old.retired != new.retired:
        yield f"{'Retired' if new.retired else 'Restored'} the section “{new.title}”."
    if old.title != new.title:
        yield f"Renamed the section “{old.title}” as “{new.title}”."
    if (old.help, old.row_name) != (new.help, new.row_name):
        yield f"Changed the guidance of the section “{new.title}”."
    if _is_reordered((item.key for item in old.items), (item.key for item in new.items)):
        yield f"Reordered the items of “{new.title}”."


def _item_changes(form: Form, old: Item, new: Item) -> Iterator[str]:
    name = f"“{new.title}”"
    if old.retired != new.retired:
        yield f"{'Retired' if new.retired else 'Restored'} {name}."
    if old.label != new.label:
        yield f"Reworded “{old.title}” as {name}."
    if old.help != new.help:
        yield f"Changed the help of {name}."
    if old.rules != new.rules:
        yield f"Set the rule for {name}: {new.rules}" if new.rules else f"Removed the rule for {name}."
    if old.terms != new.terms:
        yield f"Changed the search terms of {name}."
    if old.optional != new.optional:
        yield f"Made {name} {'optional' if new.optional else 'required'}."
    if old.when != new.when:
        yield f"{name} is now asked {condition_of(form, new) or 'with no condition'}."
    if _is_reordered((each.code for each in old.options), (each.code for each in new.options)):
        yield f"Reordered the options of {name}."
    for option in new.options:
        was = old.option(option.code)
        if was is None:
            yield f"Added the option “{option.label}” to {name}."
        if was and was.label != option.label:
            yield f"Reworded the option “{was.label}” of {name} as “{option.label}”."
        if was and was.retired != option.retired:
            yield f"{'Retired' if option.retired else 'Restored'} the option “{option.label}” of {name}."
