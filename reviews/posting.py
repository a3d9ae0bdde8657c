from django.http import HttpRequest, QueryDict


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to. Unlike `request.POST or None`, an empty post is bound, and so gets its errors."""
    return request.POST if request.method == "POST" else None


def as_id(typed: str) -> int | None:
    """A whole number that any database can take, or None."""
    return int(typed) if typed.isascii() and typed.isdigit() and len(typed) < 19 else None
