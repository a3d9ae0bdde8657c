from reviews.locking import lock
from reviews.models import Review
from reviews.refusal import Refused


def lock_records(review: Review) -> None:
    """For a change to which records count, or to their groups. An import holds them over many transactions."""
    lock(review)
    if busy := review.searches.busy().first():
        raise Refused(f"Concord is working on {busy}. Try again when that has finished.")
