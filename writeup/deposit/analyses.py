"""The saved analyses in a deposit: what each asks for, and those of its files that are open text."""

from collections.abc import Iterator

from reviews.refusal import Refused
from writeup.analyses import analysis_exports
from writeup.analyses_saved import ANALYSES
from writeup.deposit.privacy import without_addresses
from writeup.export import CSV, SVG, R, write
from writeup.material import Material


def files(material: Material) -> Iterator[tuple[str, str, str, bytes]]:
    """Each one's path, title, media type and content."""
    for path, title, mediatype, content in _files(material):
        yield f"analyses/{path}", without_addresses(title), mediatype, without_addresses(content).encode()


def _files(material: Material) -> Iterator[tuple[str, str, str, str]]:
    for saved in material[ANALYSES]:
        yield f"{saved.name()}.json", f"{saved.title}: its settings", "application/json", saved.spec
    for export in analysis_exports(material):
        for format in (each for each in export.formats if each in (CSV, R, SVG)):
            try:
                content = write(export, material, format).content.decode()
            except Refused:
                continue  # Such as a plot of an analysis that has no rows, which its table says.
            yield f"{export.name}.{format.extension}", export.title, format.content_type.partition(";")[0], content
