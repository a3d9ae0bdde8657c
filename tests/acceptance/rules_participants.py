"""Counting a participant file into one's own sheet."""

from dataclasses import replace

from reviews.models import Review
from tests.acceptance.rules import ANN, Rule
from tests.synthesis.participants.sheets import CHOICES, FILE, accuracy_sheet, send


def rules(scene):
    review = Review.objects.create(slug="participant-files", title="A fictional review of participant files")
    for each in scene.review.members.all():
        review.members.create(user=each.user, role=each.role, retired_at=each.retired_at)
    scene.cast.ann.refresh_from_db()  # An earlier walk set her password, and that was rolled back.
    sheet, test = accuracy_sheet(replace(scene.cast, review=review))
    data = CHOICES | {"file": FILE, "store": send(sheet, test).context["plan"].mark}
    return [Rule("synthesis:participant_file", [review.slug, sheet, test], ANN, ANN, data)]
