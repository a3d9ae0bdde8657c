import pytest

from references.citations import Citation, first_surname, read_citation, split_doi

# Every reference here is fictional.
STYLES = [
    "Van Dam 2018. A model: 2010 to 2015. J Fict Med. doi:10.1000/a_1",
    "van Dam HM, O'Neil-Ash GA, Müller C, et al. A model: 2010 to 2015. J Fict Med. 2018;22:1990-2001. doi:10.1000/a_1",
    "van Dam HM, Ash GA. A model: 2010 to 2015. J Fict Med 2018 Feb 3;22(1):41-8. [DOI: 10.1000/a_1]",
    "van Dam, H. M., Ash, G.-A., & Roe, C. (2018). A model: 2010 to 2015. J Fict Med, 22. https://doi.org/10.1000/a_1",
    "Van Dam, H.M. and Ash, G.A. (2018a) 'A model: 2010 to 2015', J Fict Med, 22, pp. 41-48. doi: 10.1000/a_1.",
    "Van Dam, H.M., Ash, G., 2018. A model: 2010 to 2015. J Fict Med 22, 41–48. 10.1000/a_1",
    "Van Dam et al. A model: 2010 to 2015. J Fict Med 22, 41–48 (2018). dx.doi.org/10.1000%2Fa_1",
    "Van Dam H, Ash G; Fictional Study Group. A model: 2010 to 2015. J Fict Med. 2018;22:41. doi:10.1000/a_1",
    "Van Dam H.M., Ash G.A. A model: 2010 to 2015. J Fict Med. 2018;22:41. doi:10.1000/a_1",
]


@pytest.mark.parametrize("text", STYLES)
def test_each_style_gives_the_same_facts(text):
    read = read_citation(text)
    assert (first_surname(read.authors), read.year, read.doi) == ("Van Dam", 2018, "10.1000/a_1")
    assert read.title == "A model: 2010 to 2015"
    assert read.journal.startswith("J Fict Med")


def test_text_in_no_style_stays_whole():
    text = "Vitamin D levels and relapse, an unpublished thesis"
    assert read_citation(text) == Citation(title=text)


@pytest.mark.parametrize("text", ["{}", "{}.", "(doi:{})", "<https://doi.org/{}>", "DOI {}"])
@pytest.mark.parametrize("doi", ["10.1000/S0140(20)3-5", "10.1000/(SICI)1(19)15:4<361::AID>3.0.CO;2-4"])
def test_a_doi_keeps_its_own_brackets_and_no_others(text, doi):
    assert split_doi(text.format(doi)) == (doi, "")
