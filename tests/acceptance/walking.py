"""Makes requests that leave no trace, and says what each showed and whether it changed the database."""

import copy
import io
import uuid
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from django.apps import apps
from django.contrib.messages import get_messages
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management.color import no_style
from django.db import connection, transaction
from django.http import HttpResponse
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.acceptance.rules import EVERYONE, OLD_PASSWORD

NOT_WRITES = ("SELECT", "SAVEPOINT", "RELEASE", "ROLLBACK")


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def rewind_ids():
    """PostgreSQL's sequences outlive a rollback, so the same steps would otherwise make other ids."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)


def _database():
    with connection.cursor() as cursor:
        for model in apps.get_models(include_auto_created=True):
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(model._meta.db_table)} ORDER BY 1")
            yield cursor.fetchall()


def _encoded(data):
    """A value that is bytes is sent as a file."""
    files = {name: SimpleUploadedFile("upload", each) for name, each in data.items() if isinstance(each, bytes)}
    if files:
        return encode_multipart(BOUNDARY, data | files), MULTIPART_CONTENT
    return urlencode(data, doseq=True), "application/x-www-form-urlencoded"


@dataclass
class Visit:
    response: HttpResponse
    queries: int
    wrote: bool

    @property
    def status(self):
        return self.response.status_code

    @property
    def got_in(self):
        return self.status < 400 and "/login/?next=" not in self.response.get("Location", "")

    @cached_property
    def shown(self):
        """All that reached the visitor: the status, headers, flash messages and body, with archives unpacked."""
        parts = [str(self.status), *(f"{name}: {value}" for name, value in self.response.items())]
        parts += map(str, get_messages(self.response.wsgi_request))
        body = self.response.body
        if not body.startswith(b"PK"):
            return "\n".join([*parts, body.decode(errors="replace")])
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            return "\n".join([*parts, *(f"{name}\n{archive.read(name).decode()}" for name in archive.namelist())])


class Walker:
    """Make it once the scene is set: it takes the database as it finds it for the state that must not change."""

    def __init__(self, scene):
        self.client, self.cookies = Client(raise_request_exception=False), {}
        for name in sorted(EVERYONE):
            signing_in = Client()
            if name != "anonymous":
                user = scene.removed if name == "removed" else getattr(scene.cast, name)
                user.set_password(OLD_PASSWORD)
                user.save()
                signing_in.force_login(user)
            self.cookies[name] = signing_in.cookies
        self.before = list(_database())
        rewind_ids()

    def visit(self, who, method, url, data=None, *, htmx=False):
        statements = []

        def note(execute, sql, *rest):
            statements.append(sql)
            return execute(sql, *rest)

        self.client.cookies = copy.deepcopy(self.cookies[who])
        cache.key_prefix = uuid.uuid4().hex  # Rate limits are no part of the database, and would add up.
        headers = {"HX-Request": "true"} if htmx else {"Referer": "http://testserver/"}
        body, kind = _encoded(data or {})
        with undone():
            with connection.execute_wrapper(note):
                response = self.client.generic(method, url, body, kind, headers=headers)
                response.body = response.getvalue()
            tried = not all(sql.lstrip("( ").startswith(NOT_WRITES) for sql in statements)
            wrote = tried and list(_database()) != self.before
        if tried:
            rewind_ids()
        return Visit(response, len(statements), wrote)
