"""Parse XML that a user gave, in time and memory proportional to its size."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput

MAX_XML_DEPTH = 64
"""Elements. Subtitles and screenplays nest about ten deep, and their readers may recurse."""


def parse_xml(file: TextFile) -> Element:
    """The document's root. Raises `RefusedInput` if it is malformed, too deep or declares entities."""
    parser = XMLParser(target=_ShallowTreeBuilder(file.name))
    try:
        # Text, not bytes: an editor that saves in another encoding leaves the declaration as it was.
        parser.feed(file.text().lstrip())
        return parser.close()
    except DefusedXmlException as error:
        raise RefusedInput(file.name, "its XML declares entities, which are not allowed") from error
    except ParseError as error:
        raise RefusedInput(file.name, f"not well-formed XML: {error}") from error


class _ShallowTreeBuilder(TreeBuilder):
    def __init__(self, file_name: str) -> None:
        super().__init__()
        self._file_name = file_name
        self._depth = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._depth += 1
        if self._depth > MAX_XML_DEPTH:
            raise RefusedInput(self._file_name, f"its XML is nested more than {MAX_XML_DEPTH} deep")
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)
