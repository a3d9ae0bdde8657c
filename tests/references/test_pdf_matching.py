import pytest
from hypothesis import given
from hypothesis import strategies as st

from references.citations import Citation
from references.pdf_front import Front, Line
from references.pdf_matching import Matcher
from tests.references.pdfs import BODY

TITLE = "A fictional score to predict relapse in adults"
OTHER = "Sleep and fictional mood among night workers in winter"
ASH = Citation("Ash, A.; Roe, B.", 2018, TITLE, doi="10.1000/ash.1")
BY = (10, "Ann Ash1, Bo Roe2")


def match(*lines, name="file.pdf", reports=(ASH,), **metadata):
    page = tuple(Line(text, size) for size, text in lines)
    return Matcher(dict(enumerate(reports, 1))).match(Front(name, pages=(page,), **metadata))


@pytest.mark.parametrize(
    ("lines", "more", "by"),
    [
        ([(8, "https://doi.org/10.1000/ASH.1."), (16, TITLE), BY, *BODY], {}, "doi"),
        ([(16, "A FICTIONAL SCORE TO PRE-"), (16, "DICT RELAPSE IN ADULTS*"), BY, *BODY], {}, "title"),
        ([(18, "Journal of the Fictional Society of Mood"), (8, "Vol 2"), (14, TITLE), BY, *BODY], {}, "title"),
        ([(9, TITLE), (9, "Ann Ash"), *BODY], {}, "title"),
        ([], {"name": "10.1000_ash.1 (2).pdf"}, "doi"),
        ([], {"name": f"Ash et al. - 2018 - {TITLE}.pdf"}, "title"),
        ([], {"about": "Fict Med 2018. doi:10.1000/ash.1"}, "doi"),
    ],
)
def test_a_paper_is_matched_by_its_own_doi_or_title(lines, more, by):
    assert match(*lines, **more)[:2] == (1, by)


@pytest.mark.parametrize(
    ("lines", "more"),
    [
        ([(16, OTHER), BY, (9, TITLE), (9, "doi:10.1000/ash.1"), *BODY], {}),
        ([(9, OTHER), (9, "Ann Ash"), *BODY, (9, "References"), (9, TITLE), (9, "Ash A")], {"name": "Ash.pdf"}),
        ([(16, f"Correction to: {TITLE}"), BY, (9, "doi:10.1000/ash.1"), *BODY], {}),
        ([(10, "ERRATUM"), (16, TITLE), BY, (9, "doi:10.1000/ash.1"), *BODY], {}),
        ([(16, TITLE.replace("adults", "children")), BY, (9, "doi:10.1000/ash.1"), *BODY], {}),
        ([(16, TITLE), (13, "A study protocol"), BY, *BODY], {}),
        ([(16, TITLE), BY, (9, "doi:10.1000/ash.12"), *BODY], {}),
        ([(16, TITLE), (10, "Cy Dale"), *BODY], {}),
        ([(16, OTHER), BY, *BODY], {"title": TITLE}),
        ([], {"name": "Ash2018.pdf"}),
    ],
)
def test_a_citing_correcting_or_similar_paper_is_only_suggested(lines, more):
    assert match(*lines, **more) == (None, "", [1])


def test_an_erratum_goes_to_its_own_report():
    erratum = Citation(ASH.authors, 2019, f"Correction to: {TITLE}", doi="10.1000/ash.2")
    lines = [(16, erratum.title), BY, (9, "doi:10.1000/ash.2 corrects doi:10.1000/ash.1"), *BODY]
    assert match(*lines, reports=(ASH, erratum)).report == 2


def test_two_reports_with_one_title_are_left_to_a_person():
    assert match((16, TITLE), BY, *BODY, reports=(ASH, Citation(ASH.authors, 2017, TITLE))) == (None, "", [1, 2])


@given(st.lists(st.tuples(st.floats(0, 40), st.text(min_size=1)), max_size=8), st.text())
def test_unrelated_text_matches_nothing(lines, name):
    assert match(*lines, name=name, reports=(ASH, Citation())).report is None
