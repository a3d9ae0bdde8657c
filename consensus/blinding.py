"""Who may see which answers. Every read of an answer starts here."""

from django.db.models import Q, QuerySet

from consensus.models import Answer, Sheet
from reviews.models import Review, User


def visible_sheets(viewer: User | None) -> QuerySet[Sheet]:
    """A sheet is its author's alone until it is revealed, whatever anyone's role. None stands for "any member"."""
    revealed = Q(revealed_at__isnull=False)
    return Sheet.objects.filter(revealed | Q(author=viewer) if viewer else revealed)


def visible_answers(viewer: User | None, sheets: Q) -> QuerySet[Answer]:
    """Every version of every answer that the viewer may see, in the sheets that match."""
    return Answer.objects.filter(row__sheet__in=visible_sheets(viewer).filter(sheets))


def revealed_authors(review: Review) -> QuerySet[User]:
    sheets = visible_sheets(None).filter(round__assignment__study__review=review, kind__in=ORIGINALS)
    return User.objects.filter(pk__in=sheets.values("author")).order_by("name", "pk")


ORIGINALS = (Sheet.Kind.OWN, Sheet.Kind.CHECK)
