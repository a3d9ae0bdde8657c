import csv
import io
from xml.etree import ElementTree

import pytest
from PIL import Image

from studies.excluding import exclude_study
from tests.cast import client_of
from tests.references.imports import add_search, fictional
from tests.screening.play import add_cases, both_vote, full_text_of, vote
from writeup.catalogue import EXPORTS

TABLES = "/r/trial-run/tables/"


def fetch(cast, name):
    return client_of(cast.ann).get(TABLES + name).content


def rows(cast, name):
    return list(csv.DictReader(io.StringIO(fetch(cast, name).decode("utf-8-sig"))))


@pytest.mark.parametrize("name", [name for name, export in EXPORTS.items() if not export.forms])
def test_a_screening_table_has_a_page_before_anything_is_agreed(cast, name):
    assert EXPORTS[name].title in fetch(cast, f"{name}/").decode()
    assert f"{TABLES}{name}.{EXPORTS[name].formats[0].extension}" in fetch(cast, "").decode()


def test_the_diagram_is_saved_in_three_formats_with_its_text_as_typed(cast):
    add_search(cast, [fictional(1)], source="$5 & <$6>")
    assert "$5 & <$6> (n\u00a0=\u00a01)" in ElementTree.fromstring(fetch(cast, "prisma.svg")).itertext()
    assert round(Image.open(io.BytesIO(fetch(cast, "prisma.png"))).info["dpi"][0]) == 300
    assert fetch(cast, "prisma.pdf").startswith(b"%PDF")


def test_the_lists_have_full_texts_and_late_exclusions(cast):
    choices = [2, "include", "awaiting", "ongoing", "include"]
    for case, choice in zip(add_cases(cast, 5), choices, strict=True):
        both_vote(cast, full_text_of(cast, case), choice)
    study = cast.review.studies.first()
    exclude_study(study, reason="Retracted", by=cast.lead)
    excluded = {row["Reason for exclusion"]: row for row in rows(cast, "excluded-studies.csv")}
    assert set(excluded) == {"Not a prediction model", "Retracted"}
    assert (excluded["Retracted"]["Study"], excluded["Retracted"]["Decided"]) == (study.label, "During data extraction")
    statuses = sorted(row["Status"] for row in rows(cast, "awaiting-classification.csv"))
    assert statuses == ["Awaiting classification", "Ongoing"]


def test_decisions_have_revealed_votes_and_duplicates_but_no_blind_vote(cast):
    blind, read = add_cases(cast, 2)
    add_search(cast, [fictional(1)])
    vote(cast, blind, cast.ann, "exclude", "Still secret")
    full_text = full_text_of(cast, read)
    vote(cast, full_text, cast.ann, 1, "Children only")
    vote(cast, full_text, cast.bob, 1)
    first, second, twin = rows(cast, "screening-decisions.csv")
    assert (first["abstract_outcome"], first["abstract_votes"]) == ("Waiting for votes", "")
    assert (second["full_text_outcome"], second["full_text_reason"]) == ("Exclude", "Wrong population")
    assert second["full_text_notes"] == "Ann (fictional): Children only"
    assert (twin["abstract_outcome"], twin["duplicate_of"]) == ("Duplicate", second["record_id"])
    assert b"full_text_reason: Wrong population" in fetch(cast, "screening-decisions.ris")
    assert not any(b"secret" in fetch(cast, f"screening-decisions{end}") for end in (".csv", ".ris", "/"))
