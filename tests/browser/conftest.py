"""Real pages, in the Chromium on the PATH."""

import shutil

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.cast import client_of

expect.set_options(timeout=15_000)  # Other tests share the processor.


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("there is no Chromium on the PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop in this thread, which Django mistakes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"]
        yield playwright.chromium.launch(executable_path=chromium, args=offline)


@pytest.fixture
def console_errors():
    """Script errors, failed requests and CSP violations. A test that expects one checks it, and clears the list."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_as(browser, live_server, transactional_db, console_errors):
    """`open_as(user)` is a blank tab in that person's own browser, ready for `goto("/path/")`. None is a visitor."""
    contexts = []

    def note_error(message):
        if message.type == "error":
            console_errors.append(f"{message.text} ({message.location['url']})")

    def open_page(user):
        context = browser.new_context(base_url=live_server.url, viewport={"width": 1366, "height": 768})
        contexts.append(context)
        context.on("console", note_error)
        context.on("weberror", lambda failure: console_errors.append(str(failure.error)))
        if user:
            cookie = client_of(user).cookies[settings.SESSION_COOKIE_NAME]
            context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
