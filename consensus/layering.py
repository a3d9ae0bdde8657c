"""An assignment's answers across its rounds: each from the latest round that covers it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from django.db.models import F, Q

from consensus.blinding import visible_sheets
from consensus.definition import Form
from consensus.frame import overlay
from consensus.models import Assignment, Round, Sheet
from consensus.scope import Scope
from consensus.storage import read_sheets
from consensus.values import Content
from reviews.models import User


@dataclass
class Layers:
    content: Content = field(default_factory=dict)  # As stored: pass it through `asked` before use.
    scope: Scope = field(default_factory=Scope)
    sheets: list[tuple[Sheet, Scope]] = field(default_factory=list)  # Oldest first, each with what it still supplies.
    origins: list[tuple[Round, Scope]] = field(default_factory=list)  # Likewise, but a correction replaces nothing.

    def add(self, form: Form, sheet: Sheet, content: Content) -> None:
        scope = sheet.round.scope
        for evaluation in scope:
            part = content.get(evaluation, {})
            if evaluation in self.content or sheet.kind != Sheet.Kind.AGREED:
                part = overlay(form, self.content.get(evaluation, {}), part, scope[evaluation])
            self.content[evaluation] = part
        self.sheets = [(earlier, left) for earlier, supplied in self.sheets if (left := supplied - scope)]
        self.sheets.append((sheet, scope))
        answered = scope - sheet.round.carried
        if not sheet.round.is_correction:
            self.origins = [(earlier, supplied - answered) for earlier, supplied in self.origins]
        self.origins.append((sheet.round, answered))
        self.scope |= scope


def layer(
    viewer: User | None,
    which: Q,
    forms: Iterable[Form],
    evaluations: Collection[int] | None = None,
    items: Collection[tuple[str, str]] | None = None,
) -> defaultdict[int, Layers]:
    """The matching sheets that the viewer may see, laid over each other, by assignment id."""
    by_key = {form.key: form for form in forms}
    which &= Q(round__assignment__key__in=by_key)
    sheets = visible_sheets(viewer).filter(which).select_related("round__assignment")
    ordered = list(sheets.order_by(F("revealed_at").asc(nulls_last=True), "round__number"))
    contents = read_sheets(viewer, which, evaluations, items=items)
    layers: defaultdict[int, Layers] = defaultdict(Layers)
    for sheet in ordered:
        assignment = sheet.round.assignment
        layers[assignment.pk].add(by_key[assignment.key], sheet, contents[sheet.pk])
    return layers


def agreed_layers(assignment: Assignment, form: Form, evaluations: Collection[int] | None = None) -> Layers:
    which = Q(round__assignment=assignment, kind=Sheet.Kind.AGREED)
    return layer(None, which, [form], evaluations)[assignment.pk]
