"""The base of every command that needs the database."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import BaseFileLock, FileLock

from reviews.refusal import Refused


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


def migration_lock() -> BaseFileLock:
    """So that two commands started together do not both migrate."""
    return FileLock(settings.DATA_DIR / "migrate.lock")


def open_database() -> MigrationExecutor:
    try:
        return MigrationExecutor(connection)
    except DatabaseError as error:
        raise Refused(f"The database cannot be opened: {str(error).splitlines()[0]}") from error
