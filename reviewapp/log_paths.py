"""A request's path as the log may show it, without the tokens that sign people in."""

import logging
import re

from django.http import HttpRequest

# A part of a route, as `path` or `re_path` writes it.
PARAMETER = re.compile(r"<(?:(?P<converter>\w+):)?(?P<name>\w+)>|\(\?P<(?P<group>\w+)>[^)]*\)")


class PrintablePaths(logging.Filter):
    """Django names the path in its own line about a request that failed."""

    def filter(self, record: logging.LogRecord) -> bool:
        if isinstance(request := getattr(record, "request", None), HttpRequest) and record.name == "django.request":
            status = getattr(record, "status_code", "")
            record.msg, record.args = "%s %s failed with %s", (request.method, printable_path(request), status)
        return True


def printable_path(request: HttpRequest) -> str:
    """The route, with only its numbers and the review's name filled in. An unknown path may be a mistyped link."""
    if not (match := request.resolver_match):
        return request.path if request.path == "/health/" else "(no route)"

    def fill(part: re.Match[str]) -> str:
        name = part["name"] or part["group"]
        return str(match.kwargs[name]) if part["converter"] == "int" or name == "slug" else f"<{name}>"

    return "/" + PARAMETER.sub(fill, match.route).strip("^$")
