"""Reads just the agreed answers that an analysis of performance needs."""

from collections.abc import Collection

from consensus.agreed import agreed_items
from consensus.agreed_types import AgreedReview
from consensus.versions import current_forms
from extraction.charms import CHARMS
from probast.appraisal import appraisals_in
from reviews.models import Review
from studies.codebook import Codebook
from studies.vocabulary import codebook_of
from synthesis.moderators import items_behind
from synthesis.rows import ITEMS


def results_of(review: Review) -> AgreedReview:
    """Enough to list the results, without their ratings."""
    return agreed_items(review, [CHARMS.key], ITEMS)


def material_for(review: Review, moderators: Collection[str]) -> tuple[AgreedReview, Codebook]:
    forms, vocabulary = current_forms(review), codebook_of(review)
    items = {*ITEMS, *items_behind(moderators, forms, vocabulary)}
    for appraisal in appraisals_in(forms):
        bias = appraisal.tool.bias
        override = appraisal.overrides.get(bias)
        items |= {item.key for item in appraisal.rated[bias]}
        items |= {override.key, *override.rests_on} if override else set()
        items |= {bias.when.item} if bias.when else set()
    return agreed_items(review, forms, items), vocabulary
