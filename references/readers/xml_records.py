"""The records of an XML file, one at a time."""

import io
import re
from collections.abc import Iterator
from typing import TextIO
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from references.readers.entries import cut_short
from references.readers.reading import Unreadable

_CHUNK = 1 << 16
# XML forbids these, but EndNote writes whatever was pasted into it.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_CONTROL_REFERENCE = re.compile(r"&#(?:x0*(?:[0-8BCEFbcef]|1[\dA-Fa-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));")


def root_name(head: str) -> str:
    """Also refuses entity declarations, which can only come before the root. No DTD is ever fetched."""
    try:
        _, root = next(iterparse(io.StringIO(_without_controls(head).lstrip()), events=["start"]))
    except DefusedXmlException as error:
        raise Unreadable("This XML file declares entities, which no export does. Export it again.") from error
    except ParseError as error:
        raise Unreadable(f"This XML file is damaged or cut short ({error}). Export it again.") from error
    return str(root.tag)


def records(text: TextIO, holder: str) -> Iterator[tuple[Element, str]]:
    """The children of the element called `holder`, with their positions. Call `root_name` first."""
    builder = TreeBuilder()
    top = builder.start("top", {})  # A handle on the growing tree, which costs less than an event for each element.
    parser = XMLParser(target=builder)
    count, is_started = 0, False
    while True:
        chunk = text.read(_CHUNK)
        try:
            if chunk:
                chunk = chunk if is_started else chunk.lstrip("\ufeff \t\n")
                parser.feed(_without_controls(chunk + text.readline(16) if "&" in chunk[-8:] else chunk))
                is_started = True
            else:
                parser.close()
        except ParseError as error:
            count += len(next(top.iter(holder), ()))
            where = f"record {max(count, 1)}, line {error.position[0]}"
            if not chunk:
                raise cut_short(where) from error
            raise Unreadable(f"This XML is damaged at {where}: {ErrorString(error.code)}. Export it again.") from error
        for parent in list(top.iterfind(holder)) or top.iterfind(f"*/{holder}"):
            finished = parent[:-1] if chunk else parent[:]
            del parent[: len(finished)]
            for record in finished:
                count += 1
                yield record, f"record {count}"
        if not chunk:
            return


def _without_controls(chunk: str) -> str:
    return _CONTROL.sub(" ", _CONTROL_REFERENCE.sub(" ", chunk))


def text_of(element: Element | None) -> str:
    if element is None:
        return ""
    return "".join(element.itertext()) if len(element) else element.text or ""


def first_text(parent: Element, *tags: str) -> str:
    """Of the first element at any depth that has one of the tags, and text."""
    for tag in tags:
        if text := text_of(next(parent.iter(tag), None)).strip():
            return text
    return ""


def every_text(parent: Element, tag: str) -> str:
    return "\n".join(map(text_of, parent.iter(tag)))
