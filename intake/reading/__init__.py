"""Other teams' spreadsheets, read into a `Parcel`. `forms` is a dict of `Form` by key, the review's own first.

book.read_book(name, content) -> Book
proposing.propose(book, forms) -> Mapping
proposing.revise(book, mapping, forms) -> Mapping, with the columns, codes and questions that a correction calls for
applying.apply(book, mapping, forms) -> Parcel
targets.targets(forms) -> dict[str, Target], each with a `key`, `label`, `group` and `meanings` (code → label)
mapping_text.to_text(mapping), mapping_text.from_text(text)

Each says no by raising `references.readers.reading.Unreadable`.
"""
