"""Who may see which marks and entries. A mark tells that its reviewer found nothing, and so does a line about it."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from consensus.blinding import visible_sheets
from correspondence.models import Entry, Mark
from reviews.models import Review, User


def _is_visible(viewer: User | None) -> Q:
    return Q(sheet=None) | Q(Exists(visible_sheets(viewer).filter(pk=OuterRef("sheet"))))


def visible_marks(review: Review, viewer: User | None) -> QuerySet[Mark]:
    """None stands for "any member"."""
    return Mark.objects.filter(_is_visible(viewer), review=review, withdrawn_at=None)


def visible_entries(review: Review, viewer: User | None) -> QuerySet[Entry]:
    hidden = Mark.objects.filter(~_is_visible(viewer), entries=OuterRef("pk"))
    return Entry.objects.filter(~Exists(hidden), review=review)
