"""A record of a tagged format."""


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


def place(number: int, line: int) -> str:
    return f"record {number}, line {line}"
