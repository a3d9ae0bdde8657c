import logging
import re

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection

from reviewapp import environment
from reviewapp.log_paths import PrintablePaths
from tests.cast import client_of


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "reviewapp")
    caplog.handler.addFilter(paths := PrintablePaths())
    yield caplog
    caplog.handler.removeFilter(paths)


def database_away():
    def fail(*_):
        raise OperationalError("connection refused")

    return connection.execute_wrapper(fail)


def test_a_request_is_logged_with_its_status_time_and_user_but_not_its_query(cast, log):
    client_of(cast.ann).get("/r/trial-run/team/?q=private")
    assert re.fullmatch(rf"GET /r/trial-run/team/ 200 \d+ms user={cast.ann.pk}", log.messages[-1])


@pytest.mark.parametrize(
    "path", ["/join/private/", "/join/private", "/join/private/.", "/accounts/password/7/private/", "/private/"]
)
def test_a_link_is_never_logged_even_when_mistyped_or_when_its_page_fails(db, client, log, path):
    client.raise_request_exception = False
    client.get(path)
    with database_away():
        client.get(path)
    assert "private" not in " ".join(log.messages)


@pytest.mark.parametrize(("headers", "kind"), [({}, "text/html"), ({"HX-Request": "true"}, "text/plain")])
def test_a_database_that_is_away_gives_a_503_that_says_so(cast, log, headers, kind):
    client = client_of(cast.ann)
    client.raise_request_exception = False
    with database_away():
        response = client.get("/r/trial-run/", headers=headers)
    assert (response.status_code, response["Content-Type"].partition(";")[0]) == (503, kind)
    assert "cannot use its database" in response.text
    assert client.get("/r/trial-run/").status_code == 200


@pytest.mark.parametrize("read", [environment.log_level, environment.hsts_seconds])
def test_an_unusable_setting_is_named(monkeypatch, read):
    monkeypatch.setenv(name := f"CONCORD_{read.__name__.upper()}", "plenty")
    with pytest.raises(ImproperlyConfigured, match=name):
        read()
