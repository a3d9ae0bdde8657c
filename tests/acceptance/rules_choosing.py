"""Choosing forms, index tests and the evidence table's minimum."""

from consensus.choosing import choose_forms
from reviews.models import Review
from tests.acceptance.rules import LEAD, MEMBERS, PAIR, Rule
from tests.consensus.play import give


def rules(scene):
    cast = scene.cast
    review = Review.objects.create(slug="screening-tests", title="A fictional review of tests")
    for each in scene.review.members.all():
        review.members.create(user=each.user, role=each.role, retired_at=each.retired_at)
    choose_forms(review, ["accuracy", "findings"], by=cast.lead)
    study, slug = review.studies.create(label="Tester 2020"), review.slug
    give(cast, study, "accuracy")
    return [
        Rule("consensus:choose_forms", [slug], LEAD, LEAD, {"forms": ["accuracy"]}),
        Rule("consensus:add_tests", [slug, study.pk], PAIR | LEAD, PAIR | LEAD, {"names": "Mood-9"}),
        Rule("writeup:minimum", [slug, "evidence"], LEAD, LEAD, {"minimum": 2}),
        *(Rule("writeup:table", [slug, name], MEMBERS) for name in ("evidence", "accuracy-tables")),
    ]
