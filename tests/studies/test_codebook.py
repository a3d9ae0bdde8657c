import json

import pytest
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from studies.codebook import Entry
from studies.likeness import likely_synonyms
from studies.vocabulary import add_predictors, codebook_of
from tests.cast import client_of


@pytest.fixture
def act(cast):
    add_predictors(cast.review, ["Age", "Sex", "Gender", "Male", "Smoker", "Smokers"])
    ann = client_of(cast.ann)

    def post(view, *names, args=(), **data):
        ticked = [cast.review.predictors.get(name=name).pk for name in names]
        url = reverse(f"studies:{view}", args=[cast.review.slug, *args])
        return ann.post(url, {"predictors": ticked, **data}, follow=True)

    return post


def entry(cast, name):
    return codebook_of(cast.review).by_key()[name]


def test_undoing_merges_restores_names_synonyms_and_sorting(cast, act):
    act("categorise", "Gender", category="Demographics")
    act("merge_predictors", "Gender", "Male", name="gender")
    before = codebook_of(cast.review)
    act("merge_predictors", "Sex", "Gender", name="Sex or gender")
    assert (entry(cast, "male").name, entry(cast, "male").category) == ("Sex or gender", "Demographics")
    act("unmerge_predictors", "Sex", "Gender")
    assert codebook_of(cast.review) == before
    assert cast.review.events.last().text == "undid a merge of predictors"


def test_a_synonym_can_become_the_name_and_a_stale_tick_is_refused(cast, act):
    act("merge_predictors", "Gender", name="Sex")
    assert "has been merged into" in act("merge_predictors", "Gender", "Sex", name="Gender").text
    assert "is a synonym of" in act("merge_predictors", "Age", name="Gender").text
    act("merge_predictors", "Sex", name="Gender")
    assert entry(cast, "sex").names == ["Gender", "Sex"]


def test_a_coined_name_that_has_since_been_agreed_outlives_its_merge(cast, act):
    act("merge_predictors", "Smoker", name="Smoking")
    add_predictors(cast.review, ["smoking"])
    act("unmerge_predictors", "Smoker")
    assert entry(cast, "smoking").names == ["Smoking"]


def test_a_construct_has_one_category_and_leaves_it_to_its_predictors(cast, act):
    act("put_in_construct", "Sex", "Gender", construct="Sex or gender")
    assert "is not ticked" in act("categorise", "Sex", category="Demographics").text
    construct = cast.review.constructs.get().pk
    act("categorise_constructs", constructs=construct, category="Person")
    act("remove_definition", args=["construct", construct])
    assert entry(cast, "gender")[3:] == ("", "Person")


def test_a_definition_is_saved_and_a_taken_name_is_refused(cast, act):
    act("categorise", "Age", category="Person")
    act("categorise", "Smoker", category="Habits")
    form = {"args": ["category", cast.review.categories.get(name="Person").pk], "definition": "Who they are"}
    form["seen"] = json.dumps({"name": "Person", "definition": ""})
    assert "already a category" in act("define", name="habits", **form).text
    assert "Who they are" in act("define", name="Demographics", **form).text
    act("categorise", "Sex", category="demographics")
    assert entry(cast, "sex").category == "Demographics"


def test_a_pair_is_offered_until_it_is_called_different(cast, act):
    url = reverse("studies:alike_predictors", args=[cast.review.slug])
    assert "Smokers" in client_of(cast.ann).get(url).text
    act("keep_predictors_apart", "Smoker", "Smokers")
    assert "Smokers" not in client_of(cast.ann).get(url).text


@pytest.mark.parametrize(
    ("first", "second", "is_offered"),
    [
        ("Haemoglobin", "Hemoglobin (g/dL)", True),
        ("Age at onset", "Onset age", True),
        ("IL-6 in serum", "IL-8 in serum", False),
        ("Age", "Stage", False),
    ],
)
def test_names_are_offered_by_their_spelling(first, second, is_offered):
    assert bool(likely_synonyms([Entry(1, first), Entry(2, second)])) is is_offered


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text("ab (1)é", max_size=8), max_size=8))
def test_no_pair_is_offered_twice_or_with_itself(names):
    pairs = likely_synonyms([Entry(*each) for each in enumerate(names)])
    assert len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) == len(pairs)
