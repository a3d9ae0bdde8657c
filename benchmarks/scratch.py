"""An installation that exists for one run, and shares no data with a real one."""

import os
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qsl, quote, urlencode

import django
import psycopg
from django.db import connections

from tests.installation import Installation


@contextmanager
def scratch_installation() -> Iterator[Installation]:
    """Sets Django up on it in this process too, so that a suite can fill it."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="concord-bench-")))
        # As in an installed package, Python compiles each module once, whatever this shell says.
        variables = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
        if url := os.environ.get("CONCORD_DATABASE_URL", "").strip():
            variables["CONCORD_DATABASE_URL"] = stack.enter_context(_new_database(url))
        installation = Installation(folder, **variables)  # It inherits no CONCORD_* or DJANGO_* variable.
        stack.enter_context(django_on(installation.options["env"]))
        yield installation


@contextmanager
def django_on(environment: dict[str, str]) -> Iterator[None]:
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="reviewapp.settings")
    django.setup()
    from reviews.commands import prepare_database

    try:
        prepare_database()
        yield
    finally:
        connections.close_all()


def with_database(url: str, name: str) -> str:
    """The same server, and another database. A `dbname` in the query would override the path, so it goes too."""
    address, _, query = url.partition("?")
    if not (server := re.match(r"postgres(ql)?://[^/#]*", address)):
        sys.exit("CONCORD_DATABASE_URL must start with postgresql://.")
    options = urlencode([pair for pair in parse_qsl(query) if pair[0] != "dbname"], quote_via=quote)
    return f"{server[0]}/{name}" + (f"?{options}" if options else "")


@contextmanager
def _new_database(url: str) -> Iterator[str]:
    """Makes one on that server. The database that the URL names is never opened."""
    name = f"concord_bench_{secrets.token_hex(6)}"

    def execute(statement: str) -> None:
        try:
            with psycopg.connect(with_database(url, "postgres"), autocommit=True) as connection:
                connection.execute(statement)
        except psycopg.Error as error:
            sys.exit(f"The benchmark uses a database of its own, and “{statement}” failed: {error}")

    execute(f"CREATE DATABASE {name}")
    try:
        yield with_database(url, name)
    finally:
        execute(f"DROP DATABASE {name} WITH (FORCE)")
