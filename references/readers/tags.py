"""A record of a tagged format."""

from references.readers.limits import MAX_FIELD_LENGTH


class Tags(dict[str, list[str]]):
    """Each tag's values, in order."""

    def first(self, *tags: str) -> str:
        """The first value that is not blank, trying the tags in turn."""
        for tag in tags:
            for value in self.get(tag, ()):
                if value and not value.isspace():
                    return value.strip()
        return ""

    def every(self, *tags: str) -> str:
        """All their values, one a line."""
        return "\n".join([value for tag in tags if tag in self for value in self[tag]]).strip()


def run_on(values: list[str], text: str) -> None:
    """Adds to the last value, unless it is already so long that it will be cut."""
    if len(values[-1]) < 2 * MAX_FIELD_LENGTH:
        values[-1] += text


def place(number: int, line: int) -> str:
    return f"record {number}, line {line}"
