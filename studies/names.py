import unicodedata


def fold(text: str) -> str:
    """What is left of typed text when case and spacing do not count."""
    return "".join(unicodedata.normalize("NFC", text).casefold().split())
