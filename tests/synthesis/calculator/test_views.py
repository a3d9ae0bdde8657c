from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from reviewapp.examples.practice import add_practice_review
from studies.models import Evaluation
from synthesis.calculator.forms import field_name
from tests.cast import client_of, person

VALUES = {"Age": "70", "Days of cough": "10,5", "Smoking": "Current", "Damp housing": "Yes"}


def test_the_practice_model_is_computed_without_a_trace_and_the_others_say_why_not(db, caplog):
    lead = person("Lead")
    review, client = add_practice_review(lead), client_of(lead)

    def url(model, kind="development"):
        evaluation = Evaluation.objects.filter(model__name=model, kind=kind).first()
        return reverse("synthesis:calculator", args=[review.slug, evaluation.pk])

    def post(values):
        return client.post(url("Maple model"), {field_name(name): value for name, value in values.items()})

    listing = client.get(reverse("synthesis:calculators", args=[review.slug])).text
    assert listing.count("Complete<") == 1
    assert "The intercept is not extracted." in listing
    assert "Age: its weight is not extracted." in client.get(url("Cedar rule")).text
    blind = client.get(url("Alder score")).text
    assert "not agreed yet" in blind
    assert "Smoking" not in blind
    assert client.get(url("Maple model", "validation")).url == url("Maple model")

    with CaptureQueriesContext(connection) as queries, caplog.at_level("DEBUG"):
        page = post(VALUES)
    # −2.10 + 0.64 − 0.225 + 0.90 + 0.60 + 0.30 = 0.115
    assert "52.87%" in page.text
    assert "not for patient care" in page.text
    assert "no-store" in page["Cache-Control"]
    assert all(each["sql"].startswith("SELECT") for each in queries)
    assert "10,5" not in caplog.text

    page = post(VALUES | {"Age": "seventy", "Smoking": ""})
    assert "“seventy” is not a number" in page.text
    assert 'value="10,5"' in page.text
    assert "Predicted risk" not in page.text
