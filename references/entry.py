"""One citation as a search returned it. Readers give these, matching compares them, and writers write them."""

from msgspec import Struct, structs


class Entry(Struct, kw_only=True, gc=False):
    """Every text is plain, on one line and trimmed, except that an abstract and notes can have several lines."""

    record_id: str = ""  # The file's own `record_id` column, if it has one.
    title: str = ""
    authors: str = ""  # "Klein, N. S.; van Loo, Hanna M.": family name first where it can be told, between semicolons.
    year: int | None = None
    journal: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""  # Bare: "10.1000/xyz".
    abstract: str = ""
    pmid: str = ""
    kind: str = ""  # The source's own words for the type of publication, between semicolons.
    keywords: str = ""  # Between semicolons.
    url: str = ""
    notes: str = ""

    @property
    def where_published(self) -> str:
        place = self.volume + (f"({self.issue})" if self.issue else "")
        return " ".join(filter(None, [self.journal, ":".join(filter(None, [place, self.pages]))]))


FIELDS = tuple(field.name for field in structs.fields(Entry))
