import io

import pypdfium2 as pdfium
import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from references import page_cache, pdf_pages, pdf_process
from references.documents import upload
from references.pdf_words import WHOLE, Word, by_column, mend
from tests.cast import client_of
from tests.references.imports import work
from tests.references.pdfs import BODY, column, pdf, pdf_of

ENCRYPTED = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%b>/U<%b>>>/Root" % (b"ab" * 32, b"cd" * 32)


@pytest.fixture(autouse=True)
def cache(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"
    return tmp_path / "page-cache"


def text_of(words):
    return "".join(word.text + word.after for word in words).replace("\n", " ").strip()


def read(*pages, **options):
    return pdf_pages.words(pdfium.PdfDocument(pdf_of(pages, **options)))


def fetcher(cast, content):
    upload(cast.review, [ContentFile(content, name="paper.pdf")], by=cast.ann)
    client, place = client_of(cast.viewer), [cast.review.slug, cast.review.documents.last().pk]
    return lambda name, *more: client.get(reverse(f"references:pdf_{name}", args=[*place, *more]))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("crop", [None, (60, 300, 400, 800)])
def test_a_word_is_placed_where_it_is_drawn(rotation, crop):
    document = pdfium.PdfDocument(pdf_of([[(20, "Hypothyroid", 100, 700)]], rotation, crop))
    [[word]] = pdf_pages.words(document)
    image = Image.open(io.BytesIO(pdf_pages.image(document, 1, 800))).convert("L")
    ink = ImageOps.invert(image).point(lambda shade: shade > 99).getbbox()
    drawn = [WHOLE * edge / size for edge, size in zip(ink, image.size * 2, strict=True)]
    assert [word.left, word.top, word.left + word.width, word.top + word.height] == pytest.approx(drawn, abs=150)
    assert word.turns == rotation // 90


def test_what_is_cropped_away_is_not_text():
    [words] = read([(10, "Kept", 100, 700), (10, "Proof", 100, 20)], crop=(60, 300, 400, 800))
    assert text_of(words) == "Kept"


def test_only_a_typesetters_hyphen_is_dropped():
    lines = ["At follow-up the predic-", "tion and follow-", "up of COVID-", "19 in 2001-", "2004 held."]
    [words] = read(column((10, line) for line in lines))
    assert text_of(words) == "At follow-up the prediction and follow-up of COVID-19 in 2001-2004 held."


def test_ligatures_are_spelt_out_and_superscripts_kept():
    words = [Word("coe\ufb03cient", 0, 0, 1, 1), Word("R²", 0, 0, 1, 1)]
    mend([words])
    assert text_of(words) == "coefficient R²"


@pytest.mark.parametrize("across", [False, True])
def test_two_columns_are_read_one_after_the_other(across):
    left, right = (
        column([(10, f"line {number} of the {side} column") for number in range(4)], at)
        for side, at in (("left", 30), ("right", 310))
    )
    [words] = read([line for pair in zip(left, right, strict=True) for line in pair] if across else left + right)
    assert text_of(words) == " ".join(line[1] for line in left + right)


@given(st.lists(st.tuples(st.integers(0, WHOLE), st.sampled_from("      \n")), max_size=60))
def test_ordering_loses_no_word(places):
    words = [Word(str(at), left, 0, 50, 50, after=after) for at, (left, after) in enumerate(places)]
    assert sorted(int(word.text) for word in by_column(words)) == list(range(len(words)))


def test_pages_are_served_without_the_worker_and_made_once(cast, monkeypatch):
    get = fetcher(cast, pdf(*BODY))
    assert get("sizes").json() == [[595, 842]]
    assert get("words").json()[0][0][0] == "Adults"
    image = get("page", 1, 700).content
    assert Image.open(io.BytesIO(image)).width == pytest.approx(800, abs=1)
    monkeypatch.delattr(page_cache, "ask")
    assert get("page", 1, 750).content == image


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(*BODY)[:200], "damaged"),
        (pdf(*BODY).replace(b"/Root", ENCRYPTED), "encrypted"),
        (pdf_of([[]] * 2001), "2,001 pages"),
    ],
    ids=["damaged", "encrypted", "long"],
)
def test_a_file_that_cannot_be_shown_says_why(cast, content, cause):
    assert cause in fetcher(cast, content)("sizes").json()["problem"]


def endless():
    """Two kilobytes, whose drawings each draw the next ten times."""
    form = "<</Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X {} 0 R>>>>/Length 60>>stream\n{}\nendstream"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>",
        *(form.format(number + 1, "/X Do " * 10) for number in range(4, 18)),
    ]
    body = "".join(f"{number} 0 obj{each} endobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()


def test_an_endless_page_is_stopped_by_a_limit(cast, monkeypatch):
    monkeypatch.setitem(pdf_process.SECONDS, "image", 2)
    assert "Print it to a new PDF" in fetcher(cast, endless())("page", 1, 800).json()["problem"]


def test_a_page_of_any_size_gives_a_bounded_image():
    document = pdfium.PdfDocument.new()
    document.new_page(10, 14_000)
    assert Image.open(io.BytesIO(pdf_pages.image(document, 1, 800))).height <= 3201


def test_a_slow_file_is_given_up_and_not_tried_again_at_once(cast, monkeypatch):
    monkeypatch.setattr(pdf_process, "SECONDS", dict.fromkeys(pdf_process.SECONDS, 0.001))
    get = fetcher(cast, pdf(*BODY))
    work()
    assert "took over" in cast.review.documents.get().problem
    assert "took over" in get("sizes").json()["problem"]
    monkeypatch.delattr(page_cache, "ask")
    assert "took over" in get("sizes").json()["problem"]


def test_the_cache_is_bounded_and_forgets_erased_files(cast, cache, monkeypatch):
    get = fetcher(cast, pdf_of([column(BODY)] * 2))
    monkeypatch.setattr(page_cache, "MOST_BYTES", 1.5 * len(get("page", 1, 800).content))
    get("page", 2, 800)
    page_cache.remove_erased_pages()
    assert [path.name.split("-")[2] for path in cache.iterdir()] == ["2"]
    cast.review.documents.all().delete()
    page_cache.remove_erased_pages()
    assert not list(cache.iterdir())
