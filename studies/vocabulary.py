"""The review's shared list of predictors."""

from collections.abc import Iterable

from reviews.models import Review
from studies.models import Predictor
from studies.names import fold


def add_predictors(review: Review, names: Iterable[str]) -> None:
    """Enter the names that are new. Every member can read the vocabulary, so never pass a blind name."""
    entries = {fold(name): name for name in reversed(list(names))}
    Predictor.objects.bulk_create(
        [Predictor(review=review, name=name, key=key) for key, name in sorted(entries.items())], ignore_conflicts=True
    )
