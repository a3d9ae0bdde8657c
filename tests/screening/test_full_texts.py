import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from references import documents
from references.models import Document
from tests.cast import client_of
from tests.references.imports import work
from tests.references.pdfs import paper, pdf
from tests.screening.play import add_cases, full_text_of


@pytest.fixture
def cases(cast):
    return [full_text_of(cast, each) for each in add_cases(cast, 2)]


def url(cast, name, *args):
    return reverse(name, args=[cast.review.slug, *args])


def send(cast, *files):
    said = client_of(cast.ann).post(url(cast, "screening:upload_pdfs"), {"files": files}, follow=True).text
    work()
    return said + client_of(cast.ann).get(url(cast, "screening:full_texts")).text


def test_files_find_their_reports_and_a_repeat_is_noticed(cast, cases):
    first, second = (paper(each.report) for each in cases)
    again = ContentFile(first.file.getvalue(), name="again.pdf")
    assert "again.pdf is the same file as paper.pdf" in send(cast, second, first, again)
    assert [each.report for each in Document.objects.all()] == [cases[1].report, cases[0].report]


def test_bad_files_are_named_with_their_cause_and_a_scan_is_kept(cast, cases, monkeypatch):
    monkeypatch.setattr(documents, "MAX_PDF_BYTES", 5000)
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(" + b"o" * 32 + b")/U(" + b"u" * 32 + b")>>/Root"
    contents = [b"<html>", pdf()[:90], pdf().replace(b"/Root", lock), pdf(), b"%PDF-" * 1001]
    said = send(cast, *(ContentFile(each, name=f"{at}.pdf") for at, each in enumerate(contents)))
    assert [
        each for each in ["not a PDF", "damaged", "encrypted", "A scan", "over the limit"] if each not in said
    ] == []
    assert cast.review.documents.waiting().count() == 3


def test_an_undone_match_stays_undone_until_a_person_picks(cast, cases):
    send(cast, paper(cases[0].report))
    ann, path = client_of(cast.ann), url(cast, "screening:document", Document.objects.get().pk)
    assert "Matched by title" in ann.get(path).text
    ann.post(path, {"seen": cases[0].report_id})
    ann.post(url(cast, "screening:match_pdfs"))
    work()
    assert Document.objects.get().report is None
    ann.post(path, {"report": cases[1].report_id})
    assert ann.post(path, {"report": cases[0].report_id}).status_code == 409
    assert Document.objects.get().report == cases[1].report


def test_a_file_that_came_early_is_matched_later(cast):
    (case,) = add_cases(cast, 1)
    send(cast, paper(case.record))
    report = full_text_of(cast, case).report
    documents.match_again(cast.review, by=cast.ann)
    work()
    assert report.documents.count() == 1


def test_a_pdf_is_shown_beside_the_vote_for_members_only(cast, cases):
    ann, case = client_of(cast.ann), cases[0]
    assert "Upload its PDF" in ann.get(case.get_absolute_url()).text
    ann.post(url(cast, "references:upload_pdf", case.report_id), {"files": paper(cases[1].report)})
    work()
    path, page = url(cast, "references:pdf", case.report.documents.get().pk), ann.get(case.get_absolute_url())
    assert f'data-url="{path}"' in page.text
    assert page["X-Frame-Options"] == "DENY"
    response = client_of(cast.viewer).get(path)
    assert response.getvalue().startswith(b"%PDF-")
    headers = [response[name] for name in ("Content-Type", "X-Content-Type-Options", "X-Frame-Options")]
    assert headers == ["application/pdf", "nosniff", "DENY"]
    assert "private" in response["Cache-Control"]
    assert client_of(cast.outsider).get(path).status_code == 404
