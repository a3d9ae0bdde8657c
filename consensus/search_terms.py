"""What to look for in the paper, for each item."""

from collections.abc import Mapping

from msgspec.structs import replace

from consensus.definition import Form, Item


def with_terms(form: Form, table: Mapping[str, str]) -> Form:
    """`table` maps item keys, separated by spaces, to their terms, separated by commas."""
    terms = {form.items[key].key: tuple(listed.split(", ")) for keys, listed in table.items() for key in keys.split()}
    sections = (
        replace(section, items=tuple(replace(item, terms=terms.get(item.key, item.terms)) for item in section.items))
        for section in form.sections
    )
    return replace(form, sections=tuple(sections))


def terms_by_item(form: Form, standard: Form) -> dict[str, tuple[str, ...]]:
    """An item with none takes those of the instrument's `standard` form, or of the item that it is settled with."""

    def own(item: Item) -> tuple[str, ...]:
        return item.terms or standard.items.get(item.key, item).terms

    return {key: terms for key, item in form.items.items() if (terms := own(item) or own(form.groups[key][0]))}
