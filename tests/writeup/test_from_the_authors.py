import pytest

from consensus.values import Source, State, Value
from exports.csv_writer import to_csv
from tests.writeup.agreed import evaluation, extracted, material_of, ratings, review, study
from writeup.author_contact import CONTACTS
from writeup.catalogue import EXPORTS
from writeup.layouts import LAYOUTS


def told(text):
    return Value(State.GIVEN, text, source=Source.AUTHORS)


def csv_of(name, **forms):
    forms = {"charms": extracted(), "probast": ratings()} | forms
    material = material_of(review(study("Alder 2020", evaluation(**forms))))
    material.values |= {LAYOUTS.key: {}, CONTACTS.key: []}
    return to_csv(EXPORTS[name].table(material)).decode().lower()


@pytest.mark.parametrize("name", ["risk-of-bias", "risk-of-bias-rows", "risk-of-bias-symbols", "data"])
def test_a_rating_from_the_authors_says_so_even_in_csv(name):
    assert "from the authors" in csv_of(name, probast=ratings(d1_rob=told("high")))
    assert "from the authors" not in csv_of(name)


@pytest.mark.parametrize("name", ["performance", "model-summary", "c-statistics", "data"])
@pytest.mark.parametrize("cell", [{"measure_value": told("0.7")}, {"measure_horizon": told("2 years")}])
def test_a_result_says_so_if_any_part_of_it_is_from_the_authors(name, cell):
    row = {"measure": "c_statistic", "measure_value": "0.7"} | cell
    assert "from the authors" in csv_of(name, charms=extracted(row))


@pytest.mark.parametrize("name", ["characteristics", "model-summary"])
def test_a_sample_size_from_the_authors_says_so(name):
    row = {"sample_role": "development", "sample_participants": told("120")}
    assert "120 [from the authors]" in csv_of(name, charms=extracted(row))
