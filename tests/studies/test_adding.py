import json

import pytest
from django.contrib.messages import get_messages
from django.urls import reverse

from references.models import Report
from reviews.history import events_of
from studies.adding import add_study
from tests.cast import client_of

# Every reference here is fictional.
LIST = (
    "Ash 2018\tAsh AB. A first model. J Fict Med. 2018;1:2. doi:10.1000/one\t235\r\n"
    "Ash 2018\tAsh AB. Its erratum. J Fict Med. 2019;2:1.\r\n\r\n"
    "Roe C. A <b>second</b> model. J Fict Med. 2020;3:4.\r\n"
    "Dale 2001\r\n"
    "Roe C. A <b>second</b> model. J Fict Med. 2020;3:4.\r\n"
)


def url(cast, name, *args):
    return reverse(f"studies:{name}", args=[cast.review.slug, *args])


def stored(cast):
    return {study.label: study.reports.count() for study in cast.review.studies.all()}


def reports(*rows):
    fields = {f"reports-{at}-{name}": value for at, row in enumerate(rows) for name, value in row.items()}
    return {"reports-TOTAL_FORMS": len(rows), "reports-INITIAL_FORMS": len(rows), **fields}


def paste(cast, text, **changes):
    ann = client_of(cast.ann)
    labels = {field.name: field.value() for field in ann.post(url(cast, "paste"), {"text": text}).context["labels"]}
    reply = ann.post(url(cast, "paste"), {"text": text, "step": "add", **labels, **changes})
    return " ".join(map(str, get_messages(reply.wsgi_request)))


@pytest.fixture
def study(cast):
    return add_study(cast.review, label="Ash 2018", reports=[Report(title="A model", doi="10.1000/one")], by=cast.ann)


def test_a_study_is_added_with_its_reports_and_a_suggested_label(cast):
    rows = [{"authors": "van Dam, H. M.", "year": 2020, "doi": "https://doi.org/10.1000/A"}, {}, {"title": "Erratum"}]
    reply = client_of(cast.ann).post(url(cast, "add"), reports(*rows))
    assert reply.url == reverse("consensus:studies", args=[cast.review.slug])
    assert stored(cast) == {"Van Dam 2020": 2}
    assert Report.objects.get(year=2020).doi == "10.1000/A"
    assert events_of(cast.review, cast.review.studies.get()).get().actor == cast.ann


def test_asking_for_another_report_keeps_the_first_and_stores_nothing(cast):
    page = client_of(cast.ann).post(url(cast, "add"), {"more": "", **reports({"title": "A model"})})
    assert [form["title"].value() for form in page.context["reports"]] == ["A model", None]
    assert not stored(cast)


@pytest.mark.parametrize(
    ("label", "report", "cause"),
    [
        ("ash  2018", {}, "Ash 2018 is already in the review"),
        ("Roe 2020", {"doi": "10.1000/ONE"}, "under Ash 2018"),
        ("Roe 2020", {"doi": "unknown"}, "Give one DOI"),
        ("", {}, "Give the study a label"),
    ],
)
def test_a_refused_study_names_the_cause_and_keeps_the_text(cast, study, label, report, cause):
    data = {"label": label, **reports(report | {"abstract": "Typed with care"})}
    page = client_of(cast.ann).post(url(cast, "add"), data)
    assert cause in page.text
    assert "Typed with care" in page.text
    assert (stored(cast), Report.objects.count()) == ({"Ash 2018": 1}, 1)


def test_a_preview_stores_nothing_and_shows_text_as_text(cast):
    page = client_of(cast.ann).post(url(cast, "paste"), {"text": LIST})
    assert "A &lt;b&gt;second&lt;/b&gt; model" in page.text
    assert not stored(cast)


def test_a_list_pasted_twice_is_added_once(cast):
    assert paste(cast, LIST) == "Added 3 studies and 1 further report. Not added twice: Roe 2020."
    assert events_of(cast.review, cast.review.studies.get(label="Ash 2018")).filter(after="235").exists()
    assert "Added 0 studies. Not added twice: Ash 2018; Roe 2020; Dale 2001." in paste(cast, LIST)
    assert stored(cast) == {"Ash 2018": 2, "Dale 2001": 0, "Roe 2020": 1}


def test_labels_can_be_changed_or_emptied_in_the_preview(cast):
    paste(cast, LIST, **{"label-2": "Dale 2001", "label-3": ""})
    assert stored(cast) == {"Ash 2018": 1, "Dale 2001": 1}


def test_the_longest_list_is_accepted(cast):
    paste(cast, "\n".join(f"Ash AB. Fictional model {number}. J Fict Med. 2018;1:2." for number in range(500)))
    assert cast.review.studies.count() == 500


def test_a_label_and_a_report_are_edited_with_a_history(cast, study):
    ann, report = client_of(cast.ann), study.reports.get()
    ann.post(url(cast, "edit", study.pk), {"label": "ASH 2018", "seen": json.dumps({"label": study.label})})
    path = url(cast, "edit_report", study.pk, report.pk)
    seen = ann.get(path).context["form"]["seen"].value()
    ann.post(path, {"title": "A better model", "doi": report.doi, "seen": seen})
    changes = events_of(cast.review, study).values_list("before", "after")[:2]
    assert list(changes) == [("A model", "A better model"), ("Ash 2018", "ASH 2018")]
    assert "now reads “A better model”" in ann.post(path, {"title": "Stale", "doi": report.doi, "seen": seen}).text


def test_an_unlinked_report_is_kept_and_can_be_linked_again(cast, study):
    ann, report = client_of(cast.ann), study.reports.get()
    assert "A model" in ann.post(url(cast, "unlink_report", study.pk, report.pk), follow=True).text
    assert stored(cast) == {"Ash 2018": 0}
    ann.post(url(cast, "link_report", study.pk), {"report": report.pk})
    ann.post(url(cast, "add_report", study.pk), {"title": "Erratum"})
    assert stored(cast) == {"Ash 2018": 2}


def test_viewers_cannot_change_studies(cast, study):
    report = study.reports.get().pk
    pages = [("add",), ("paste",), ("edit", study.pk), ("add_report", study.pk), ("link_report", study.pk)]
    pages += [("edit_report", study.pk, report), ("unlink_report", study.pk, report)]
    assert {client_of(cast.viewer).post(url(cast, *page)).status_code for page in pages} == {403}
