"""Choosing a table's rows or columns."""

from tests.acceptance.rules import LEAD, Rule


def rules(scene):
    slug = scene.review.slug
    choice = {"1-place": 1, "1-label": "Where", "1-items": "country"}
    return [Rule("writeup:layout", [slug, name], LEAD, LEAD, choice) for name in ("characteristics", "model-summary")]
