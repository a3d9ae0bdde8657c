"""One made-up pair of records in every text format."""

import pytest

from references.readers.files import read_file

TITLES = ["Odds of relapse in Zürich", "A second study"]
_PUBMED = """<PubmedArticle><MedlineCitation><PMID>123</PMID><Article><Journal><JournalIssue><Volume>3</Volume>
<PubDate><MedlineDate>2020 Jan-Feb</MedlineDate></PubDate></JournalIssue><Title>J Ex</Title></Journal>
<ArticleTitle>Odds of <i>relapse</i> in Z&#252;rich</ArticleTitle><Pagination><MedlinePgn>10-19</MedlinePgn>
</Pagination><AuthorList><Author><LastName>Fable</LastName><Initials>AB</Initials></Author></AuthorList></Article>
</MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">10.5555/a_b</ArticleId></ArticleIdList>
</PubmedData></PubmedArticle>"""
SAMPLES = {
    "ris": "TY  - JOUR\nTI  - Odds of relapse\nin Zürich\nAU  - Fable A.B.\nPY  - 2020///\nJF  - J Ex\nVL  - 3\n"
    "SP  - 10\nEP  - 19\nDO  - https://doi.org/10.5555/a_b\nAN  - 123\nDB  - PubMed\nER  - \n\n"
    "TY  - BOOK\nBT  - A second study\nER  - \n",
    "medline": "PMID- 123\nVI  - 3\nDP  - 2020 Jan\nTI  - Odds of relapse\n      in Zürich\nPG  - 10-19\n"
    "LID - S1 [pii]\nLID - 10.5555/a_b [doi]\nAU  - Fable AB\nJT  - J Ex\nSO  - J Ex.\n\n"
    "PMID- 124\nTI  - A second study\nSO  - J Ex.\n",
    "wos": "FN Clarivate\nVR 1.0\nPT J\nAU Fable, AB\nTI Odds of relapse\n   in Zürich\nSO J Ex\nPY 2020\nVL 3\n"
    "BP 10\nEP 19\nDI 10.5555/a_b\nPM 123\nER\n\nPT J\nTI A second study\nER\n\nEF\n",
    "wos-tab": "PT\tAU\tTI\tSO\tPY\tVL\tBP\tEP\tDI\tPM\n"
    "J\tFable, AB\tOdds of relapse in Zürich\tJ Ex\t2020\t3\t10\t19\t10.5555/a_b\t123\t\n"
    "J\t\tA second study\t\t\t\t\t\t\t\t\n",
    "enw": "%0 Journal Article\n%T Odds of relapse in Zürich\n%A Fable, A.B.\n%D 2020\n%J J Ex\n%V 3\n%P 10-19\n"
    "%R 10.5555/a_b\n%X One.\n\nTwo.\n%M 123\n%W NLM\n\n%0 Book\n%T A second study\n",
    "bibtex": '@string{je = "J Ex"}\n@article{a,\ntitle = {Odds of \\emph{relapse} in {Z\\"{u}rich}},\n'
    'author = "A. B. Fable",\nyear = 2020, journal = je, volume = {3},\npages = {10--19},\ndoi = {10.5555/a\\_b},\n'
    'pmid = {123}\n}\n\n@book{a,\ntitle = "A second " # {study},\n}\n',
    "pubmed-xml": '<?xml version="1.0"?>\n<!DOCTYPE PubmedArticleSet SYSTEM "https://example.invalid/pubmed.dtd">\n'
    f"<PubmedArticleSet>{_PUBMED}\n<PubmedBookArticle><BookDocument><PMID>124</PMID><Book>"
    "<BookTitle>A second study</BookTitle></Book></BookDocument></PubmedBookArticle></PubmedArticleSet>\n",
    "endnote-xml": "<xml><records><record><contributors><authors><author>Fable, A. B.</author></authors></contributors>"
    "<titles><title><style>Odds of relapse </style><style>in Zürich</style></title><secondary-title>J Ex"
    "</secondary-title></titles><pages>10-19</pages><volume>3</volume><dates><year>2020</year></dates>\n"
    "<accession-num>123</accession-num><electronic-resource-num>10.5555/a_b</electronic-resource-num></record>\n"
    "<record><titles><title>A second&#xB;study</title></titles></record></records></xml>\n",
    "csv": "My search\n\nTitle;Authors;Year;Journal;Volume;Pages;DOI;PMID\n"
    '"Odds of relapse in Zürich";Fable AB;2020;J Ex;3;10–19;doi:10.5555/a_b;123\n;;;;;;;\nA second study;;;;;;;\n',
    "embase-rows": '"TITLE","Odds of relapse in Zürich"\n"AUTHOR NAMES","Fable A.B."\n"SOURCE TITLE","J Ex"\n'
    '"PUBLICATION YEAR","2020"\n"VOLUME","3"\n"FIRST PAGE","10"\n"LAST PAGE","19"\n"DOI","10.5555/a_b"\n'
    '"MEDLINE PMID","123","http://example.org/123"\n\n"TITLE","A second study"\n',
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_every_format_gives_the_same_record_however_it_is_saved(tmp_path, name, encoding, line_end):
    path = tmp_path / "export.pdf"
    path.write_text(SAMPLES[name], encoding, newline=line_end)

    reading = read_file(path)

    first = reading.entries[0]
    assert ([entry.title for entry in reading.entries], reading.damage) == (TITLES, [])
    assert (first.authors, first.year, first.journal, first.volume) == ("Fable, A. B.", 2020, "J Ex", "3")
    assert (first.pages, first.doi, first.pmid) == ("10-19", "10.5555/a_b", "123")
