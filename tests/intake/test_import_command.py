import io

import openpyxl
import pytest
from django.core.management import CommandError, call_command

from consensus.agreed import agreed_data
from consensus.values import plain
from probast.ratings import rating_of, worst
from reviews.models import Review, User

pytestmark = pytest.mark.django_db
DOMAINS = ["d1_rob", "d2_rob", "d3_rob", "d4_rob", "d1_app", "d2_app", "d3_app"]


def run(review, file, *more):
    out = io.StringIO()
    call_command("import_assessments", review, str(file), "--lead", "ada@example.org", *map(str, more), stdout=out)
    return out.getvalue()


def evaluations(slug):
    return [(s, each) for s in agreed_data(Review.objects.get(slug=slug)).studies for each in s.evaluations]


def ratings(each):
    cells = plain(each.forms["probast"].values)
    found = [rating_of(key, cells) for key in DOMAINS]
    overall = {"overall_rob": found[:4], "overall_app": found[4:]}
    return found + [rating_of(key, cells) or worst(domains) for key, domains in overall.items()]


@pytest.fixture
def coded(tmp_path):
    (path := tmp_path / "coded.csv").write_text("Study,D1,D2,Colour\nAlder 2019,+,Low,teal\n")
    return path


def test_an_open_question_stores_nothing_until_the_mapping_answers_it(coded, tmp_path):
    mapping = tmp_path / "mapping.toml"
    with pytest.raises(CommandError, match=r"“\+”.*--mapping"):
        run("new", coded, "--write-mapping", mapping)
    mapping.write_text(mapping.read_text("utf-8").replace('answer = ""', 'answer = "high"'), "utf-8")
    assert "Nothing was stored" in run("new", coded, "--mapping", mapping, "--dry-run")
    assert not Review.objects.exists()
    assert not User.objects.exists()
    assert "Unmapped: D “Colour”" in run("new", coded, "--mapping", mapping)
    assert Review.objects.get().form_keys == ["probast"]
    assert plain(evaluations("new")[0][1].forms["probast"].values)["d1_rob"].text == "high"


def test_a_reviewers_file_is_not_agreed_data(tmp_path):
    (path := tmp_path / "ben.csv").write_text("Study,D1,D2\nAlder 2019,High,Low\n")
    assert "the sheets of ben@example.org" in run("new", path, "--reviewer", "ben@example.org")
    assert not any(each.forms for _, each in evaluations("new"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"absent\.csv cannot be read"):
        run("new", tmp_path / "absent.csv")


@pytest.mark.filterwarnings("ignore:.*extension is not supported")
def test_the_endocarditis_models_have_the_ratings_of_the_workbooks_own_summary(shared):
    path = shared / "data/assessments/fernandez_felix_example_endocarditis.xlsx"
    run("endocarditis", path)
    book = openpyxl.load_workbook(path, data_only=True, read_only=True)
    (models,) = book["PROBAST"].iter_rows(min_row=12, max_row=12, min_col=2, max_col=12, values_only=True)
    rows = book["PROBAST summary"].iter_rows(min_row=6, max_row=16, min_col=3, max_col=11, values_only=True)
    words = {"+": "low", "-": "high", "?": "unclear"}
    expected = {model: [words[symbol] for symbol in row] for model, row in zip(models, rows, strict=True)}
    assert {each.model: ratings(each) for _, each in evaluations("endocarditis")} == expected


@pytest.mark.parametrize(("name", "count"), [("meinke_pai_probast.xlsx", 25), ("predictr_example_probast.csv", 36)])
def test_published_ratings_in_clear_words_need_no_correction(shared, name, count):
    run("published", shared / "data/assessments" / name)
    assert len(evaluations("published")) == count


def test_the_accuracy_example_imports_once_its_numbers_are_explained(shared, tmp_path):
    path, mapping = shared / "data/assessments/metadta_iqcode_quadas2.csv", tmp_path / "mapping.toml"
    with pytest.raises(CommandError, match="3 codes"):
        run("iqcode", path, "--write-mapping", mapping)
    text = mapping.read_text("utf-8")
    for meaning in ("low", "high", "unclear"):
        text = text.replace('answer = ""', f'answer = "{meaning}"', 1)
    mapping.write_text(text, "utf-8")
    run("iqcode", path, "--mapping", mapping)
    assert [set(each.forms) for _, each in evaluations("iqcode")] == [{"accuracy", "quadas2"}] * 13


@pytest.mark.parametrize(
    "name", ["risk-of-bias.xlsx", "risk-of-bias-detailed.csv", "risk-of-bias-rows.csv", "risk-of-bias-symbols.xlsx"]
)
def test_concords_own_tables_of_the_cochrane_ratings_come_back_the_same(shared, tmp_path, name):
    run("first", shared / "data/relapse-review/probast.csv")
    call_command("export", "first", name.partition(".")[0], "--output", tmp_path / name, stdout=io.StringIO())
    run("second", tmp_path / name)
    first, second = ({(s.label, e.kind): ratings(e) for s, e in evaluations(slug)} for slug in ("first", "second"))
    assert (len(first), second) == (14, first)
