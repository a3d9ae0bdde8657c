"""The base of every command that needs the database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from reviews.refusal import Refused

# PostgreSQL names an advisory lock by a number.
MIGRATION_LOCK = int.from_bytes(b"concord")


class DatabaseCommand(BaseCommand):
    """Prepares the database before `handle` runs, and turns a refusal into one message and a non-zero exit."""

    # The checks import every view, and are for developers: script/lint runs them.
    requires_system_checks = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color",
    }  # fmt: skip

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(refusal) from refusal

    def prepare(self) -> None:
        prepare_database()


def prepare_database() -> None:
    with migration_lock():
        executor = open_database()
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)


@contextmanager
def migration_lock() -> Iterator[None]:
    """So that two commands started together do not both migrate, even on machines that share only PostgreSQL."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    # The lock lasts as long as its connection, so it has one that nothing else uses or closes.
    with closing(connection.copy()) as holder:
        with _opening(), holder.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        yield


def open_database() -> MigrationExecutor:
    with _opening():
        return MigrationExecutor(connection)


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise Refused(f"The database cannot be opened: {str(error).splitlines()[0]}") from error
