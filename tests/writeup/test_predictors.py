import pytest
from msgspec import msgpack

from exports.table import Heading, as_cell
from reviewapp.examples.relapse import add_relapse_review
from studies.codebook import Codebook, Entry, Synonym
from tests.cast import person
from tests.writeup.agreed import DEV, VAL, evaluation, extracted, material_of, review, study
from writeup.export import CSV, SVG, write
from writeup.material import Material
from writeup.predictors import CODEBOOK, EXPORTS

MATRIX, FREQUENCY, _ = EXPORTS


def model(number, *rows, kind=DEV):
    found = evaluation(kind, f"Model {number}", charms=extracted(*rows))
    found.model_id = number
    return found


def final(name, **more):
    return {"predictor": name, "predictor_status": "final", **more}


def material(*models, entries=()):
    made = material_of(review(*(study(f"Alder {2000 + at}", each) for at, each in enumerate(models))))
    made.values[CODEBOOK.key] = Codebook(list(entries), [], [])
    return made


def rows(table):
    values = ([as_cell(each).value for each in row] for row in table.rows if not isinstance(row, Heading))
    return {name: rest for name, *rest in values}


def test_synonyms_count_once_and_interactions_count_for_both():
    first = model(1, final("sex"), final("Gender", predictor_partner="Age"))
    second = model(2, final("Sex"), {"predictor": "Age", "predictor_status": "candidate"})
    table = MATRIX.table(material(first, second, entries=[Entry(1, "Sex", (Synonym(2, "Gender", True),))]))
    assert rows(table) == {"Sex": [2, 0, "●", "●"], "Age": [1, 1, "●", "○"]}
    assert any("counted once: Sex in Alder 2000: Model 1" in note.text for note in table.notes)


def test_a_model_is_one_column_and_one_without_predictors_is_named_in_a_note():
    table = MATRIX.table(material(model(1, final("Age")), model(1, final("Added"), kind=VAL), model(2)))
    assert rows(table) == {"Age": [1, "●"]}
    assert any("were not extracted: Alder 2002: Model 2" in note.text for note in table.notes)


def test_many_models_are_listed_for_readers_and_keep_their_columns_in_csv():
    made = material(*(model(number, final("Age"), final(f"Marker {number}")) for number in range(60)))
    assert MATRIX.tables(made)[0].width == 3
    assert write(MATRIX, made, CSV).content.decode().count("●") == 121
    assert b"Not shown: 21 more" in write(FREQUENCY, made, SVG).content


@pytest.mark.parametrize("export", EXPORTS, ids=lambda each: each.name)
def test_an_empty_review_can_be_written_in_every_format(export):
    assert all(write(export, material(), format).content for format in export.formats)


def test_the_example_shows_what_the_published_review_reports(db):
    made = Material(add_relapse_review(person("Lead")))
    table, counts = MATRIX.table(made), rows(FREQUENCY.table(made))
    labels = [cell.value.removesuffix(" model") for cell in table.head[0][1:]]
    van_loo = ["Van Loo 2015", "Van Loo 2018"]
    for name, studies in {
        "Previous episodes": ["Johansson 2015", "Klein 2018", "Ruhe 2019", *van_loo, "Wang 2014"],
        "Childhood maltreatment": ["Ruhe 2019", *van_loo, "Wang 2014"],
        "Comorbid anxiety": [*van_loo, "Wang 2014"],
        "Age at onset": ["Ruhe 2019", "Van Loo 2015"],
        "Residual symptoms": ["Klein 2018"],
        "Neuroticism": ["Berlanga 1999"],
    }.items():
        assert [label for label, mark in zip(labels, rows(table)[name], strict=True) if mark == "●"] == studies
        assert counts[name][1] == len(studies)
    assert next(iter(counts)) == "Previous episodes"
    assert "model-labelled" in table.notes[-1].text
    assert all(each.category for each in made[CODEBOOK].predictors)
    assert msgpack.decode(msgpack.encode(made[CODEBOOK]), type=Codebook) == made[CODEBOOK]
