"""Short ways to change a form, always by the functions that the pages call."""

from functools import partial

from hypothesis import strategies as st
from msgspec.structs import replace

from consensus.definition import Condition, Item, Kind, Option, Section
from designer import edits
from designer.drafting import design_of, edit_draft, publish_draft
from designer.validity import CHOICE_KINDS, Invalid, check


def draft(cast, edit, *arguments, form="toy", **fields):
    stamp = design_of(cast.review, form).stamp
    edit_draft(cast.review, form, lambda each: edit(each, *arguments, **fields), by=cast.lead, stamp=stamp)


def release(cast, form="toy"):
    publish_draft(cast.review, form, by=cast.lead, stamp=design_of(cast.review, form).stamp, reason="After the pilot")


def amend(cast, edit, *arguments, form="toy", **fields):
    draft(cast, edit, *arguments, form=form, **fields)
    release(cast, form)


def _any_edit(draw, form):
    def one(among):
        return draw(st.sampled_from(list(among)))

    # The team's own items are few, so they get a draw of their own.
    own = [each for each in form.items.values() if edits.OWN_KEY.fullmatch(each.key)]
    item, section = one(one([own or form.items.values(), form.items.values()])), one(form.sections)
    label, kind, step = f"Own {len(form.to_json())}", one(Kind), one([-1, 1])
    key = edits.own_key(label, "")
    options = (Option("a_000000", "A"), Option("b_000000", "B")) if kind in CHOICE_KINDS else ()
    new = Item(key, label, kind, options=options)
    table = one([(), (key,)])
    added = Section(edits.own_key(label, "s"), label, (new,), per_study=one([True, False]), row_key=table)
    leader = one([each for each in form.section_of[item.key].items if each.options] or [None])
    when = leader and Condition(leader.key, (one(leader.options).code,))
    turned = tuple(replace(each, retired=one([False, True])) for each in reversed(item.options))
    change = partial(edits.change_item, form, item.key)
    return one(
        [
            lambda: edits.retire_item(form, item.key, retired=not item.retired),
            lambda: edits.add_item(form, section.key, new),
            lambda: edits.add_section(form, replace(added, row_name="entry" if table else "")),
            lambda: edits.change_section(form, section.key, retired=not section.retired),
            lambda: change(when=None if item.when else when),
            lambda: change(options=turned),
            lambda: change(options=(*item.options, Option(key, label))),
            lambda: change(label=label, rules="=1+1 <b>", optional=not item.optional),
            lambda: edits.move_item(form, item.key, step),
            lambda: edits.move_section(form, section.key, step),
            lambda: edits.remove_item(form, item.key),
            lambda: edits.remove_section(form, section.key),
            lambda: change(options=item.options[1:]),
            lambda: change(kind=kind, options=options),
        ]
    )()


def edited(draw, published, count):
    """After this many tries at any edit, of which those that the rules refuse change nothing."""
    form = published
    for _ in range(count):
        try:
            check(tried := _any_edit(draw, form), published)
        except Invalid:
            continue
        form = tried
    return form
