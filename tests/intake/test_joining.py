import pytest

from intake.storing import store
from studies.models import Evaluation
from tests.intake.reading.files import csv, read


def load(cast, *rows):
    text = "\n".join(["Study,Model,Type,AUC", *(f"{row},0.7" for row in rows)])
    return " ".join(store(cast.review, read(csv(text)), by=cast.lead).warnings)


def models(cast):
    return {each.model for each in Evaluation.objects.filter(study__review=cast.review)}


def test_validations_of_one_name_share_an_outside_model_across_imports(cast):
    assert "one model from outside" in load(cast, "Ash 2019,Score,Validation", "Box 2020,SCORE,Validation")
    assert "the review's model" in load(cast, "Cat 2020,Score,Validation")
    (model,) = models(cast)
    assert model.outside_source
    assert cast.review.prediction_models.count() == 1


def test_validations_join_the_one_development_wherever_it_stands(cast):
    assert "Box 2018 develops" in load(cast, "Ash 2019,ELM,Validation", "Box 2018,ELM,Development")
    assert "Box 2018 develops" in load(cast, "Cat 2020,ELM,Validation")
    assert [each.outside_source for each in models(cast)] == [""]


@pytest.mark.parametrize("name", ["Model 1", "Nomogram", "Final model", "Risk score"])
def test_generic_names_are_not_joined(cast, name):
    assert "a model of its own" in load(cast, f"Ash 2019,{name},Validation", f"Box 2020,{name},Validation")
    assert len(models(cast)) == 2


def test_a_name_that_several_studies_develop_is_not_joined(cast):
    rows = ["Ash 2019,ELM,Development", "Box 2020,ELM,Validation", "Box 2020,ELM,Development"]
    assert "developed in Ash 2019, Box 2020" in load(cast, *rows, "Cat 2021,ELM,Validation")
    assert len(models(cast)) == 3
