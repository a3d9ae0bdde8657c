"""Assigning a stage, pilots and agreement."""

from tests.acceptance.rules import LEAD, MEMBERS, Rule


def rules(scene):
    slug, pair = scene.review.slug, [scene.cast.ann.pk, scene.cast.bob.pk]
    even = {"scheme": "even", "people": pair, "reason": "Fairer"}
    return [
        Rule("screening:assign", [slug, "abstracts"], LEAD, LEAD, even, previews=True),
        Rule("screening:assign", [slug, "full-texts"], LEAD, data=even | {"people": [scene.cast.outsider.pk]}),
        Rule("screening:pilot", [slug, "abstracts"], MEMBERS, LEAD, {"size": 1, "people": pair}, ["", "number=1"]),
        Rule("screening:end_pilot", [slug, "full-texts"]),  # None is running.
        Rule("screening:agreement", [slug], MEMBERS),
    ]
