import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from consensus.importing import import_agreed
from exports.prose import to_text
from synthesis.saving import change_analysis, create_analysis, remove_analysis
from synthesis.spec import Spec
from tests.cast import client_of
from tests.synthesis import made_up
from tests.synthesis.varied import MODERATORS, varied
from tests.writeup.agreed import VAL, extracted
from writeup import analyses_performance_text as text
from writeup.analyses import analysis_exports
from writeup.analyses_performance import result_of
from writeup.analyses_saved import ANALYSES
from writeup.catalogue import EXPORTS
from writeup.deposit.packing import deposit_of
from writeup.material import Material
from writeup.snapshots import take_snapshot


def add_validation(cast, label, value):
    study = cast.review.studies.create(label=label)
    evaluation = study.evaluations.create(model=cast.review.prediction_models.get_or_create(name="Score")[0], kind=VAL)
    values = extracted(made_up.sample(), made_up.result(value)).values
    import_agreed(study, "charms", {evaluation.pk: values}, by=cast.lead)


@pytest.fixture
def analysis(cast):
    for label, value in {"=Müller 2020": "0.7", "Fiction <b>": "0.75", "Story 2022": "0.82", "Tale": "1"}.items():
        add_validation(cast, label, value)
    spec = Spec(moderators=("size", "item:charms:outcome_type"))
    return create_analysis(cast.review, title="Score, to a@example.org", kind="performance", spec=spec, by=cast.lead)


def exported(cast, tmp_path, name, *options):
    path = tmp_path / "out.csv"
    call_command("export", cast.review.slug, name, "--output", str(path), *options, stdout=io.StringIO())
    return path.read_text("utf-8-sig")


def test_every_part_of_an_analysis_is_listed_with_a_page_and_its_downloads(cast, analysis):
    client, slug = client_of(cast.ann), cast.review.slug
    listing = client.get(reverse("writeup:tables", args=[slug])).text
    exports = analysis_exports(Material(cast.review))
    parts = ["", "-forest", "-by-size", "-by-charms-outcome_type", "-leave-one-out", "-funnel", "-input", "-script"]
    assert [each.name for each in exports] == [f"analysis-{analysis.pk}{part}" for part in parts]
    for export in exports:
        assert client.get(reverse("writeup:table", args=[slug, export.name])).status_code == 200
        for format in export.formats if export in exports[:2] else export.formats[:1]:
            address = reverse("writeup:download", args=[slug, export.name, format.extension])
            assert address in listing
            assert client.get(address).status_code == 200


def test_the_table_has_every_row_and_says_why_one_is_left_out(cast, analysis, tmp_path):
    table = exported(cast, tmp_path, f"analysis-{analysis.pk}")
    assert "'=Müller 2020,500,100,0.7,0.700," in table
    assert "Pooled: prediction interval" in table
    assert "A C-statistic of 1 has no logit" in table


def test_a_snapshot_makes_the_analysis_again_from_its_own_data_and_settings(cast, analysis, tmp_path):
    name = f"analysis-{analysis.pk}"
    before = exported(cast, tmp_path, name)
    take_snapshot(cast.review, "Submitted", by=cast.lead)
    add_validation(cast, "Later 2024", "0.6")
    change_analysis(analysis, version=1, spec=Spec(least_to_pool=9), by=cast.lead)
    assert "too little to pool" in exported(cast, tmp_path, name)
    remove_analysis(analysis, by=cast.lead)
    assert exported(cast, tmp_path, name, "--snapshot", "Submitted") == before
    with pytest.raises(CommandError, match="This review has no saved analysis"):
        exported(cast, tmp_path, name)


def test_the_command_lists_the_names_when_one_is_unknown(cast, analysis, tmp_path):
    with pytest.raises(CommandError, match=f"analysis-{analysis.pk}-forest: Score"):
        exported(cast, tmp_path, "analysis-0")


def test_the_deposit_has_the_settings_input_and_script_without_mail_addresses(cast, analysis):
    with zipfile.ZipFile(io.BytesIO(deposit_of(Material(cast.review)).content)) as archive:
        paths = {each["path"] for each in json.loads(archive.read("datapackage.json"))["resources"]}
        endings = (".json", ".csv", "-input.csv", "-script.r", "-forest.svg")
        assert {f"analyses/analysis-{analysis.pk}{ending}" for ending in endings} <= paths
        assert not any(b"a@example.org" in archive.read(name) for name in archive.namelist())


def test_the_draft_texts_have_a_passage_for_the_analysis(cast, analysis):
    material = Material(cast.review)
    methods, results = (to_text(EXPORTS[name].prose(material)).decode() for name in ("methods-text", "results-text"))
    assert "restricted maximum likelihood" in methods
    pooled = result_of(material[ANALYSES][0], material).pooled
    assert f"The pooled C-statistic was {pooled.estimate:.3f} (95% CI {pooled.ci.lower:.3f} to" in results
    assert "1 result could not be used" in results


@pytest.mark.parametrize(
    ("count", "claimed"),
    [
        (1, []),
        (2, ["Hartung-Knapp"]),
        (4, ["Hartung-Knapp", "prediction interval", "in turn", "low risk"]),
        (
            20,
            ["Hartung-Knapp", "prediction interval", "in turn", "low risk", "subgroups by", "meta-regression", "Egger"],
        ),
    ],
)
def test_the_methods_claim_only_what_was_done(count, claimed):
    methods = " ".join(text.methods(made_up.analysed(varied(count), moderators=MODERATORS)))
    claims = ["Hartung-Knapp", "prediction interval", "in turn", "low risk", "subgroups by", "meta-regression", "Egger"]
    assert [each for each in claims if each in methods] == claimed
