import random

import pytest
from django.core.files.base import ContentFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from references import importing
from references.counts import record_counts
from references.importing import start_import
from references.merging import keep_apart, merge, separate
from references.models import Doubt, Record
from references.undoing import start_undo
from references.uploading import stored_preview, upload
from reviews.models import Job
from reviews.refusal import Refused
from tests.acceptance.walking import undone
from tests.references.imports import (
    add_search,
    fictional,
    finished,
    preview_entries,
    preview_file,
    undo_search,
    work,
)
from tests.screening.play import cases_at, vote


def kept(cast):
    return list(Record.objects.of(cast.review).kept().order_by("pk"))


def test_a_preview_counts_what_is_lacking_and_adds_no_record(cast):
    search = preview_entries(cast, [fictional(1, doi="10.1000/a"), fictional(2, abstract="In brief"), fictional(3)])
    preview = stored_preview(search)
    assert (preview.count, preview.lacking) == (3, {"a title": 0, "an abstract": 2, "a DOI": 2})
    assert not Record.objects.exists()


def test_a_file_that_is_no_export_says_so_and_cannot_be_imported(cast):
    search = preview_file(cast, b"%PDF-1.7\n\x00", "paper.ris")
    assert "PDF" in stored_preview(search).refusal
    with pytest.raises(Refused, match="not ready"):
        start_import(cast.review, [search], by=cast.lead)


def test_the_same_file_is_noticed_under_another_name(cast):
    preview_file(cast, b"title\nA fictional study", "first.csv")
    (message,) = upload(cast.review, [ContentFile(b"title\nA fictional study", name="copy.csv")], by=cast.lead)
    assert "copy.csv" in message
    assert "first.csv" in message
    assert cast.review.searches.count() == 1


def test_a_later_search_completes_the_earlier_record_and_never_replaces_it(cast):
    add_search(cast, [fictional(1), fictional(2)])
    before = kept(cast)
    add_search(cast, [fictional(1, abstract="In brief", doi="10.1000/a"), fictional(3)])
    first, second, new = kept(cast)
    assert [first, second] == before
    assert (first.abstract, first.doi, new.title) == ("In brief", "10.1000/a", fictional(3).title)
    assert (first.original.abstract, first.original.doi) == ("", "")


def test_an_import_that_fails_shows_nothing_and_can_be_run_again(cast, monkeypatch):
    searches = [preview_entries(cast, [fictional(1), fictional(number)]) for number in (2, 3)]
    with monkeypatch.context() as patch:
        patch.setattr(importing, "_reveal", lambda *_: 1 / 0)
        job = start_import(cast.review, searches, by=cast.lead)
        work()
    assert Job.objects.get(pk=job.pk).state == Job.State.FAILED
    assert record_counts(cast.review).all_found == 0
    finished(start_import(cast.review, searches, by=cast.lead))
    assert (Record.objects.count(), len(kept(cast))) == (4, 3)


def test_nothing_else_changes_the_groups_during_an_import(cast):
    add_search(cast, [fictional(1), fictional(2)])
    later = [preview_entries(cast, [fictional(number)]) for number in (3, 4)]
    start_import(cast.review, later[:1], by=cast.lead)
    with pytest.raises(Refused, match="Try again"):
        start_import(cast.review, later[1:], by=cast.lead)
    with pytest.raises(Refused, match="Try again"):
        merge(cast.review, [each.pk for each in kept(cast)], by=cast.ann)


def test_undoing_an_import_hands_its_groups_to_the_other_searches_and_takes_its_values_back(cast):
    first = add_search(cast, [fictional(1, doi="10.1000/a"), fictional(2)])
    second = add_search(cast, [fictional(1), fictional(1, abstract="In brief")])
    undo_search(cast, first)
    (heir,) = kept(cast)
    assert (heir.search, heir.abstract, heir.doi) == (second, "In brief", "")
    finished(start_import(cast.review, [first], by=cast.lead))
    assert len(kept(cast)) == 2


