"""The forms that a review uses."""

from django.db.models import Max

from consensus.definition import Form
from consensus.instrument import INSTRUMENTS, Instrument
from consensus.models import FormVersion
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


def current_forms(review: Review) -> dict[str, Form]:
    stored = {version.key: version for version in review.form_versions.order_by("number")}
    return {key: stored[key].form if key in stored else each.form for key, each in instruments_of(review).items()}
