"""The base of every command that needs the database."""

from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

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
            prepare_database()
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(refusal) from refusal


def prepare_database() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise Refused(f"The database cannot be opened: {str(error).splitlines()[0]}") from error
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0)
