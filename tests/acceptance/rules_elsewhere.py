"""Importing decisions that were made elsewhere."""

from tests.acceptance.rules import LEAD, Rule


def rules(scene):
    slug, search = scene.review.slug, scene.review.searches.imported().first()
    return [
        Rule("screening:elsewhere", [slug], LEAD),
        Rule("screening:elsewhere_file", [slug, search.pk], LEAD, LEAD),
    ]
