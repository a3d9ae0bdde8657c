"""A form's draft: changing it, discarding it and publishing it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from consensus import versions
from consensus.definition import Form
from consensus.instrument import INSTRUMENTS
from consensus.publishing import follow_form
from designer.changes import changes
from designer.copying import copied
from designer.models import Draft, Publication
from designer.validity import Invalid, check
from reviews.history import record
from reviews.locking import lock
from reviews.models import Review, Role, User
from reviews.refusal import Refused


@dataclass(frozen=True)
class Design:
    published: Form
    draft: Draft | None

    @property
    def form(self) -> Form:
        return self.draft.form if self.draft else self.published

    @property
    def stamp(self) -> str:
        """A page posts this back, so that a stale tab cannot undo or publish what it never showed."""
        return hashlib.sha256((self.published.to_json() + self.form.to_json()).encode()).hexdigest()[:16]


def design_of(review: Review, key: str) -> Design:
    latest = review.form_versions.filter(key=key).order_by("number").last()
    draft = Draft.objects.filter(review=review, key=key).select_related("saved_by").first()
    return Design(latest.form if latest else INSTRUMENTS[key].form, draft)


def _locked(review: Review, key: str, by: User, stamp: str) -> Design:
    lock(review)
    if not review.members.current().filter(user=by, role=Role.LEAD).exists():
        raise Refused("Only a lead of this review can change its forms.")
    design = design_of(review, key)
    if stamp != design.stamp:
        who = f"by {design.draft.saved_by} " if design.draft else ""
        raise Refused(f"This form was changed {who}since you opened the page. Look over it, and try again.")
    return design


@transaction.atomic
def edit_draft(review: Review, key: str, edit: Callable[[Form], Form], *, by: User, stamp: str) -> None:
    design = _locked(review, key, by, stamp)
    try:
        form = edit(design.form)
        check(form, design.published)
    except Invalid as error:
        raise Refused(str(error)) from error
    if form == design.published:
        Draft.objects.filter(review=review, key=key).delete()
    else:
        fields = {"definition": form.to_json(), "saved_by": by, "saved_at": timezone.now()}
        Draft.objects.update_or_create(review=review, key=key, defaults=fields)


@transaction.atomic
def copy_form(review: Review, key: str, source: Form, *, by: User, stamp: str) -> None:
    """Make the draft a copy of another form."""
    published = _locked(review, key, by, stamp).published
    others = [design_of(review, each).form for each in INSTRUMENTS if each != key]
    taken = {name for form in others for name in (*form.items, *form.section)}

    def copy(draft: Form) -> Form:
        return copied(source, onto=published, instrument=INSTRUMENTS[key].form, taken=taken)

    edit_draft(review, key, copy, by=by, stamp=stamp)


@transaction.atomic
def discard_draft(review: Review, key: str, *, by: User, stamp: str) -> None:
    if draft := _locked(review, key, by, stamp).draft:
        draft.delete()


def publish_draft(review: Review, key: str, *, by: User, stamp: str, reason: str) -> None:
    """Call it outside a transaction: the studies follow one at a time."""
    with transaction.atomic():
        design = _locked(review, key, by, stamp)
        form = design.form
        if design.draft is None:
            raise Refused("There is no change to publish.")
        if key not in versions.instruments_of(Review.objects.get(pk=review.pk)):
            raise Refused(
                f"The review does not use {form.title} just now. Its draft is kept until you choose it again."
            )
        if not reason:
            raise Refused("Give a reason for the change.")
        try:
            check(form, design.published)
        except Invalid as error:
            raise Refused(str(error)) from error
        versions.current_version(review, key)  # So that the history starts with what the draft was made from.
        version = versions.publish(review, form)
        Publication.objects.create(version=version, by=by, reason=reason)
        after = "\n".join(changes(design.published, form))
        record(
            review, by, f"published {form.title}, version {version.number}", about=review, after=after, reason=reason
        )
        design.draft.delete()
    finish_publishing(review, key)


def finish_publishing(review: Review, key: str) -> None:
    unfinished = Publication.objects.filter(version__review=review, version__key=key, is_finished=False)
    if pks := list(unfinished.values_list("pk", flat=True)):
        follow_form(review, key)
        unfinished.filter(pk__in=pks).update(is_finished=True)
