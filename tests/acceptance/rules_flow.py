"""The PRISMA diagram."""

from screening.flow import Box
from tests.acceptance.rules import LEAD, MEMBERS, Rule


def rules(scene):
    slug = scene.review.slug
    return [
        Rule("screening:flow", [slug], MEMBERS),
        Rule("screening:flow_counts", [slug], LEAD, LEAD, {"elsewhere": "nothing", "has_one_arm": "on"}),
        *(
            Rule("screening:flow_box", [slug, "all", box], MEMBERS, queries=["", "format=csv"])
            for box in (Box.IDENTIFIED, Box.RECORDS_WAITING, Box.REPORTS_WAITING, Box.INCLUDED)
        ),
    ]
