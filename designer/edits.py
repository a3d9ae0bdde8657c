"""Changes to a form. Each returns a new one, which `validity.check` then judges."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from consensus.definition import Form, Item, Option, Section

Entry = TypeVar("Entry", Section, Item, Option)
OWN_KEY = re.compile(r"[a-z][a-z0-9_]{0,19}_[0-9a-f]{6}")  # Short enough to name a sheet in Excel.


def own_key(label: str, seed: str) -> str:
    """A key or code that reads well as a column's name. With a random seed, no other review or draft has it."""
    letters = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode().lower()
    stem = "_".join(re.findall(r"[a-z0-9]+", letters)).lstrip("0123456789_")[:20].rstrip("_")
    return f"{stem or 'own'}_{hashlib.sha256(f'{seed} {label}'.encode()).hexdigest()[:6]}"


def moved(entries: tuple[Entry, ...], entry: Entry, step: int) -> tuple[Entry, ...]:
    """Past its nearest neighbour that is in use: up for -1, and down for 1."""
    at = entries.index(entry)
    beyond = range(at + step, len(entries) if step > 0 else -1, step)
    result = list(entries)
    result.insert(next((each for each in beyond if not entries[each].retired), at), result.pop(at))
    return tuple(result)


def add_section(form: Form, section: Section) -> Form:
    return replace(form, sections=(*form.sections, section))


def change_section(form: Form, key: str, **fields: Any) -> Form:
    sections = (replace(each, **fields) if each.key == key else each for each in form.sections)
    return replace(form, sections=tuple(sections))


def move_section(form: Form, key: str, step: int) -> Form:
    return replace(form, sections=moved(form.sections, form.section[key], step))


def remove_section(form: Form, key: str) -> Form:
    return replace(form, sections=tuple(each for each in form.sections if each.key != key))


def add_item(form: Form, section: str, item: Item) -> Form:
    return change_section(form, section, items=(*form.section[section].items, item))


def _change_items(form: Form, key: str, which: Callable[[Item], bool], **fields: Any) -> Form:
    section = form.section_of[key]
    items = (replace(each, **fields) if which(each) else each for each in section.items)
    return change_section(form, section.key, items=tuple(items))


def change_item(form: Form, key: str, **fields: Any) -> Form:
    return _change_items(form, key, lambda item: item.key == key, **fields)


def retire_item(form: Form, key: str, *, retired: bool = True) -> Form:
    """Retires or restores it, with those that are settled with it: an estimate takes its interval along."""
    return _change_items(form, key, lambda item: key in (item.key, item.settled_with), retired=retired)


def move_item(form: Form, key: str, step: int) -> Form:
    section = form.section_of[key]
    return change_section(form, section.key, items=moved(section.items, form.items[key], step))


def remove_item(form: Form, key: str) -> Form:
    section = form.section_of[key]
    return change_section(form, section.key, items=tuple(each for each in section.items if each.key != key))
