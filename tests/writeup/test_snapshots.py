import copy
import io
import zipfile
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from consensus.correcting import reopen
from consensus.modes import Mode
from consensus.scope import Scope
from consensus.submitting import submit
from reviews.history import record
from reviews.refusal import Refused
from studies.excluding import exclude_study
from tests.cast import client_of
from tests.consensus.play import add_row, give, hand_in, make_study, member, save, sheet_of
from tests.references.imports import work
from tests.screening.play import add_cases
from tests.writeup.agreed import evaluation, extracted, ratings, review, study
from tests.writeup.usual import EXPORTS
from writeup.catalogue import exports_of
from writeup.changes import Change, changes_between
from writeup.checking import check, check_all
from writeup.export import write
from writeup.material import SOURCES, Material
from writeup.models import Snapshot
from writeup.snapshots import take_snapshot

TABLES = "/r/trial-run/tables/"


@pytest.fixture
def extraction(cast):
    found, (only,) = make_study(cast)
    assignment = give(cast, found, "charms", Mode.SINGLE)
    add_row(sheet_of(assignment, cast.ann), only, sample_role="development", sample_participants="235")
    hand_in(assignment, cast.ann, only, centres="3")
    return assignment, only


def correct(cast, assignment, only, **answers):
    scope = Scope({only.pk: list(answers)})
    draft = reopen(assignment, by=member(cast.review, cast.ann), items=scope, reason="Misread")
    save(draft, only, **answers)
    return draft


def texts(material):
    formats = {name: each.format("csv") or each.format("html") for name, each in EXPORTS.items() if not each.is_live}
    return {name: write(EXPORTS[name], material, each).content for name, each in formats.items()}


def test_a_snapshot_makes_every_table_again_without_the_database_whatever_changes(
    cast, appraised, extraction, django_assert_num_queries
):
    add_cases(cast, 2)
    before, snapshot = texts(Material(cast.review)), take_snapshot(cast.review, "Submitted", by=cast.lead)
    assert all(Material(cast.review, snapshot)[each] == Material(cast.review)[each] for each in SOURCES.values())
    submit(correct(cast, *extraction, centres="4"), by=cast.ann)
    exclude_study(cast.review.studies.get(label="Müller 2020"), reason="Wrong outcome", by=cast.lead)
    cast.review.population = "Children"
    cast.review.save()
    assert texts(Material(cast.review)) != before
    with django_assert_num_queries(0):
        assert texts(Material(cast.review, snapshot)) == before

    page = client_of(cast.viewer).get(f"{TABLES}snapshots/{snapshot.pk}/")
    assert [(each.study, each.what, each.before, each.after) for each in page.context["page"]] == [
        ("Fictional 2020", "Participants: Number of centres", "3", "4"),
        ("Müller 2020", "The study is no longer included", "", ""),
    ]
    assert "the protocol" in page.context["others"]


def test_a_snapshots_name_is_its_own(cast):
    take_snapshot(cast.review, "Submitted", by=cast.lead)
    with pytest.raises(Refused, match="already"):
        take_snapshot(cast.review, " submitted ", by=cast.lead)


def test_the_command_writes_from_a_snapshot_and_names_those_there_are(cast, appraised, tmp_path):
    take_snapshot(cast.review, "Submitted", by=cast.lead)
    cast.review.studies.update(excluded_at="2024-01-01T00:00Z")
    call_command("export", "trial-run", "risk-of-bias", output=tmp_path / "a.csv", snapshot="submitted")
    assert "Müller 2020" in (tmp_path / "a.csv").read_text("utf-8-sig")
    with pytest.raises(CommandError, match="The snapshots are: Submitted"):
        call_command("export", "trial-run", "risk-of-bias", output=tmp_path / "a.csv", snapshot="accepted")


def test_rows_are_compared_by_what_they_are_about_and_not_by_their_place():
    age, sex = ({"predictor": name, "predictor_status": "final", "effect": "1.2"} for name in ("Age", "Sex"))
    old = review(study("A 2020", evaluation(charms=extracted(age, sex))))
    new = copy.deepcopy(old)
    new.studies[0].evaluations[0].forms = {
        "charms": extracted({"predictor": "Sleep"}, age | {"effect": "1.3"}),
        "probast": ratings(),
    }
    where = "A 2020", "Score: development"
    assert list(changes_between(old, new)) == [
        Change(*where, "Predictors · Age: Estimate", "1.2", "1.3"),
        Change(*where, "Predictors · Sex: the predictor was removed"),
        Change(*where, "Predictors · Sleep: the predictor was added"),
        Change(*where, "PROBAST was agreed"),
    ]


def test_the_check_names_what_is_not_agreed_reopened_unanswered_or_unscreened(cast, appraised, extraction):
    add_cases(cast, 2)
    correct(cast, *extraction, centres="4")
    gaps = {each.title: each.places for each in check_all(Material(cast.review))}
    assert gaps["Screening is not finished"] == ["titles and abstracts (2)"]
    assert gaps["Left out, because PROBAST is not agreed yet"] == ["Fictional 2020", "Pending 2021"]
    assert gaps["CHARMS items under correction, so the last agreed answer is shown"] == ["Fictional 2020"]
    assert gaps["PROBAST items agreed, but unanswered"] == ["Müller 2020 (37)"]


def test_a_tables_check_counts_its_empty_cells(cast, appraised):
    material, export = Material(cast.review), EXPORTS["risk-of-bias-detailed"]
    *_, empty = check(export, material, export.tables(material))
    assert len(empty.places) == 20
    assert empty.places[0].endswith("(2)")


def test_the_archive_holds_every_export_and_only_the_latest_is_kept(cast, appraised):
    client = client_of(cast.viewer)
    for _ in range(2):
        client.post(f"{TABLES}archive/")
        work()
    (archive,) = cast.review.archives.all()
    with zipfile.ZipFile(io.BytesIO(client.get(f"{TABLES}archive/{archive.pk}/").getvalue())) as files:
        names = {name.split("/")[-1].split(".")[0] for name in files.namelist()}
        assert names == {"README", *exports_of(Material(cast.review))}
        assert "Left out, because PROBAST is not agreed yet: Pending 2021" in files.read("README.txt").decode()


def test_the_protocols_tables_have_its_picots_and_its_amendments(cast):
    change = {"about": cast.review, "before": "Adults", "after": "Anyone"}
    record(cast.review, cast.lead, "changed “population” in the protocol", **change)
    record(cast.review, cast.lead, "changed “population” in the protocol", reason="Too few studies", **change)
    picots, differences = (EXPORTS[name].table(Material(cast.review)) for name in ("picots", "protocol-differences"))
    assert picots.rows[0] == ["P: Population", "Adults in remission"]
    assert [row[2:] for row in differences.rows] == [["Adults", "Anyone", "Too few studies"]]


def test_a_snapshot_that_the_first_release_stored_still_gives_its_tables():
    """The file is of the fictional practice review. It is never made again: later versions must read it as it is."""
    stored = Snapshot(name="Stored", content=Path(__file__).with_name("practice.snapshot").read_bytes())
    found = texts(Material(None, stored))
    assert b"Study,Cedar 2023 (fictional)" in found["risk-of-bias"]
    assert b"Overall assessment of risk of bias,Low,High" in found["risk-of-bias"]
