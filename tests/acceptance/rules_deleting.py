"""Deleting and recovering a review, and making its deposit."""

from django.core.files.base import ContentFile

from reviews.deleting import delete_review
from reviews.models import Role
from reviews.setup import create_review
from tests.acceptance.rules import LEAD, Rule


def rules(scene):
    slug, lead = scene.review.slug, scene.cast.lead
    deleted = create_review(lead=lead, title="Given up")
    deleted.members.create(user=scene.cast.ann, role=Role.REVIEWER)
    delete_review(deleted, by=lead)
    deposit = scene.review.archives.create(user=lead, kind="deposit", file=ContentFile(b"A stand-in", name="deposit"))
    return [
        Rule("reviews:delete", [slug], LEAD, LEAD),
        Rule("reviews:recover", [deleted.slug], write=LEAD),
        Rule("writeup:make_deposit", [slug], write=LEAD),
        Rule("writeup:archive", [slug, deposit], LEAD),
    ]
