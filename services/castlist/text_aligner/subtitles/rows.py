"""Find the voices in rows of coloured text, as broadcast subtitles give each speaker a colour."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from castlist.text_aligner.subtitles.cue import CueLine
from castlist.text_aligner.words import ends_sentence, has_words


class StyledText(NamedTuple):
    text: str
    colour: str = ""
    voice: str = ""


class RowReader:
    """Reads a file's cues in order, and remembers the colour of whoever spoke last."""

    def __init__(self) -> None:
        self._colour: str | None = None

    def lines(self, rows: Iterable[Iterable[StyledText]]) -> tuple[CueLine, ...]:
        lines, speaking = [], ""
        for row in rows:
            for text, colour, voice in _phrases(row):
                changes = voice != speaking or self._colour not in (None, colour)
                lines.append(CueLine(text, voice if changes else "", new_voice=changes))
                self._colour, speaking = colour, voice
        return tuple(lines)


def _phrases(row: Iterable[StyledText]) -> Iterator[StyledText]:
    """Cut a row where the speaker changes. A change of colour inside a sentence is only emphasis."""
    phrases: list[tuple[StyledText, list[str]]] = []
    between_sentences = True
    for (colour, voice), spans in groupby(row, key=lambda span: (span.colour, span.voice)):
        text = "".join(span.text for span in spans)
        if not text.strip() and not phrases:
            continue
        if not phrases or (has_words(text) and (between_sentences or voice != phrases[-1][0].voice)):
            phrases.append((StyledText("", colour, voice), []))
        phrases[-1][1].append(text)
        if text.strip():
            between_sentences = ends_sentence(text.strip())
    for style, texts in phrases:
        yield style._replace(text=" ".join("".join(texts).split()))
