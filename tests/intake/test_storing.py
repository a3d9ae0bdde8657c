import pytest
from django.apps import apps
from django.test import TestCase

from consensus.agreed import agreed_data
from consensus.assigning import assign
from consensus.models import Answer, Round, Sheet
from consensus.modes import Mode, Team
from consensus.saving import save_answer
from consensus.storage import read
from consensus.submitting import submit
from consensus.values import RowId, given, plain
from intake import storing
from intake.moving_on import move_imported_on
from intake.parcel import Parcel, ParcelEvaluation, ParcelStudy
from intake.report import Outcome
from intake.storing import forecast
from probast.definition import DOMAINS, PROBAST
from reviews.refusal import Refused
from studies.kinds import EvaluationKind
from studies.models import Evaluation

ROB, OTHER = (f"{domain.key}_rob" for domain in DOMAINS[:2])


def store(*args, **options):
    """With what follows the commit, which a test's own transaction would hold back."""
    with TestCase.captureOnCommitCallbacks(execute=True):
        return storing.store(*args, **options)


def rated(kind=EvaluationKind.DEVELOPMENT, model="", **ratings):
    part = {}
    for key, code in (ratings or {ROB: "low"}).items():
        part.setdefault(RowId(PROBAST.section_of[key].key), {})[key] = given(code)
    return ParcelEvaluation(kind=kind, model=model, forms={"probast": part})


def parcel(*evaluations, label="Alder 2019"):
    return Parcel(name="ratings.csv", studies=[ParcelStudy(label=label, evaluations=list(evaluations or [rated()]))])


def agreed(review, at=0):
    values = agreed_data(review).studies[0].evaluations[at].forms["probast"].values
    return {key: value.text for key, value in plain(values).items()}


def how(review):
    return agreed_data(review).studies[0].how["probast"]


def counts():
    return {model: model._base_manager.count() for model in apps.get_models()}


def paired(cast, first=None):
    study = cast.review.studies.create(label="Alder 2019")
    model = cast.review.prediction_models.create(name="Risk score")
    evaluation = Evaluation.objects.create(study=study, model=model, kind="development")
    assign(study, "probast", Team(Mode.DUAL, first or cast.ann, cast.bob), by=cast.lead)
    return evaluation


def test_agreed_data_is_labelled_as_imported(cast):
    store(cast.review, parcel(), by=cast.lead)
    assert (agreed(cast.review), how(cast.review)) == ({ROB: "low"}, Mode.IMPORTED.label)


def test_a_forecast_says_what_storing_does_and_stores_nothing(cast):
    before = counts()
    said = forecast(cast.review, parcel(), by=cast.lead)
    assert counts() == before
    assert said.summary == store(cast.review, parcel(), by=cast.lead).summary


@pytest.mark.parametrize("who", [None, "ann"])
def test_importing_a_file_twice_changes_nothing(cast, who):
    twins = parcel(rated(), rated(), rated(EvaluationKind.VALIDATION), rated(EvaluationKind.VALIDATION))
    store(cast.review, twins, by=cast.lead, reviewer=who and cast.ann)
    before = counts()
    store(cast.review, twins, by=cast.lead, reviewer=who and cast.ann)
    assert (counts(), before[Evaluation]) == (before, 4)


def test_a_changed_answer_is_drafted_as_a_correction_once(cast):
    store(cast.review, parcel(), by=cast.lead)
    changed = parcel(rated(**{ROB: "high"}), label="Alder et al., 2019")
    assert store(cast.review, changed, by=cast.lead).outcomes == {Outcome.PROPOSED: 1}
    assert store(cast.review, changed, by=cast.lead).outcomes == {Outcome.UNCHANGED: 1}
    assert agreed(cast.review) == {ROB: "low"}
    submit(Sheet.objects.get(kind="proposal"), by=cast.lead)
    assert agreed(cast.review) == {ROB: "high"}


def test_a_later_file_fills_blanks_and_further_evaluations(cast):
    store(cast.review, parcel(), by=cast.lead)
    more = parcel(rated(**{OTHER: "high"}), rated(EvaluationKind.VALIDATION))
    assert store(cast.review, more, by=cast.lead).outcomes == {Outcome.FILLED: 1}
    assert [agreed(cast.review, at) for at in (0, 1)] == [{ROB: "low", OTHER: "high"}, {ROB: "low"}]
    assert not Round.objects.filter(state__in=Round.OPEN).exists()


def test_an_answer_that_fails_a_check_is_kept_and_flagged(cast):
    report = store(cast.review, parcel(rated(**{ROB: "high", "overall_rob": "low"})), by=cast.lead)
    assert agreed(cast.review)["overall_rob"] == "low"
    assert "override" in report.studies[0].flags[0]


def test_agreed_data_takes_over_sheets_that_nobody_has_begun(cast):
    paired(cast)
    store(cast.review, parcel(), by=cast.lead)
    assert (agreed(cast.review), how(cast.review)) == ({ROB: "low"}, Mode.IMPORTED.label)


