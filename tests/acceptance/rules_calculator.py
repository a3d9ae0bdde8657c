"""The calculators, which any member may use and which write nothing."""

from tests.acceptance.rules import MEMBERS, Rule


def rules(scene):
    slug = scene.review.slug
    return [
        Rule("synthesis:calculators", [slug], MEMBERS),
        *(Rule("synthesis:calculator", [slug, work.evaluation], MEMBERS) for work in (scene.agreed, scene.open)),
    ]
