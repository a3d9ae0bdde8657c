"""A deposit's contact with study authors."""

from collections.abc import Iterator

from writeup.author_contact import contacts, rows_of
from writeup.deposit.datapackage import Column, Described
from writeup.material import Material

_COLUMNS = (
    Column("study", "The label of the study or report"),
    Column("status", "Included, Excluded or Not classified"),
    Column("attempts", "How often its authors were written to", "integer"),
    Column("written_on", "The dates of those attempts that have one, between semicolons"),
    Column("replies", "How often they replied", "integer"),
    Column("replied_on", "The dates of those replies that have one, between semicolons"),
    Column("question", "What they were asked"),
    Column("outcome", "What came of this question"),
)


def tables(material: Material) -> Iterator[Described]:
    if rows := rows_of(contacts(material)):
        yield Described("author-contact", "A row for each question put to a study's authors", _COLUMNS, rows)
