"""Who changed what in a review, when, and from what to what."""

from django.db.models import Model, QuerySet

from reviews.models import Event, Review, User


def _name(subject: Model) -> str:
    return f"{subject._meta.model_name}:{subject.pk}"


def record(
    review: Review,
    by: User | None,
    text: str,
    *,
    about: Model | None = None,
    before: str = "",
    after: str = "",
    reason: str = "",
) -> None:
    """Add a line to the history. `text` continues a sentence that starts with the actor's name."""
    subject = _name(about) if about else ""
    review.events.create(actor=by, text=text, subject=subject, before=before, after=after, reason=reason)


def events_of(review: Review, about: Model | None = None) -> QuerySet[Event]:
    events = review.events.select_related("actor").order_by("-pk")
    return events.filter(subject=_name(about)) if about else events
