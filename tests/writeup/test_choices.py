"""The write-up under each choice of forms."""

import io
import zipfile

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from consensus.choosing import choose_forms
from consensus.instrument import INSTRUMENTS
from exports.prose import to_text
from exports.table import Heading
from studies.models import Category, Construct
from tests.cast import client_of
from tests.consensus.mixed import fill_mixed
from writeup.catalogue import EXPORTS, exports_of
from writeup.checking import check_all
from writeup.deposit.packing import deposit_of
from writeup.evidence_minimum import set_minimum
from writeup.export import write
from writeup.material import Material
from writeup.snapshots import take_snapshot

CHOICES = ["charms", "probast", "charms probast_ai", "accuracy", "quadas2", "findings", " ".join(INSTRUMENTS)]


@pytest.fixture
def mixed(cast):
    fill_mixed(cast)
    return cast


def rows(cast, name, snapshot=None):
    return EXPORTS[name].table(Material(cast.review, snapshot)).rows


def text(cast, name):
    return to_text(EXPORTS[name].prose(Material(cast.review))).decode()


@pytest.mark.parametrize("choice", CHOICES)
def test_every_export_on_offer_is_made_whatever_the_choice(mixed, choice):
    choose_forms(mixed.review, choice.split(), by=mixed.lead)
    material, client, slug = Material(mixed.review), client_of(mixed.lead), mixed.review.slug
    for export in exports_of(material).values():
        assert write(export, material, export.format("csv") or export.format("html") or export.formats[0]).content
    sheets = EXPORTS["data"].tables(material)
    assert len({each.name for each in sheets}) == len(sheets)
    assert all(len(set(each.head[0])) == len(each.head[0]) for each in sheets)
    assert not [gap for gap in check_all(material) if gap.title.startswith("Left out") and choice == CHOICES[-1]]
    views = ["overview", "my_work", "consensus:studies", "consensus:assign", "writeup:tables", "studies:predictors"]
    urls = [*(reverse(view, args=[slug]) for view in views), mixed.review.studies.first().get_absolute_url()]
    assert {client.get(url).status_code for url in urls} == {200}


def test_an_export_of_a_form_out_of_use_is_hidden_but_snapshots_and_the_deposit_keep_its_work(mixed, tmp_path):
    snapshot, slug = take_snapshot(mixed.review, "Before", by=mixed.lead), mixed.review.slug
    choose_forms(mixed.review, ["findings"], by=mixed.lead)
    client, page = client_of(mixed.lead), reverse("writeup:table", args=[slug, "accuracy-tables"])
    assert page not in client.get(reverse("writeup:tables", args=[slug])).text
    assert client.get(reverse("writeup:layout", args=[slug, "characteristics"])).status_code == 404
    assert "Mood-9" in client.get(page, {"snapshot": snapshot.pk}).text
    assert "CHARMS is no longer in use" in client.get(reverse("writeup:changes", args=[slug, snapshot.pk])).text
    with pytest.raises(CommandError, match="needs the form Test accuracy, which this review does not use"):
        call_command("export", slug, "accuracy-tables", "--output", tmp_path / "tables.csv")
    deposit = zipfile.ZipFile(io.BytesIO(deposit_of(Material(mixed.review)).content))
    assert any(b"Gloom interview" in deposit.read(name) for name in deposit.namelist())


def test_counts_are_listed_by_test_and_cut_off_with_exact_intervals(mixed):
    assert rows(mixed, "accuracy-tables") == [
        Heading("Mood-2"),
        ["Ash 2019", "3", 40, 0, 10, 150, "0.80 (0.66 to 0.90)", "1.00 (0.98 to 1.00)"],
        Heading("Mood-9"),
        ["Ash 2019", "8", 48, 50, 2, 100, "0.96 (0.86 to 1.00)", "0.67 (0.59 to 0.74)"],
        ["Ash 2019", "10", 45, 30, 5, 120, "0.90 (0.78 to 0.97)", "0.80 (0.73 to 0.86)"],
        ["Birch 2020", "≥10", 16, 9, 4, 71, "0.80 (0.56 to 0.94)", "0.89 (0.80 to 0.95)"],
    ]


def test_a_reference_standard_that_tests_share_is_described_once(mixed):
    names = [row[0] for row in rows(mixed, "accuracy-characteristics")[:6]]
    assert names == [
        "Ash 2019",
        "Study",
        "Participants",
        "Index test: Mood-9",
        "Index test: Mood-2",
        "Reference standard",
    ]


def test_the_evidence_table_counts_studies_and_prefers_adjusted_results(mixed):
    assert [row[0] for row in rows(mixed, "evidence")] == ["Older age", "Stress", "Income"]
    snapshot = take_snapshot(mixed.review, "Before", by=mixed.lead)
    set_minimum(mixed.review, 2, by=mixed.lead)
    assert rows(mixed, "evidence") == [
        ["Older age", "2 of 3", "Worse outcome: Ash 2019; Birch 2020 (unadjusted)", "", "Cedar 2021"],
        ["Stress", "2 of 2", "Worse outcome: Birch 2020", "Ash 2019 (CT > SSRI)", ""],
    ]
    assert len(rows(mixed, "evidence", snapshot)) == 3


def test_a_construct_gathers_its_predictors_and_counts_a_study_once(mixed):
    category = Category.objects.create(review=mixed.review, name="Social", key="social")
    construct = Construct.objects.create(review=mixed.review, name="Adversity", key="adversity", category=category)
    mixed.review.predictors.filter(name__in=["Stress", "Income"]).update(construct=construct)
    assert rows(mixed, "evidence")[:2] == [
        Heading("Social"),
        ["Adversity", "2 of 2", "Worse outcome: Birch 2020 (Stress; Income)", "Ash 2019 (Stress: CT > SSRI)", ""],
    ]


def test_the_draft_texts_speak_only_of_the_forms_in_use(mixed):
    assert "The 2 studies of prediction models reported on 2 prediction models" in text(mixed, "results-text")
    assert "still being given" not in text(mixed, "methods-text")
    choose_forms(mixed.review, ["accuracy", "findings"], by=mixed.lead)
    both = text(mixed, "results-text") + text(mixed, "methods-text")
    assert "(2 studies), sensitivity ranged from 0.80 to 0.90 and specificity ranged from 0.80 to 0.89" in both
    assert "Older age (2 of 3 studies)" in both
    assert not any(word in both for word in ("model", "CHARMS", "PROBAST"))
