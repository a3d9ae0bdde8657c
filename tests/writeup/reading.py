"""A table's cells, by their names."""

from exports.table import Heading


def records(table):
    return [dict(zip((cell.value for cell in table.head[0]), row, strict=True)) for row in table.rows]


def blocks(table):
    found = {}
    for row in table.rows:
        if isinstance(row, Heading):
            block = found[row.text] = {}
        else:
            block[row[0]] = row[1]
    return found
