"""The chart of includes found."""

from tests.acceptance.rules import MEMBERS, Rule


def rules(scene):
    return [Rule("screening:discovery", [scene.review.slug], MEMBERS)]
