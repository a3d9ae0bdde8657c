"""Changing a diagram's arms, and the counts that are typed for it."""

import msgspec
from django.db import transaction

from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused
from screening.flow import FIRST_STAGE, Box
from screening.flow_counting import settings_of, stored_flow, typed_of
from screening.flow_typed import Typed, problems
from screening.models import FlowSettings


@transaction.atomic
def set_flow(review: Review, *, has_one_arm: bool, typed: Typed | None, by: User) -> None:
    lock(review)
    if typed and (found := [*problems(typed, stored_flow(review, has_one_arm=has_one_arm), has_one_arm=has_one_arm)]):
        raise Refused(" ".join(found))
    settings = settings_of(review)
    before = described(settings)
    settings.has_one_arm, settings.typed = has_one_arm, msgspec.to_builtins(typed)
    settings.save()
    if (after := described(settings)) != before:
        record(review, by, "changed the counts of the PRISMA diagram", before=before, after=after)


def described(settings: FlowSettings) -> str:
    lines = ["One arm" if settings.has_one_arm else "Other methods have an arm of their own"]
    if not (typed := typed_of(settings)):
        return f"{lines[0]}\nNothing is typed"
    boxes = [box for box in Box if typed.studies is not None or box in FIRST_STAGE]
    for prefix, arm in (("", typed.main.counts()), ("Other methods: ", typed.other.counts())):
        counts = [(f"{source.name} ({source.kind})", count) for source, count in arm.sources.items()]
        counts += [*((box.label, arm[box]) for box in boxes), *arm.reasons.items()]
        lines += [f"{prefix}{name}: {count:,}" for name, count in counts if count > 0]
    return "\n".join(lines if typed.studies is None else [*lines, f"Studies included: {typed.studies:,}"])
