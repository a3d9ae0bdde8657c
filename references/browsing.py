"""Choosing records by words and filters, and giving them out as a file."""

import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from references.citations import split_doi
from references.entry import Entry
from references.models import Record
from references.models.records import COLUMNS, entry_from
from reviews.bulk import batches
from reviews.models import Review

SEARCHED = ("title", "authors", "journal", "doi", "pmid", "keywords", "abstract")
MOST_TERMS = 20
CONTENT_TYPES = {"ris": "application/x-research-info-systems", "csv": "text/csv; charset=utf-8"}


def matching_words(typed: str) -> Q:
    """Every word, or "phrase in quotes", must be somewhere in the record, or one of those joined by OR."""
    needed, is_alternative = list[Q](), False
    for phrase, word in re.findall(r'["“”]([^"“”]+)["“”]|(\S+)', typed)[:MOST_TERMS]:
        if word not in ("AND", "OR"):
            needed.append((needed.pop() if is_alternative and needed else Q()) | _matching_term(phrase or word))
        is_alternative = word == "OR"
    return Q(*needed)


def _matching_term(term: str) -> Q:
    if re.fullmatch(r"#[0-9]{1,15}", term):
        return Q(pk=term[1:]) | Q(pk__in=Record.objects.filter(pk=term[1:]).values("duplicate_of"))
    term = split_doi(term)[0] or term.strip("*")  # Any part of a word matches anyway.
    # SQLite ignores the case of ASCII letters only.
    spellings = {term} if term.isascii() else {term, term.lower(), term.upper(), term.title()}
    return Q(*((f"{name}__icontains", each) for name in SEARCHED for each in spellings), _connector=Q.OR)


class FilterForm(forms.Form):
    q = forms.CharField(
        label="Find",
        required=False,
        max_length=500,
        widget=forms.SearchInput({"placeholder": "Words, “a phrase”, a DOI or #number"}),
    )
    search = forms.TypedChoiceField(label="From", coerce=int, required=False)
    since = forms.IntegerField(label="Years", required=False, min_value=0, max_value=9999)
    until = forms.IntegerField(label="to", required=False, min_value=0, max_value=9999)
    lacking = forms.ChoiceField(
        label="Lacking",
        required=False,
        choices={"": "Any", "title": "A title", "abstract": "An abstract", "doi": "A DOI"},
    )

    def __init__(self, data: Any, *, review: Review) -> None:
        super().__init__(data)
        searches = {each.pk: str(each) for each in review.searches.imported().defer("preview")}
        self.fields["search"].choices = {"": "Any search", **searches}  # type: ignore[attr-defined]

    def narrow(self, records: QuerySet[Record]) -> QuerySet[Record]:
        if not self.is_valid():
            return records.none()
        chosen = self.cleaned_data
        tests = {"year__gte": chosen["since"], "year__lte": chosen["until"]}
        records = records.filter(matching_words(chosen["q"]), **{test: year for test, year in tests.items() if year})
        if chosen["lacking"]:
            records = records.filter(**{chosen["lacking"]: ""})
        if chosen["search"]:  # A kept record stands for its duplicates too.
            its_duplicates = Record.objects.filter(search=chosen["search"]).duplicates()
            records = records.filter(Q(search=chosen["search"]) | Q(pk__in=its_duplicates.values("duplicate_of")))
        return records


def entries_of(ids: list[int]) -> Iterator[Entry]:
    """As completed, and numbered as in Concord."""
    for batch in batches(ids):
        for pk, *values in Record.objects.filter(pk__in=batch).order_by("pk").values_list("pk", *COLUMNS):
            yield entry_from(values, {"record_id": str(pk)})


def as_file(entries: Iterator[Entry], name: str, extension: str) -> StreamingHttpResponse:
    from references.writers import to_csv, to_ris

    if extension not in CONTENT_TYPES:
        raise Http404
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.{extension}")}
    chunks = map(b"".join, batches(to_ris(entries) if extension == "ris" else to_csv(entries)))
    return StreamingHttpResponse(chunks, content_type=CONTENT_TYPES[extension], headers=headers)
