import csv
import json

import pytest
from msgspec.structs import replace

from consensus.agreed_types import AgreedPart
from consensus.definition import Item, Kind, Section
from consensus.values import RowId, given
from extraction.charms import CHARMS
from studies.codebook import Codebook, Definition, Entry, Synonym
from synthesis.statistics.results import NotEstimable
from tests.synthesis.made_up import analysed, plain, result, sample, studies, validation
from tests.writeup.agreed import DEV, VAL, evaluation, extracted, review, study


def series(count, **columns):
    rows = [{name: each[at % len(each)] for name, each in columns.items()} for at in range(count)]
    return studies(*(plain(f"0.{60 + at * 7 % 25}", **row) for at, row in enumerate(rows)))


def test_euroscore_as_agreed_answers_gives_what_r_gives(shared):
    cases = shared / "data" / "statistics"
    with (cases / "cstat_euroscore.csv").open() as file:
        rows = [
            validation(
                sample(row["n_participants"], row["n_events"]),
                result(row["c_statistic"], se=row["c_se"], lower=row["c_ci_lower"], upper=row["c_ci_upper"]),
            )
            for row in csv.DictReader(file)
        ]
    expected, found = json.loads((cases / "cstat_euroscore.json").read_text())["valmeta"], analysed(studies(*rows))
    assert found.pooled.estimate == pytest.approx(expected["estimate"], abs=1e-6)
    assert found.pooled.prediction.lower == pytest.approx(expected["prediction_lower"], abs=1e-6)
    assert sum(row.weight for row in found.used) == pytest.approx(100)
    assert [row for row, _ in found.leave_one_out] == found.used


def test_too_little_is_said_and_still_plotted():
    found = analysed(studies(plain("0.7"), validation(result("0.8"))))
    assert found.pooled is None
    assert "too little to pool" in found.too_little
    assert [row.value for row in found.plotted] == [0.7, 0.8]


def test_a_review_can_ask_for_more_studies_before_pooling():
    assert analysed(series(4), least_to_pool=5).pooled is None


def test_a_shared_cohort_and_mixed_horizons_are_warned_of():
    named = validation(sample(cohort="the RIVER study"), result("0.8"), horizon="5 years")
    shared, mixed = analysed(studies(plain("0.7", cohort="The River Study"), named, plain("0.6"))).warnings
    assert shared.endswith("Study 1; Study 2.")
    assert mixed == "The rows mix horizons: 2 years (2); 5 years (1)."


def test_what_is_not_agreed_has_no_result_or_is_under_correction_is_named():
    reopened = plain("0.7")
    reopened.forms["charms"].reopened.add("measure_value")
    found = analysed(studies(reopened, evaluation(VAL), validation(sample()), evaluation(DEV)))
    assert (found.not_agreed, found.without_result) == (("Study 2",), ("Study 3",))
    assert found.used[0].flags == ("under correction",)
    assert found.warnings == ("Under correction, and shown with the last agreed values: Study 1.",)


def test_low_risk_only_leaves_out_the_high_and_the_unrated():
    found = analysed(series(6, rated=["low", "high", None]))
    assert [row.label for row in found.low_risk.rows] == ["Study 1", "Study 4"]
    assert found.low_risk.pooled.k == 2


def test_the_funnel_is_tested_only_from_the_reviews_minimum():
    data = studies(*(validation(sample(100 * n, 20 * n), result(f"0.{60 + n * 7 % 25}")) for n in range(1, 7)))
    assert isinstance(analysed(data).funnel, NotEstimable)
    assert analysed(data, least_for_funnel=6).funnel.test.df == (4,)


def test_categories_below_the_minimum_are_not_compared():
    data = series(8, data_source=["trial", "registry", "trial", "registry", "trial", "registry", "other", "trial"])
    (found,) = analysed(data, moderators=("item:charms:data_source",), least_in_group=3).explained
    sizes = {each.level: each.pooled and each.pooled.k for each in found.subgroups.groups}
    assert sizes == {"Other": None, "Registry": 3, "Trial": 4}
    assert found.regression.k == 7


def test_free_text_makes_one_category_whatever_its_case():
    data = series(4, recruitment=["Adverts", "adverts ", "Clinics"])
    assert set(analysed(data, moderators=("item:charms:recruitment",)).explained[0].values) == {"Adverts", "Clinics"}


def test_an_item_of_the_teams_own_about_the_study_is_a_moderator():
    data = series(4)
    own = Section("own", "Ours", (Item("beds", "Beds", Kind.COUNT),), per_study=True)
    data.forms["charms"] = replace(CHARMS, sections=(*CHARMS.sections, own))
    for beds, each in enumerate(data.studies):
        each.forms["charms"] = AgreedPart({RowId("own"): {"beds": given(str(beds))}})
    (found,) = analysed(data, moderators=("item:charms:beds",), least_for_trend=4).explained
    assert (found.values, found.regression.k) == ((0, 1, 2, 3), 4)


def test_predictors_and_method_come_from_the_developing_study():
    def final(*names):
        return [{"predictor": name, "predictor_status": "final"} for name in names]

    rows = [*final("Age", "Years", "Sleep"), {"predictor": "Mood", "predictor_status": "candidate"}]
    data = review(
        study("Maker", evaluation(DEV, charms=extracted(*rows, method="cox"))),
        study("One", plain("0.7")),
        study("Two", validation(sample(), result("0.8"), *final("Sleep"))),
        study("Three", plain("0.6", model="Unknown")),
    )
    entries = [Entry(1, "Age", (Synonym(2, "Years", True),), "", "Social"), Entry(3, "Sleep", (), "", "Clinical")]
    keys = ("predictors", "mix", "category:9", "item:charms:method")
    found = analysed(data, Codebook(entries, [], [Definition(9, "Social")]), moderators=keys)
    assert [each.values for each in found.explained] == [
        (2, 1, None),
        ("Clinical + Social", "Clinical", None),
        ("Yes", "No", None),
        ("Cox", "Cox", None),
    ]


def test_a_moderator_that_the_review_has_retired_is_mentioned():
    assert "no longer has it" in analysed(series(3), moderators=("item:charms:gone",)).warnings[0]
