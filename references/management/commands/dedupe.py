from collections.abc import Iterator

from references.entry import Entry
from references.management.file_command import FileCommand
from references.writers import to_csv


def _grouped_csv(entries: list[Entry]) -> Iterator[bytes]:
    from references.matching.finding import find_duplicates  # `concord --help` loads every command.

    return to_csv(entries, [first + 1 for first in find_duplicates(entries).groups])


class Command(FileCommand):
    help = "Reads database exports, and writes every record as CSV, with a group_id that duplicates share."
    writers = {".csv": _grouped_csv}
