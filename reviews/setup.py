"""Starting a review."""

from itertools import count
from typing import Any

from django.db import transaction
from django.utils.text import slugify

from reviews.history import record
from reviews.models import Review, Role, User

SLUG_LENGTH = 50  # Leaves room in the column for a number.


@transaction.atomic
def create_review(*, lead: User, title: str, slug: str | None = None, **fields: Any) -> Review:
    """The slug comes from `slug` or the title, with a number after it if that one is taken."""
    stem = slugify(slug or title)[:SLUG_LENGTH].strip("-_") or "review"
    for number in count(1):
        free = stem if number == 1 else f"{stem}-{number}"
        review, is_new = Review.objects.get_or_create(slug=free, defaults={"title": title, **fields})
        if is_new:
            break
    review.members.create(user=lead, role=Role.LEAD)
    record(review, lead, "created the review")
    return review
