from django.urls import reverse

from reviews.setup import create_review
from studies.vocabulary import add_predictors, codebook_of
from tests.cast import client_of


def url(cast, name):
    return reverse(f"studies:{name}", args=[cast.review.slug])


def listed(cast):
    return {each.name: each.category for each in codebook_of(cast.review).predictors}


def test_pasted_names_are_added_once_and_keep_their_category(cast):
    ann = client_of(cast.ann)
    ann.post(url(cast, "add_predictors"), {"names": "Age, Sex", "category": "Demographics"})
    page = ann.post(url(cast, "add_predictors"), {"names": "• AGE\n• Episodes", "category": "History"}, follow=True)
    assert "Added: 1. Already listed: 1." in page.text
    assert listed(cast) == {"Age": "Demographics", "Sex": "Demographics", "Episodes": "History"}


def test_a_category_is_spelled_one_way_and_its_change_is_recorded(cast):
    ann = client_of(cast.ann)
    add_predictors(cast.review, ["Age", "Sex"])
    for predictor, category in zip(cast.review.predictors.all(), ["Demographics", "demographics"], strict=True):
        ann.post(url(cast, "categorise"), {"predictors": [predictor.pk], "category": category})
    assert set(listed(cast).values()) == {"Demographics"}
    assert cast.review.events.last().text == "set the category of Sex"


def test_a_name_that_is_too_long_is_named_and_nothing_is_added(cast):
    page = client_of(cast.ann).post(url(cast, "add_predictors"), {"names": "Age\n" + "x" * 201})
    assert "over 200 characters" in page.text
    assert not listed(cast)


def test_another_reviews_predictors_are_out_of_reach(cast):
    other = create_review(lead=cast.outsider, title="Another fictional review")
    add_predictors(other, ["Age"])
    data = {"predictors": [other.predictors.get().pk], "category": "Mine"}
    assert client_of(cast.ann).post(url(cast, "categorise"), data).status_code == 409
    assert other.predictors.get().category is None


def test_viewers_only_read_the_vocabulary(cast):
    add_predictors(cast.review, ["Age at onset"])
    viewer = client_of(cast.viewer)
    assert "Age at onset" in viewer.get(url(cast, "predictors")).text
    assert {viewer.post(url(cast, name)).status_code for name in ("add_predictors", "categorise")} == {403}
