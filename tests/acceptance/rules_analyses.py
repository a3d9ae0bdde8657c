"""Saved analyses of performance."""

from synthesis.saving import create_analysis, remove_analysis
from synthesis.spec import Choice, Spec
from tests.acceptance.rules import MEMBERS, WORKERS, Rule


def rules(scene):
    def saved(title):
        spec = Spec(stages=("external", "internal", "apparent"), choices=(Choice("0:gone", False, "Why", "Gone"),))
        return create_analysis(scene.review, title=title, kind="performance", spec=spec, by=scene.cast.lead)

    slug, kept, removed = scene.review.slug, saved("Discrimination"), saved("Removed")
    remove_analysis(removed, by=scene.cast.lead)
    settings = {"measure": "slope", "rule": "each", "stages": "external", "version": 1}
    undo = {"action": "rule", "rows": "0:gone", "version": 1}
    return [
        Rule("synthesis:analyses", [slug], MEMBERS),
        Rule("synthesis:add", [slug], WORKERS, WORKERS, settings),
        Rule("synthesis:performance", [slug, kept], MEMBERS, queries=["", "others"]),
        Rule("synthesis:performance_settings", [slug, kept], WORKERS, WORKERS, settings),
        Rule("synthesis:choose_rows", [slug, kept], write=WORKERS, data=undo),
        Rule("synthesis:choose_moderators", [slug, kept], write=WORKERS, data={"add": "risk", "version": 1}),
        Rule("synthesis:remove", [slug, kept], write=WORKERS),
        Rule("synthesis:restore", [slug, removed], write=WORKERS),
    ]