@pytest.mark.parametrize("who", [None, "ann"])
def test_a_blind_sheet_is_neither_touched_nor_given_away(cast, who):
    evaluation, reports = paired(cast), []
    sheet, row = Sheet.objects.get(author=cast.ann), RowId(DOMAINS[0].key)
    for version, code in enumerate(["low", "high"]):
        save_answer(sheet, by=cast.ann, evaluation=evaluation.pk, row=row, key=ROB, value=given(code), version=version)
        reports.append(store(cast.review, parcel(), by=cast.lead, reviewer=who and cast.ann))
    assert reports[0] == reports[1]
    assert (reports[0].outcomes, Answer.objects.count()) == ({Outcome.SKIPPED: 1}, 2)


def test_two_files_go_to_reconciling_with_nothing_assigned(cast):
    store(cast.review, parcel(), by=cast.lead, reviewer=cast.ann)
    assert read(cast.lead, Sheet.objects.get()) == {}
    theirs = parcel(rated(**{ROB: "high"}), rated(EvaluationKind.VALIDATION))
    store(cast.review, theirs, by=cast.lead, reviewer=cast.bob)
    round_ = Round.objects.get()
    assert (round_.state, round_.with_pair, round_.pair_ids) == ("reconciling", 2, [cast.ann.pk, cast.bob.pk])


@pytest.mark.parametrize("uploader", ["ann", "lead"])
def test_only_files_that_their_authors_import_are_called_independent(cast, uploader):
    paired(cast)
    store(cast.review, parcel(), by=getattr(cast, uploader), reviewer=cast.ann)
    store(cast.review, parcel(), by=cast.bob, reviewer=cast.bob)
    assert ("independently" in how(cast.review)) == (uploader == "ann")


def test_a_lead_who_imports_their_partners_file_is_no_longer_blind(cast):
    paired(cast, cast.lead)
    store(cast.review, parcel(), by=cast.lead, reviewer=cast.bob)
    assert not Sheet.objects.get(author=cast.lead).blind


def test_unfinished_sheets_are_left_to_their_author(cast):
    paired(cast)
    store(cast.review, parcel(), by=cast.ann, reviewer=cast.ann, submits=False)
    store(cast.review, parcel(), by=cast.bob, reviewer=cast.bob)
    assert Sheet.objects.get(author=cast.ann).is_editable


@pytest.mark.parametrize("who", [None, "bob"])
def test_a_reviewer_imports_only_their_own_sheets(cast, who):
    with pytest.raises(Refused, match="Only a lead"):
        store(cast.review, parcel(), by=cast.ann, reviewer=who and cast.bob)


@pytest.mark.parametrize(
    ("ours", "theirs", "is_said"), [("ASH score", "ASH-score", False), ("Nomogram", "Logistic nomogram", True)]
)
def test_two_names_for_one_model_bring_its_conflict_to_reconciling(cast, ours, theirs, is_said):
    store(cast.review, parcel(rated(model=ours)), by=cast.lead, reviewer=cast.ann)
    report = store(cast.review, parcel(rated(model=theirs, **{ROB: "high"})), by=cast.lead, reviewer=cast.bob)
    assert (Evaluation.objects.count(), Round.objects.get().state) == (1, "reconciling")
    assert any("is taken to be" in each for each in report.warnings) == is_said


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("Model 1.1", "Model 11"), ("ASH", "Modified ASH"), ("ASH", "ASH+"), ("Preoperative", "Postoperative")],
)
def test_an_evaluation_that_may_be_a_further_one_is_asked_about(cast, ours, theirs):
    store(cast.review, parcel(rated(model=ours)), by=cast.lead)
    with pytest.raises(Refused, match="not clear whether") as refusal:
        store(cast.review, parcel(rated(model=theirs)), by=cast.lead)
    assert all(f"“{name}" in str(refusal.value) for name in (ours, theirs))
    store(cast.review, parcel(rated(model=ours), rated(model=theirs)), by=cast.lead)
    assert Evaluation.objects.count() == 2


def test_sheets_are_compared_after_the_commit_and_only_once(cast):
    store(cast.review, parcel(), by=cast.lead, reviewer=cast.ann)
    storing.store(cast.review, parcel(), by=cast.lead, reviewer=cast.bob)
    assert Round.objects.get().state == "answering"
    move_imported_on(cast.review, by=cast.lead)
    before = counts()
    move_imported_on(cast.review, by=cast.lead)
    assert (Round.objects.get().state, counts()) == ("agreed", before)


def test_an_unclear_evaluation_stops_the_whole_import(cast):
    store(cast.review, parcel(rated(model="Short"), rated(model="Long")), by=cast.lead)
    before, unclear = counts(), parcel()
    unclear.studies.insert(0, ParcelStudy(label="Birch 2020", evaluations=[rated()]))
    with pytest.raises(Refused, match="not clear whether"):
        store(cast.review, unclear, by=cast.lead)
    assert counts() == before
