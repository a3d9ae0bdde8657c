import pytest
from django.core.files.base import ContentFile
from django.http import QueryDict
from django.urls import reverse
from msgspec.structs import replace

from consensus.agreed import agreed_data
from consensus.forms.answers import posted_value
from consensus.parsing import Unreadable
from consensus.search_terms import terms_by_item, with_terms
from consensus.values import State, Value
from extraction.charms import CHARMS
from tests.cast import client_of
from tests.consensus.play import give, hand_in, make_study
from tests.references.pdfs import BODY, pdf
from writeup.long_data import ANSWER_COLUMNS, answer_rows


def quoted(passages):
    return Value(State.GIVEN, "4", quote="Four centres took part.", passages=passages)


def test_a_passage_is_blind_until_both_submit_and_then_both_pages_are_exported(cast):
    study, [evaluation] = make_study(cast)
    assignment, anns = give(cast, study, "charms"), "1:3:11,22,33,44"
    sheet = hand_in(assignment, cast.ann, evaluation, centres=quoted(anns))
    history = reverse("consensus:history", args=[cast.review.slug, assignment.pk])
    assert anns in client_of(cast.ann).get(history).text
    for url in (history, sheet.get_absolute_url(), assignment.get_absolute_url()):
        assert anns not in client_of(cast.lead).get(url, follow=True).text
    hand_in(assignment, cast.bob, evaluation, centres=quoted("1:5:1,2,3,4"))
    assert anns in client_of(cast.lead).get(f"{assignment.get_absolute_url()}?e={evaluation.pk}").text
    rows = [dict(zip(ANSWER_COLUMNS, row, strict=True)) for row in answer_rows(agreed_data(cast.review))]
    assert [row["page"] for row in rows if row["variable"] == "centres"] == ["3; 5"]


def test_a_place_goes_with_its_quotation():
    assert posted_value(CHARMS.items["centres"], QueryDict("text=4&passages=1:3:")).passages == ""


@pytest.mark.parametrize("passages", ["page 3", "1:0:", "1:3:1,2,3", "1:3: " * 9000], ids=range(4))
def test_a_malformed_place_is_refused(passages):
    with pytest.raises(Unreadable, match="place in the paper"):
        posted_value(CHARMS.items["centres"], QueryDict(f"quote=Four&passages={passages}"))


def test_terms_are_the_forms_own_or_else_the_instruments():
    bare = [replace(each, items=tuple(replace(item, terms=()) for item in each.items)) for each in CHARMS.sections]
    terms = terms_by_item(with_terms(replace(CHARMS, sections=tuple(bare)), {"country": "Utopia"}), CHARMS)
    assert terms["country"] == ("Utopia",)
    assert "imputation" in terms["missing_handling"]
    assert "AUC" in terms["measure_lower"]


def test_a_study_with_no_report_gets_one_only_for_a_real_pdf(cast):
    study, _ = make_study(cast)
    ann, url = client_of(cast.ann), reverse("consensus:upload_paper", args=[cast.review.slug, study.pk])
    assert "not a PDF" in ann.post(url, {"files": ContentFile(b"words", name="a.txt")}).json()["notes"][0]
    assert not study.reports.exists()
    for name, lines in (("paper.pdf", BODY), ("supplement.pdf", BODY[:1])):
        reply = ann.post(url, {"files": ContentFile(pdf(*lines), name=name)}).json()
    assert [each["name"] for each in reply["documents"]] == ["paper.pdf", "supplement.pdf"]
    assert study.reports.get().documents.count() == 2
