"""Refusing work that would fill a disk on which people are saving answers."""

from pathlib import Path

from django.db import connection

from reviews.disk import RESERVE, free_bytes
from reviews.refusal import Refused


def check_room(folder: Path, size: int) -> None:
    if (needed := size + RESERVE) > (free := free_bytes(folder)):
        raise Refused(f"About {needed / 10**6:,.0f} MB is needed in {folder}, and only {free / 10**6:,.0f} MB is free.")


def database_size() -> int:
    """With its indexes, so more than a dump of it takes."""
    query = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
        "postgresql": "SELECT pg_database_size(current_database())",
    }
    with connection.cursor() as cursor:
        return int(cursor.execute(query[connection.vendor]).fetchone()[0])
