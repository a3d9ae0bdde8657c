"""The forms that a review uses."""

from functools import lru_cache

from django.db.models import Max

from consensus.definition import Form, form_from_json
from consensus.instrument import INSTRUMENTS, Instrument
from consensus.models import FormVersion, Round
from consensus.revising import reworded
from reviews.models import Review


def instruments_of(review: Review) -> dict[str, Instrument]:
    """Those in use. Work on any other is kept, and counts again if a lead chooses it again."""
    chosen = review.form_keys
    return {key: each for key, each in INSTRUMENTS.items() if (key in chosen if chosen else each.is_usual)}


def publish(review: Review, form: Form) -> FormVersion:
    latest = review.form_versions.filter(key=form.key).aggregate(number=Max("number"))["number"] or 0
    return review.form_versions.create(key=form.key, number=latest + 1, definition=form.to_json())


def current_version(review: Review, key: str) -> FormVersion:
    """The review's latest version of a form. Its first is the instrument as it stands when it is first assigned."""
    if latest := review.form_versions.filter(key=key).order_by("number").last():
        return latest
    first = {"definition": INSTRUMENTS[key].form.to_json()}
    return review.form_versions.get_or_create(key=key, number=1, defaults=first)[0]


def form_of(round_: Round) -> Form:
    """A revealed round keeps the questions that its sheets answered, in the review's present words."""
    if round_.state in Round.UNREVEALED:
        return round_.form_version.form
    version = round_.form_version
    later = FormVersion.objects.filter(review=version.review_id, key=version.key, number__gt=version.number)
    latest = later.order_by("number").values_list("definition", flat=True).last()
    return _reworded(version.definition, latest) if latest else version.form


@lru_cache(maxsize=32)
def _reworded(asked: str, latest: str) -> Form:
    return reworded(form_from_json(asked), form_from_json(latest))


def current_forms(review: Review) -> dict[str, Form]:
    """What the review asks now."""
    return {key: form.in_use for key, form in whole_forms(review).items()}


def whole_forms(review: Review) -> dict[str, Form]:
    """With their retired sections and items."""
    stored = {version.key: version for version in review.form_versions.order_by("number")}
    return {key: stored[key].form if key in stored else each.form for key, each in instruments_of(review).items()}
