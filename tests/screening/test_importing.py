import pytest

from reviews.refusal import Refused
from screening.importing import impose, impose_all
from screening.models import Case, Step
from tests.screening.play import FULL_TEXTS, add_cases, ballot, both_vote, cases_at, vote


def test_an_imposed_include_is_labelled_and_goes_forward(cast):
    (case,) = add_cases(cast, 1)
    assert impose(case, ballot(cast, "include"), by=cast.lead, text="From a file")
    assert (case.how, case.seats.count(), case.steps.get().kind) == (Case.How.IMPORTED, 0, Step.Kind.IMPORT)
    (full_text,) = cases_at(cast, FULL_TEXTS)
    with pytest.raises(Refused, match="reason"):
        impose(full_text, ballot(cast, "exclude"), by=cast.lead)
    assert impose(full_text, ballot(cast, "include"), by=cast.lead)
    assert cast.review.studies.filter(reports=full_text.report).exists()


@pytest.mark.parametrize("choice", ["include", "exclude"])
def test_no_vote_or_outcome_is_overwritten_and_a_repeat_changes_nothing(cast, choice):
    voted, settled, free = cases = add_cases(cast, 3)
    vote(cast, voted, cast.ann, "include")
    both_vote(cast, settled, "exclude")
    for expected in (1, 0):
        assert impose_all(free.plan, [each.pk for each in cases], ballot(cast, choice), by=cast.lead) == expected
    assert [(each.outcome, each.how, each.seats.count(), each.steps.count()) for each in cases_at(cast)] == [
        ("", "", 2, 1),
        ("exclude", "agreed", 2, 2),
        (choice, "imported", 0, 1),
    ]
