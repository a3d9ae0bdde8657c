"""The form designer."""

from functools import partial

from consensus.versions import current_version
from designer.drafting import design_of, edit_draft
from designer.edits import change_item
from designer.models import Publication
from tests.acceptance.rules import LEAD, MEMBERS, Rule


def rules(scene):
    review, at = scene.review, [scene.review.slug, "probast"]
    edit = partial(change_item, key="q1_1", rules="A registry counts as a cohort.")
    edit_draft(review, "probast", edit, by=scene.lead.user, stamp=design_of(review, "probast").stamp)
    Publication.objects.get_or_create(version=current_version(review, "probast"), by=scene.lead.user)
    design = design_of(review, "probast")
    stamp = {"stamp": design.stamp}
    options = {f"option-{each.code}": each.label for each in design.form.items["q1_1"].options}
    return [
        Rule("designer:forms", [review.slug], MEMBERS),
        *(Rule(f"designer:{name}", at, MEMBERS) for name in ("form", "preview", "history", "download")),
        Rule("designer:step", at, write=LEAD, data=stamp | {"step": "item down q1_1"}),
        Rule("designer:add_section", at, LEAD, LEAD, stamp | {"title": "Funding", "asked_of": "study"}),
        Rule("designer:section", [*at, "d1"], LEAD, LEAD, stamp | {"title": "People"}),
        Rule(
            "designer:add_item", [*at, "d1"], LEAD, LEAD, stamp | {"label": "Who", "kind": "text", "asked_of": "every"}
        ),
        Rule("designer:item", [*at, "d1", "q1_1"], LEAD, LEAD, stamp | options | {"label": "Good sources?"}),
        Rule("designer:copy", at, LEAD),
        Rule("designer:discard", at, write=LEAD, data=stamp),
        Rule("designer:publish", at, LEAD, LEAD, stamp | {"reason": "The pilot showed a gap"}),
        Rule("designer:finish", at, write=LEAD),
    ]
