"""Loading just those agreed answers that an analysis of test accuracy reads."""

from collections.abc import Collection
from typing import NamedTuple

from consensus.agreed import agreed_items
from consensus.agreed_types import AgreedReview
from consensus.versions import current_forms, instruments_of
from extraction.accuracy import ACCURACY
from extraction.accuracy_facts import CELLS
from probast.appraisal import appraisals_in
from reviews.models import Review
from studies.names import in_order
from synthesis.accuracy.groupings import moderators_of_tests
from synthesis.accuracy.rows import FORMS, index_tests, rows_of_test
from synthesis.accuracy.spec import AccuracySpec

_OF_TABLES = ("cutoff", "table_subgroup", *CELLS)


def agreed_for(review: Review, moderators: Collection[str] = ()) -> AgreedReview:
    forms = {key: form for key, form in current_forms(review).items() if key in FORMS}
    known = moderators_of_tests(forms) if moderators else {}
    items = {*_OF_TABLES, *(item for key in moderators if key in known for item in known[key].items)}
    items |= {item.key for each in appraisals_in(forms) for item in each.rated[each.tool.bias]}
    return agreed_items(review, FORMS, items)


class Offer(NamedTuple):
    id: int
    name: str
    studies: int
    cutoffs: int


def offers(review: Review) -> list[Offer]:
    """Each index test that could be analysed, the best studied first."""
    if ACCURACY.key not in instruments_of(review):
        return []
    data, found = agreed_items(review, [ACCURACY.key], _OF_TABLES), []
    for test, name in index_tests(data).items():
        rows = rows_of_test(data, AccuracySpec(test))
        entries = [*rows.whole, *rows.parts]
        studies, cutoffs = {each.sample.study.id for each in entries}, {each.table.order for each in entries}
        found.append(Offer(test, name, len(studies), len(cutoffs)))
    return sorted(found, key=lambda each: (-each.studies, in_order(each.name)))
