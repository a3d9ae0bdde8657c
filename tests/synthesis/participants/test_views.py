import hashlib
import logging
import tempfile

import pytest
from django.core.cache import caches
from django.db import connection
from django.test.utils import CaptureQueriesContext

from consensus.correcting import reopen
from consensus.importing import import_agreed
from consensus.scope import Scope
from consensus.storage import read
from consensus.values import RowId, Source, given, rows_of
from extraction.accuracy import TABLES
from extraction.accuracy_facts import two_by_twos
from synthesis.participants import views
from tests.cast import client_of
from tests.consensus.play import add_row, member, save
from tests.synthesis.participants.sheets import FILE, accuracy_sheet, page_of, send, store

COUNTED = [("2", 2, 4, 0, 0), ("5", 2, 1, 0, 3), ("12", 1, 0, 1, 4)]


@pytest.fixture
def place(cast):
    return accuracy_sheet(cast)


def rows(sheet, test):
    return rows_of(read(sheet.author, sheet).get(test.pk, {}), "tables")


def tables(sheet, test):
    return [(each.cutoff, each.tp, each.fp, each.fn, each.tn) for each in two_by_twos(rows(sheet, test))]


def test_the_sheet_leads_to_the_page(cast, place):
    (sheet, test), ann = place, client_of(cast.ann)
    assert page_of(*place) in ann.get(f"{sheet.get_absolute_url()}?e={test.pk}&p=tables").text
    assert "Mood-9" in ann.get(page_of(*place)).text


def test_a_preview_stores_nothing_and_saving_marks_each_count_with_its_source(place):
    assert send(*place).context["found"].flow.left_out == [("Missing mdd", 1), ("Missing score", 1)]
    assert tables(*place) == []
    assert "p=tables" in store(*place)["HX-Redirect"]
    store(*place)
    assert tables(*place) == COUNTED
    assert {value.source for cells in rows(*place).values() for value in cells.values()} == {Source.CALCULATED}
    for words in ("“upload”", hashlib.sha256(FILE).hexdigest(), "mdd 1: has the condition", "codes: 999"):
        assert all(words in cells["tp"].note for cells in rows(*place).values())


def test_a_second_file_takes_the_place_of_the_first_in_the_note(place):
    store(*place)
    store(*place, FILE + b"Yan,2,0\n", replaces=True)
    notes = "".join(value.note for cells in rows(*place).values() for value in cells.values())
    assert (notes.count("SHA-256"), notes.count("read: 9")) == (3, 3)


def test_typed_counts_are_replaced_only_when_asked(place):
    add_row(*place, cutoff="≥5", tp=7)
    same = add_row(*place, cutoff="12", tp=1)
    store(*place)
    assert tables(*place) == [COUNTED[0], ("≥5", 7, None, None, None), COUNTED[2]]
    assert rows(*place)[same]["tp"] == given("1")
    store(*place, replaces=True)
    assert tables(*place)[1] == ("≥5", 2, 1, 0, 3)


def test_only_what_was_shown_is_saved(place):
    row = add_row(*place, cutoff="5", tp=7)
    mark = send(*place).context["plan"].mark
    assert "Nothing is saved yet" in send(*place, store=mark, direction="low").text
    assert "Nothing is saved yet" in send(*place, FILE + b"Yan,5,1\n", store=mark).text
    save(*place, row, tp=8)
    assert "Nothing is saved yet" in send(*place, store=mark, replace=mark).text
    assert tables(*place) == [("5", 8, None, None, None)]


def test_a_sheet_without_room_takes_no_table(place):
    store(*place, lowest="101", highest="599")
    assert store(*place).status_code == 409
    assert len(tables(*place)) == 499


def test_nobody_else_can_count_into_a_sheet(cast, place):
    assert {send(*place, by=each).status_code for each in (cast.bob, cast.lead)} == {404}


def test_a_correction_takes_a_file(cast, place):
    test = place[1].study.review.studies.create(label="Other 2021")
    client_of(cast.lead).post(f"/r/{cast.review.slug}/studies/{test.pk}/outline/tests/", {"names": "Mood-9"})
    test = test.evaluations.get()
    cells = {key: given("5") for key in ("cutoff", "tp", "fp", "fn", "tn")}
    assignment = import_agreed(test.study, "accuracy", {test.pk: {RowId("tables", "a"): cells}}, by=cast.lead)
    items = Scope({test.pk: frozenset(item.key for item in TABLES.items)})
    sheet = reopen(assignment, by=member(cast.review, cast.lead), items=items, reason="The authors sent their data")
    store(sheet, test, replaces=True)
    assert tables(sheet, test) == COUNTED


def test_subgroups_take_the_names_that_they_are_given(place):
    content = b"score,mdd,sex\n2,0,1\n5,1,2\n5,0,1\n2,1,\n"
    found = send(*place, content, subgroup="sex").context["found"]
    assert found.flow.ungrouped == 1
    store(*place, content, subgroup="sex", **{found.groups[0].name: "Women"})
    assert {each.subgroup for each in two_by_twos(rows(*place))} == {"", "Women", "sex = 2"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"diagnosis": "score"}, "a column each"),
        ({"score": "total"}, "no column “total”"),
        ({"lowest": "5"}, "both ends"),
        ({"lowest": "1", "highest": "1,000"}, "two ways"),
        ({"lowest": "1", "highest": "2", "step": "0"}, "above 0"),
        ({"column0": "score", "test0": "≥"}, "A filter needs"),
        ({"column0": "score", "test0": "≥", "value0": "adult"}, "one plain number"),
    ],
)
def test_choices_that_do_not_fit_are_explained(place, data, cause):
    assert cause in send(*place, **data).text


def test_a_file_past_the_limit_is_refused(place, monkeypatch):
    monkeypatch.setattr(views, "MAX_BYTES", 10)
    assert "This file is over" in send(*place).text


@pytest.mark.parametrize("in_memory", [10**6, 0])
def test_no_participant_is_kept_or_shown(place, settings, tmp_path, monkeypatch, caplog, in_memory):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE, settings.MEDIA_ROOT = in_memory, tmp_path
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    cached = []
    for name in ("set", "add"):
        monkeypatch.setattr(caches["default"], name, lambda *args, **kwargs: cached.append(args))
    caplog.set_level(logging.DEBUG)
    with CaptureQueriesContext(connection) as queries:
        replies = [send(*place, **{role: "name"}) for role in ("score", "diagnosis", "subgroup")]
        replies += [send(*place, column0="name", test0=test, value0="1") for test in ("≥", "is one of")]
        replies += [send(*place, content) for content in (FILE.partition(b"\n")[2], FILE + b"Zebedee,1\n")]
        replies += [send(*place), store(*place)]
    traces = [queries.captured_queries, cached, caplog.text]
    traces += [(each.text, each.headers, each.cookies, dict(each.wsgi_request.session)) for each in replies]
    assert tables(*place) == COUNTED
    assert "zebedee" not in repr(traces).lower()
    assert list(tmp_path.rglob("*")) == []
