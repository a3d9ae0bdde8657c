"""Hints and facts that one form takes from another: the agreed answers where there are some, else the viewer's own."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from django.db.models import Q

from consensus.blinding import ORIGINALS
from consensus.definition import Form
from consensus.frame import asked
from consensus.instrument import Instrument, Remark
from consensus.layering import agreed_layers, layer
from consensus.models import Assignment
from consensus.relevance import assignments_in_use
from consensus.scope import Outline
from consensus.values import Content, Part, plain
from consensus.versions import current_version
from reviews.models import User


@dataclass(frozen=True)
class Evidence:
    form: Form
    content: Content
    agreed: Collection[int]  # The evaluations whose answers are the agreed ones.

    def hints(self, instrument: Instrument, outline: Outline, evaluation: int) -> list[Remark]:
        return list(instrument.hints(self.content.get(evaluation, {}), outline[evaluation]))


def evidence_for(viewer: User | None, assignment: Assignment, outline: Outline) -> Evidence | None:
    source = assignments_in_use(assignment.study).filter(key=assignment.instrument.reads).first()
    if source is None:
        return None
    form = current_version(assignment.study.review, source.key).form
    content = agreed_layers(source, form, outline.keys()).content
    agreed = set(content)
    if viewer and (rest := outline.keys() - agreed):
        own = Q(round__assignment=source, author=viewer, kind__in=ORIGINALS, retired_at=None)
        content = layer(viewer, own, [form], rest)[source.pk].content | content
    return Evidence(form, {each: asked(form, kind, content.get(each, {})) for each, kind in outline.items()}, agreed)


def digest_of(hint: Remark) -> str:
    # A digest, since the facts may come from a sheet that is still blind.
    return hashlib.sha256(hint.text.encode()).hexdigest()[:16]


def key_of(evaluation: int, hint: Remark) -> str:
    return f"{evaluation}:{hint.item}:{hint.topic}" if hint.topic else f"{evaluation}:{hint.item}"


def hints_in_view(viewer: User | None, assignment: Assignment, outline: Outline) -> dict[str, list[str]]:
    """What a sheet keeps of the hints that its author could see."""
    seen: dict[str, list[str]] = {}
    if evidence := evidence_for(viewer, assignment, outline):
        for evaluation in outline:
            for hint in evidence.hints(assignment.instrument, outline, evaluation):
                seen.setdefault(key_of(evaluation, hint), []).append(digest_of(hint))
    return seen


def changed_hints(
    form: Form, evaluation: int, answers: Part, hints: Iterable[Remark], seen: Mapping[str, list[str]]
) -> set[str]:
    """The answered items whose hint is no longer the one that was seen, or is new and points the other way."""
    now, values = {key_of(evaluation, hint): hint for hint in hints}, plain(answers)
    changed = {
        key.split(":")[1]
        for key, earlier in seen.items()
        if key.startswith(f"{evaluation}:") and (key not in now or digest_of(now[key]) not in earlier)
    }
    for key, hint in now.items():
        if key not in seen and hint.points_to and hint.item in values:
            item = form.items[hint.item]
            pointed, chosen = item.option(hint.points_to), item.option(values[hint.item].text)
            if pointed and chosen and (pointed.family or pointed.code) != (chosen.family or chosen.code):
                changed.add(hint.item)
    return changed & values.keys()
