import pytest

from consensus.agreed import agreed_data
from consensus.modes import Mode
from reviews.refusal import Refused
from studies.excluding import exclude_study, include_again, remove_study
from tests.consensus.play import agreed_texts, give, hand_in, make_study


def test_an_excluded_study_leaves_the_tables_and_comes_back_with_its_answers(cast):
    study, (evaluation,) = make_study(cast)
    assignment = give(cast, study, "charms", Mode.SINGLE)
    hand_in(assignment, cast.ann, evaluation, centres=3)
    exclude_study(study, reason="Wrong population", by=cast.lead)
    assert agreed_data(cast.review).studies == []
    include_again(study, by=cast.lead)
    assert agreed_texts(assignment, evaluation) == {"centres": "3"}


def test_only_a_study_without_work_can_be_removed(cast):
    mistake, assigned = (make_study(cast, label, kinds=())[0] for label in ("Study", "Assigned 2020"))
    give(cast, assigned, "charms")
    remove_study(mistake, by=cast.lead)
    with pytest.raises(Refused, match="Exclude it instead"):
        remove_study(assigned, by=cast.lead)
    assert list(cast.review.studies.all()) == [assigned]
