from reviews.models import Review


def lock(review: Review) -> None:
    """Queue behind other changes to this review's set-up, until the transaction ends.

    Rows that merely refer to the review can still be written meanwhile. SQLite has one writer at a time anyway.
    """
    Review.objects.select_for_update(no_key=True).get(pk=review.pk)
