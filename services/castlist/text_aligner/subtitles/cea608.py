"""Play CEA-608 caption codes, and keep each piece of text once, from when it first appears.

ttconv names the codes. Its reader is not used, because it describes the screen, where a roll-up row
stands again in each of the next captions.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache

from ttconv.scc.codes.control_codes import SccControlCode
from ttconv.scc.codes.extended_characters import SccExtendedCharacter
from ttconv.scc.codes.mid_row_codes import SccMidRowCode
from ttconv.scc.codes.preambles_address_codes import SccPreambleAddressCode
from ttconv.scc.codes.special_characters import SccSpecialCharacter
from ttconv.scc.word import SccWord

from castlist.text_aligner.subtitles.cue import OPEN_CUE_SECONDS, Cue, CueLine

_PAUSE_SECONDS = 0.5
"""The wait after which a painted row is a new caption. The rows of one come a few frames apart."""
_CHANNEL_BIT = 0x08


class _Mode(Enum):
    POP_ON = auto()
    ROLL_UP = auto()
    PAINT_ON = auto()
    TEXT = auto()
    """A service that shares the channel, and carries no dialogue."""


_MODES = {
    SccControlCode.RCL: _Mode.POP_ON,
    **dict.fromkeys((SccControlCode.RU2, SccControlCode.RU3, SccControlCode.RU4), _Mode.ROLL_UP),
    SccControlCode.RDC: _Mode.PAINT_ON,
    **dict.fromkeys((SccControlCode.TR, SccControlCode.RTD), _Mode.TEXT),
}
_TABS = {SccControlCode.TO1: 1, SccControlCode.TO2: 2, SccControlCode.TO3: 3}
_word = cache(SccWord.from_value)  # ttconv searches its tables for every word


def decode_captions(timed_words: Iterable[tuple[float, int]]) -> list[Cue]:
    """The cues of the first channel that is used, from seconds and the two bytes sent then."""
    decoder = _Decoder()
    for now, word in _first_channel(timed_words):
        decoder.play(word, now)
    decoder.erase(math.inf)
    return decoder.cues


def _first_channel(timed_words: Iterable[tuple[float, int]]) -> Iterator[tuple[float, SccWord]]:
    wanted = channel = previous = None
    for now, value in timed_words:
        word = _word(value)
        if word.is_code():
            if word.value == previous:  # codes are sent twice, against noise
                previous = None
                continue
            channel = word.byte_1 & _CHANNEL_BIT
            wanted = channel if wanted is None else wanted
        previous = word.value
        if channel == wanted:
            yield now, word


@dataclass
class _Caption:
    start: float = 0.0
    last_typed: float = math.inf
    """Seconds. Infinite for a pop-on caption, which is not typed in view."""
    rows: defaultdict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    """Characters by row and column."""

    def lines(self) -> Iterator[CueLine]:
        for _, row in sorted(self.rows.items()):
            text = "".join(row[at] if at - 1 in row else f" {row[at]}" for at in sorted(row))
            if text.strip():
                yield CueLine(" ".join(text.split()))


class _Decoder:
    def __init__(self) -> None:
        self.cues: list[Cue] = []
        self._mode = _Mode.POP_ON
        self._loading = _Caption()
        self._shown = _Caption()
        self._is_typing = False
        """Whether roll-up or paint-on text would continue the shown caption."""
        self._row = self._column = 0

    def play(self, word: SccWord, now: float) -> None:
        code = word.get_code()
        if isinstance(code, SccControlCode):
            self._control(code, now)
        elif isinstance(code, SccPreambleAddressCode):
            self._move(code.get_row(), code.get_indent() or 0, now)
        elif isinstance(code, SccMidRowCode):
            self._column += 1  # a change of style is shown as a space
        elif isinstance(code, SccSpecialCharacter):
            self._write(code.get_unicode_value(), now)
        elif isinstance(code, SccExtendedCharacter):
            self._backspace()  # over the stand-in that is sent for older decoders
            self._write(code.get_unicode_value(), now)
        elif word.byte_1 >= ord(" "):
            self._write(word.to_text(), now)

    def erase(self, now: float) -> None:
        if lines := tuple(self._shown.lines()):
            # Typed text lingers through any silence, until the next words push it away.
            end = min(now, self._shown.last_typed + OPEN_CUE_SECONDS)
            self.cues.append(Cue(self._shown.start, end, lines))
        self._shown, self._is_typing = _Caption(), False

    def _control(self, code: SccControlCode, now: float) -> None:
        if mode := _MODES.get(code):
            self._is_typing &= mode is self._mode
            self._mode = mode
        elif code is SccControlCode.EOC:
            self.erase(now)
            self._shown, self._loading, self._mode = self._loading, _Caption(), _Mode.POP_ON
            self._shown.start = now
        elif code is SccControlCode.EDM:
            self.erase(now)
        elif code is SccControlCode.ENM:
            self._loading = _Caption()
        elif code is SccControlCode.CR and self._mode is _Mode.ROLL_UP:
            self._is_typing, self._column = False, 0
        elif code is SccControlCode.BS:
            self._backspace()
        elif code is SccControlCode.DER:
            row, column = self._cursor_row(), self._column
            while row.pop(column, None):
                column += 1
        else:
            self._column += _TABS.get(code, 0)

    def _move(self, row: int, column: int, now: float) -> None:
        self._row, self._column = row, column
        if column in self._cursor_row() or now - self._shown.last_typed > _PAUSE_SECONDS:
            self._is_typing = False

    def _write(self, text: str, now: float) -> None:
        if self._mode in (_Mode.ROLL_UP, _Mode.PAINT_ON):
            if not self._is_typing:
                self.erase(now)
                self._shown.start, self._is_typing = now, True
            self._shown.last_typed = now
        self._cursor_row().update(enumerate(text, start=self._column))
        self._column += len(text)

    def _backspace(self) -> None:
        self._column = max(self._column - 1, 0)
        self._cursor_row().pop(self._column, None)

    def _cursor_row(self) -> dict[int, str]:
        if self._mode is _Mode.POP_ON:
            return self._loading.rows[self._row]
        return self._shown.rows[self._row] if self._is_typing else {}
