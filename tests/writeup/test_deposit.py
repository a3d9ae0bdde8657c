import csv
import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from consensus.versions import publish
from probast.definition import PROBAST
from reviews.invitations import invite
from reviews.models import Role, User
from tests.acceptance.scene import Scene
from tests.cast import client_of
from tests.references.imports import work
from tests.screening.play import add_cases, vote
from writeup.deposit.packing import deposit_of
from writeup.deposit.privacy import without_addresses
from writeup.material import Material

TABLES = "/r/trial-run/tables/"


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}


def files_of(review):
    return unpacked(deposit_of(Material(review)).content)


def rows(files, path):
    return list(csv.DictReader(io.StringIO(files[path])))


def test_a_busy_review_is_described_whole_with_nothing_blind_private_or_a_publishers(cast):
    User.objects.filter(pk=cast.bob.pk).update(name="")
    cast.bob.refresh_from_db()
    scene = Scene(cast).answer_blind()
    invite(cast.review, role=Role.VIEWER, invitee="o'neill@example.org", by=cast.lead)
    publish(cast.review, PROBAST)
    files = files_of(cast.review)

    text = "\n".join(files.values()).casefold()
    kept_out = [*scene.markers.values(), "Blindmark", "@example.org", "In brief", scene.invitation.token]
    kept_out.append(scene.study_elsewhere.label)
    assert [each for each in kept_out if each.casefold() in text] == []
    for path, column, value in [
        ("assessments/answers.csv", "text", "As Ann (fictional) read it"),
        ("assessments/discussion.csv", "text", "Look"),
        ("assessments/decisions.csv", "reason", "We cannot tell"),
        ("assessments/decided-values.csv", "text", "yes"),
        ("screening/votes.csv", "note", "No model"),
        ("agreed/evaluations.csv", "centres", "3"),
        ("studies/studies.csv", "exclusion_reason", "Not a model"),
        ("protocol.csv", "text", "Adults in remission"),
        ("team.csv", "name", "Removed (fictional)"),
    ]:
        assert value in [row[column] for row in rows(files, path)], path
    assert {"forms/probast-1.json", "forms/probast-2.json"} <= files.keys()
    assert files["search/records.ris"].count("ER  - ") == len(rows(files, "search/records.csv"))

    resources = {each["name"]: each for each in json.loads(files["datapackage.json"])["resources"]}
    assert {each["path"] for each in resources.values()} == files.keys() - {"README.txt", "datapackage.json"}
    for resource in (each for each in resources.values() if each["path"].endswith(".csv")):
        fields = resource["schema"]["fields"]
        assert [each["name"] for each in fields] == next(csv.reader(io.StringIO(files[resource["path"]])))
        assert all(each["description"] and f"  {each['name']} (" in files["README.txt"] for each in fields)
        for link in resource["schema"].get("foreignKeys", []):
            target = resources.get(link["reference"]["resource"], resource)
            known = {row[link["reference"]["fields"][0]] for row in rows(files, target["path"])}
            assert {row[link["fields"][0]] for row in rows(files, resource["path"])} <= {"", *known}


def test_the_leads_own_blind_work_is_left_out_and_counted_until_it_is_revealed(cast, submit_as):
    cast.review.members.filter(user=cast.ann).update(role=Role.LEAD)
    [case], ann = add_cases(cast, 1), client_of(cast.ann)

    def download():
        ann.post(f"{TABLES}deposit/")
        work()
        response = ann.get(f"{TABLES}archive/{cast.review.archives.get().pk}/")
        assert response.filename == "trial-run-deposit.zip"
        return unpacked(response.getvalue())

    submit_as(cast.ann)
    vote(cast, case, cast.ann, "include", "Written by Ann")
    files = download()
    assert "Written by" not in "".join(files.values())
    assert "1 sheet of answers and 1 screening vote." in files["README.txt"]

    submit_as(cast.bob)
    vote(cast, case, cast.bob, "include")
    files = download()
    assert "No sheet or vote is still blind." in files["README.txt"]
    assert "Written by" in files["assessments/answers.csv"]
    assert "Written by Ann" in files["screening/votes.csv"]


def test_a_deposit_replaces_no_write_up_and_is_closed_to_one_who_no_longer_leads(cast):
    lead = client_of(cast.lead)
    write_up = cast.review.archives.create(user=cast.lead)
    assert lead.post(f"{TABLES}deposit/").url == lead.post(f"{TABLES}deposit/").url
    work()
    url = f"{TABLES}archive/{cast.review.archives.exclude(pk=write_up.pk).get().pk}/"
    assert cast.review.archives.count() == 2
    assert url in lead.get(TABLES).text
    cast.review.members.filter(user=cast.lead).update(role=Role.REVIEWER)
    assert lead.get(url).status_code == 403


def test_the_command_writes_a_deposit_but_not_of_a_snapshot(cast, tmp_path):
    call_command("export", "trial-run", "deposit", output=tmp_path / "review.zip")
    assert len(rows(unpacked((tmp_path / "review.zip").read_bytes()), "team.csv")) == 6
    with pytest.raises(CommandError, match="A snapshot holds agreed data"):
        call_command("export", "trial-run", "deposit", output=tmp_path / "review.zip", snapshot="Any")


@given(st.from_regex(r"[a-zé0-9][a-z0-9.+_'-]{0,20}@([a-z0-9-]{1,9}\.){1,3}[a-z]{2,6}", fullmatch=True))
def test_an_address_is_removed_and_the_text_around_it_stays(address):
    assert without_addresses(f"Ask ({address}).\nSens@0.50") == "Ask ([address removed]).\nSens@0.50"
