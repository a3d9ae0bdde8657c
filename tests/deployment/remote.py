"""A visitor who comes through the proxy, over HTTPS."""

import time
from urllib.parse import urljoin

from tests.acceptance.visitor import Page, Visitor


def eventually(attempt, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.2)
    return result


class RemoteVisitor(Visitor):
    def __init__(self, stack):
        self.client = stack.client(event_hooks={"response": [self._like_djangos]})

    @staticmethod
    def _like_djangos(response):
        response.has_header = response.headers.__contains__
        response.redirect_chain = [(str(response.url), response.status_code)] * (response.request.method == "GET")

    def open(self, where):
        page = Page(self, self.client.get(where, follow_redirects=True), where)
        assert page.status == 200, where
        return page

    def open_until(self, where, text):
        return eventually(lambda: text in (page := self.open(where)).text and page)

    def post(self, url, data, *, came_from, by_script, files=None):
        headers = {"Referer": urljoin(str(self.client.base_url), came_from)}
        if by_script:
            headers |= {"HX-Request": "true"}
        headers["X-CSRFToken"] = self.client.cookies["csrftoken"]
        return self.client.post(url, data=dict(data), files=files, headers=headers, follow_redirects=not by_script)
