import pytest

from references.models import Report
from screening.flow_counting import flow_of
from screening.flow_typed import BEYOND, read_counts
from studies.adding import add_study
from studies.excluding import exclude_study
from tests.cast import client_of
from tests.screening.play import add_cases, both_vote, full_text_of

FORM = "/r/trial-run/screening/prisma/counts/"
TITLES = {"elsewhere": "titles", "main-database": "MEDLINE: 1,000", "main-duplicates": "200", "main-sought": "3"}
ALL = TITLES | {"elsewhere": "all", "main-sought": "20", "main-reasons": "Wrong outcome: 15", "studies": "4"}


def post(cast, data):
    return client_of(cast.lead).post(FORM, data)


@pytest.mark.parametrize(
    "line",
    [
        "Embase: 1204",
        "Embase (n = 1,204)",
        "Embase\t1204",
        "Embase 1,204",
        "Embase: 1 204",
        "Embase, n=1204",
        "Embase - 1204",
    ],
)
def test_a_count_is_read_as_people_type_it(line):
    assert read_counts(f"\n {line} \r\n") == [("Embase", 1204)]


@pytest.mark.parametrize("text", ["Embase", "12", "Embase: -3", "Embase: 1.5", "A: 1\na: 2", "A: 999999999999"])
def test_a_line_that_is_no_count_is_refused(text):
    with pytest.raises(ValueError, match="“"):
        read_counts(text)


def test_records_here_are_among_the_typed_ones_and_the_rest_wait(cast):
    both_vote(cast, full_text_of(cast, add_cases(cast, 1)[0]), "include")
    add_study(cast.review, label="Alder 2020", reports=[Report(title="Fictional")], by=cast.lead)
    assert post(cast, TITLES).status_code == 302
    flow = flow_of(cast.review)
    (arm,) = flow.arms
    assert (arm.identified, arm.screened, arm.records_excluded, arm.reports_waiting) == (1000, 800, 797, 1)
    assert (flow.reports, flow.studies) == (2, 2)
    assert "MEDLINE (database): 1,000" in cast.review.events.latest("pk").after


def test_more_full_texts_than_were_typed_still_close(cast):
    post(cast, TITLES)
    for case in add_cases(cast, 4):
        full_text_of(cast, case)
    flow = flow_of(cast.review)
    assert [source.name for source in flow.arms[0].sources] == ["MEDLINE", BEYOND]
    assert (flow.arms[0].sought, flow.arms[0].records_waiting, len(flow.warnings)) == (4, 0, 1)
    assert "4 are in this review already" in post(cast, TITLES).text


def test_a_late_exclusion_is_taken_off_counts_that_are_all_typed(cast):
    post(cast, ALL)
    study = add_study(cast.review, label="Alder 2020", reports=[Report(title="Fictional")], by=cast.lead)
    exclude_study(study, reason="wrong outcome", by=cast.lead)
    flow = flow_of(cast.review)
    assert (flow.reports, flow.studies, flow.arms[0].reasons) == (4, 3, {"Wrong outcome": 16})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"main-database": ""}, "at least one source"),
        ({"main-duplicates": "1001"}, "1,001 records are removed"),
        ({"main-sought": "801"}, "only 800 records"),
        ({"main-awaiting": "6"}, "21 reports have an outcome"),
        ({"studies": "0"}, "cannot be 0 studies"),
        ({"studies": ""}, "Give the number of included studies"),
        ({"main-sought": "many"}, "not a whole number"),
        ({"other-other": "Contacts: 1", "other-sought": "2"}, "Other methods: 2 reports are sought"),
    ],
)
def test_counts_that_cannot_close_are_refused_and_kept_in_the_form(cast, change, cause):
    text = post(cast, ALL | change).text
    assert cause in text
    assert "Wrong outcome: 15" in text
    assert flow_of(cast.review).is_empty


def test_typed_counts_come_back_in_the_form_and_can_be_removed(cast):
    post(cast, ALL)
    assert "MEDLINE: 1000" in client_of(cast.lead).get(FORM).text
    post(cast, ALL | {"elsewhere": "nothing", "main-sought": "hidden, and wrong"})
    assert flow_of(cast.review).is_empty