def test_an_import_cannot_be_undone_after_a_vote(cast):
    search = add_search(cast, [fictional(1)])
    vote(cast, cases_at(cast)[0], cast.ann, "exclude")
    with pytest.raises(Refused, match="votes or work on 1 of its records"):
        start_undo(search, by=cast.lead)


def test_undoing_a_merge_of_two_groups_restores_both(cast):
    add_search(cast, [fictional(1), fictional(1), fictional(2), fictional(2, abstract="In brief")])
    before = list(Record.objects.order_by("pk").values("duplicate_of", "abstract", "own"))
    _, merged = merge(cast.review, [each.pk for each in kept(cast)], by=cast.ann)
    assert [each.abstract for each in kept(cast)] == ["In brief"]
    separate(cast.review, merged, by=cast.ann)
    assert list(Record.objects.order_by("pk").values("duplicate_of", "abstract", "own")) == before


def test_a_record_with_votes_is_the_one_kept(cast):
    add_search(cast, [fictional(1, abstract="In brief", doi="10.1000/a"), fictional(2)])
    fuller, voted = kept(cast)
    vote(cast, voted.cases.get(), cast.ann, "exclude")
    assert merge(cast.review, [fuller.pk, voted.pk], by=cast.ann) == [voted, fuller]


def test_records_that_were_separated_stay_apart_through_a_later_import(cast):
    search = add_search(cast, [fictional(1), fictional(1)])
    separate(cast.review, search.records.duplicates().get(), by=cast.ann)
    add_search(cast, [fictional(2)])
    assert len(kept(cast)) == 3
    assert not Doubt.objects.of(cast.review).open()


def test_a_doubt_leaves_the_queue_with_either_decision_and_returns_with_its_undo(cast):
    add_search(cast, [fictional(1), fictional(2)])
    first, second = kept(cast)
    doubt = Doubt.objects.create(review=cast.review, first=first, second=second, likeness=1)
    waiting, seen = Doubt.objects.of(cast.review).open(), []
    _, merged = merge(cast.review, [first.pk, second.pk], by=cast.ann)
    seen.append(waiting.count())
    separate(cast.review, merged, by=cast.ann, ask_again=True)
    seen.append(waiting.count())
    for undo in (False, True):
        keep_apart(doubt, by=cast.ann, undo=undo)
        seen.append(waiting.count())
    assert seen == [0, 1, 0, 1]


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(st.integers(0, 10**6))
def test_groups_stay_sound_and_originals_stay_whatever_is_imported_merged_or_undone(cast, seed):
    rng, given_in = random.Random(seed), {}
    with undone():
        for step in range(10):
            records, action = list(Record.objects.of(cast.review)), rng.choice(["import", "merge", "separate", "undo"])
            if action == "import" or len(kept(cast)) < 2:
                entries = [fictional(rng.randrange(5), keywords=rng.choice(["", f"step {step}"])) for _ in range(3)]
                given_in[add_search(cast, entries).pk] = entries
            elif action == "merge":
                merge(cast.review, [each.pk for each in rng.sample(kept(cast), 2)], by=cast.ann)
            elif action == "separate":
                separate(cast.review, rng.choice(records), by=cast.ann)
            else:
                undo_search(cast, search := rng.choice(records).search)
                del given_in[search.pk]
            stored = Record.objects.in_bulk()
            assert len(stored) == record_counts(cast.review).all_found == 3 * len(given_in)
            for each in stored.values():
                assert each.original.keywords == given_in[each.search_id][each.position - 1].keywords
                group = [other.original.keywords for other in stored.values() if other.kept_id == each.pk]
                assert bool(each.keywords) == any(group or [each.original.keywords])
                if each.duplicate_of_id:
                    assert stored[each.kept_id].duplicate_of_id is None
                    assert stored[each.joined_id].kept_id == each.kept_id
