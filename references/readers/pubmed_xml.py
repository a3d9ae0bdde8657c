"""PubMed's XML, for articles and books, as in NLM's PubMed DTD."""

from typing import TextIO
from xml.etree.ElementTree import Element

from references.readers.entries import Fields, add_entry, page_range
from references.readers.reading import Reading
from references.readers.xml_records import every_text, first_text, records, text_of

ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet")
_NOTHING = Element("nothing")


def read_pubmed_xml(text: TextIO, root: str) -> Reading:
    reading = Reading("PubMed XML", source="PubMed")
    for record, position in records(text, root):
        if record.tag != "DeleteCitation":
            add_entry(reading, _fields(record), position)
    return reading


def _child(parent: Element, *tags: str) -> Element:
    for tag in tags:
        if (child := parent.find(tag)) is not None:
            return child
    return _NOTHING


def _fields(record: Element) -> Fields:
    citation = _child(record, "MedlineCitation", "BookDocument")
    article = citation if citation.tag == "BookDocument" else _child(citation, "Article")
    container = _child(article, "Journal", "Book")
    title = text_of(article.find("ArticleTitle")).strip()
    if title in ("", "[Not Available]."):
        title = text_of(article.find("VernacularTitle")) or title
    container_title = first_text(container, "Title", "ISOAbbreviation", "BookTitle")
    is_whole_book = container.tag == "Book" and not title
    lists = article.findall("AuthorList") or container.findall("AuthorList")
    authors = next((people for people in lists if people.get("Type") != "editors"), _NOTHING)
    pages = _child(article, "Pagination")
    # The works that it cites have identifiers too, deeper down.
    identifiers = [
        *_child(_child(record, "PubmedData", "PubmedBookData"), "ArticleIdList"),
        *article.findall("ELocationID"),
        *_child(article, "ArticleIdList"),
    ]
    return {
        "title": container_title if is_whole_book else title,
        "authors": ";".join([_author(author) for author in authors if author.get("ValidYN") != "N"]),
        "year": first_text(container, "Year", "MedlineDate") or first_text(_child(article, "ArticleDate"), "Year"),
        "journal": "" if is_whole_book else container_title,
        "volume": first_text(container, "Volume"),
        "issue": first_text(container, "Issue"),
        "pages": first_text(pages, "MedlinePgn")
        or page_range(first_text(pages, "StartPage"), first_text(pages, "EndPage")),
        "doi": next((text_of(one) for one in identifiers if "doi" in (one.get("IdType"), one.get("EIdType"))), ""),
        "abstract": _abstract(_child(article, "Abstract")) or _abstract(_child(citation, "OtherAbstract")),
        "pmid": citation.findtext("PMID", ""),
        "kind": every_text(article, "PublicationType"),
        "keywords": every_text(citation, "DescriptorName") + "\n" + every_text(citation, "Keyword"),
    }


def _author(author: Element) -> str:
    if family := author.findtext("LastName"):
        parts = (family, author.findtext("ForeName") or author.findtext("Initials"), author.findtext("Suffix"))
        return ", ".join(filter(None, parts))
    return text_of(author.find("CollectiveName")).replace("\n", " ")


def _abstract(abstract: Element) -> str:
    parts = []
    for part in abstract.findall("AbstractText"):
        label, text = part.get("Label", "UNLABELLED"), text_of(part).replace("\n", " ")
        parts.append(text if label == "UNLABELLED" else f"{label}: {text}")
    return "\n".join(parts)
