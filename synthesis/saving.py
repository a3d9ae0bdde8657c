"""Making, changing, removing and restoring a saved analysis of any kind."""

import msgspec
from django.db import transaction
from django.utils import timezone

from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, User
from reviews.refusal import Refused
from studies.names import tidy
from synthesis.models import Analysis
from synthesis.spec import LONGEST_TITLE

STALE = "Someone changed this analysis after you opened it, so nothing was saved. Look at it again, then repeat yours."


@transaction.atomic
def create_analysis(review: Review, *, title: str, kind: str, spec: msgspec.Struct, by: User) -> Analysis:
    """Gives the one that exists, if it is just the same: a second click makes no twin."""
    lock(review)
    fields = {"title": _checked(title), "kind": kind, "spec": _as_json(spec)}
    if twin := review.analyses.filter(retired_at=None, **fields).first():
        return twin
    analysis = review.analyses.create(**fields)
    record(review, by, f"added the analysis “{analysis}”", about=analysis)
    return analysis


@transaction.atomic
def change_analysis(
    analysis: Analysis,
    *,
    version: int,
    spec: msgspec.Struct,
    by: User,
    title: str | None = None,
    before: str = "",
    after: str = "",
    reason: str = "",
) -> None:
    """`version` is the one that the person saw. `before` and `after` word the change for the history."""
    _lock(analysis)
    if analysis.retired_at:
        raise Refused(f"“{analysis}” was removed. Restore it to change it.")
    was, new = analysis.title, (analysis.title if title is None else _checked(title), _as_json(spec))
    if new == (analysis.title, analysis.spec):
        return
    if version != analysis.version:
        raise Refused(STALE)
    if new[0] != was:
        record(analysis.review, by, "renamed an analysis", about=analysis, before=was, after=new[0])
    if new[1] != analysis.spec:
        text = f"changed the analysis “{new[0]}”"
        record(analysis.review, by, text, about=analysis, before=before, after=after, reason=reason)
    analysis.title, analysis.spec = new
    analysis.version += 1
    analysis.save(update_fields=["title", "spec", "version"])


@transaction.atomic
def remove_analysis(analysis: Analysis, *, by: User) -> None:
    _lock(analysis)
    if not analysis.retired_at:
        analysis.retired_at = timezone.now()
        analysis.save(update_fields=["retired_at"])
        record(analysis.review, by, f"removed the analysis “{analysis}”", about=analysis)


@transaction.atomic
def restore_analysis(analysis: Analysis, *, by: User) -> None:
    _lock(analysis)
    if analysis.retired_at:
        analysis.retired_at = None
        analysis.save(update_fields=["retired_at"])
        record(analysis.review, by, f"restored the analysis “{analysis}”", about=analysis)


def _lock(analysis: Analysis) -> None:
    lock(analysis.review)
    analysis.refresh_from_db(fields=["title", "spec", "version", "retired_at"])


def _as_json(spec: msgspec.Struct) -> str:
    return msgspec.json.encode(spec).decode()


def _checked(title: str) -> str:
    if not 0 < len(title := tidy(title)) <= LONGEST_TITLE:
        raise Refused(f"Give the analysis a title of at most {LONGEST_TITLE} characters.")
    return title
