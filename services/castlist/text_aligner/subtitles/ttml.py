"""Read TTML, with its profiles IMSC and EBU-TT and its drafts, called DFXP.

Names are compared without their namespaces, which differ from draft to draft. Neither pysubs2 nor
ttconv is used, as neither keeps the agents that name the speakers.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from castlist.text_aligner.subtitles.cue import Cue, MalformedSubtitles
from castlist.text_aligner.subtitles.rows import RowReader, StyledText
from castlist.text_aligner.subtitles.ttml_time import TimeBase

_ROOT = re.compile(r"<(?:\w+:)?tt[\s>]")
_TIMED = frozenset({"body", "div", "p", "span"})
_INLINE = frozenset({"span", "i", "b", "u", "font"})
"""TTML has only `span`, but converters leave in the tags of SRT."""
_RUBY_GLOSSES = frozenset({"text", "textContainer", "delimiter"})
_USED_STYLES = ("color", "ruby")
_APPLE_TIMING = "{http://music.apple.com/lyric-ttml-internal}timing"
_WHITE = frozenset({"white", "#ffffff", "#ffffffff"})
_LONGEST_VALUE = 200
"""Characters kept of a name or a style. Every paragraph may refer to it, so its cost must be bounded."""

_Interval = tuple[float, float]


def recognises(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(_ROOT.search(text))


def read_cues(root: Element, frame_rate: float | None) -> Iterator[Cue]:
    """Paragraphs with the same times are one cue, as streaming services give each row its own."""
    timeline, content = _Timeline(root, frame_rate), _Content(root)
    shown: defaultdict[_Interval, list[list[StyledText]]] = defaultdict(list)
    for paragraph, rows in content.paragraphs(root, StyledText("")):
        if any(span.text.strip() for row in rows for span in row):
            shown[timeline.interval(paragraph)] += rows
    if list(shown) == [(0, math.inf)]:
        raise MalformedSubtitles("its text has no times")
    reader = RowReader()
    for start, end in sorted(shown):
        yield Cue(start, end, reader.lines(shown[start, end]))


class _Timeline:
    """When each element is active: from its parent's start, or in a `seq` from its sibling's end."""

    def __init__(self, root: Element, frame_rate: float | None) -> None:
        parameters = _attributes(root)
        self._base = TimeBase.of(parameters, frame_rate)
        # Apple's times, and timecodes that are only markers, are absolute however they are nested.
        self._is_absolute = _APPLE_TIMING in root.attrib or parameters.get("markerMode") == "discontinuous"
        self._intervals: dict[Element, _Interval] = {}
        self._place(root, 0.0, math.inf)

    def interval(self, paragraph: Element) -> _Interval:
        return self._intervals[paragraph]

    def _place(self, element: Element, origin: float, limit: float) -> _Interval:
        attributes = _attributes(element)
        times = {
            key: self._base.seconds(attributes[key]) for key in ("begin", "end", "dur") if key in attributes
        }
        zero = 0.0 if self._is_absolute else origin
        start = zero + times["begin"] if "begin" in times else origin
        own_end = min(zero + times.get("end", math.inf), start + times.get("dur", math.inf))
        end = min(own_end, limit)

        is_sequence = attributes.get("timeContainer") == "seq"
        children: list[_Interval] = []
        for child in element:
            if _name(child.tag) in _TIMED:
                begins = children[-1][1] if is_sequence and children else start
                children.append(self._place(child, begins, end))
        own_texts = element.text, *(child.tail for child in element)
        if children and not any(text and text.strip() for text in own_texts):
            if "begin" not in times:
                start = min(opens for opens, _ in children)
            if own_end == math.inf:
                end = max(closes for _, closes in children)
        self._intervals[element] = start, end
        return start, end


class _Content:
    """The text, with the colour and the speaker that each piece inherits."""

    def __init__(self, root: Element) -> None:
        self._agents: dict[str, str] = {}
        self._styles: dict[str, dict[str, str]] = {}
        for element in root.iter():
            if _name(element.tag) == "style":
                self._styles[_attributes(element).get("id", "")] = self._style(element)
            elif _name(element.tag) == "agent":
                name = next((child.text or "" for child in element if _name(child.tag) == "name"), "")
                self._agents[_attributes(element).get("id", "")] = " ".join(name[:_LONGEST_VALUE].split())

    def paragraphs(
        self, element: Element, inherited: StyledText
    ) -> Iterator[tuple[Element, list[list[StyledText]]]]:
        if _name(element.tag) == "p":
            rows: list[list[StyledText]] = [[]]
            self._fill(rows, element, inherited)
            yield element, rows
            return
        inherited = self._inherit(element, inherited)
        for child in element:
            if _name(child.tag) in _TIMED:
                yield from self.paragraphs(child, inherited)

    def _fill(self, rows: list[list[StyledText]], element: Element, inherited: StyledText) -> None:
        own = self._inherit(element, inherited)
        rows[-1].append(own._replace(text=element.text or ""))
        for child in element:
            if _name(child.tag) == "br":
                rows.append([])
            elif _name(child.tag) in _INLINE and self._style(child).get("ruby") not in _RUBY_GLOSSES:
                self._fill(rows, child, own)
            rows[-1].append(own._replace(text=child.tail or ""))

    def _inherit(self, element: Element, inherited: StyledText) -> StyledText:
        colour = self._style(element).get("color", inherited.colour).lower()
        agents = _attributes(element).get("agent", "").split()
        voice = " & ".join(filter(None, map(self._agents.get, agents))) if agents else inherited.voice
        return StyledText("", "" if colour in _WHITE else colour, voice[:_LONGEST_VALUE])

    def _style(self, element: Element) -> dict[str, str]:
        attributes = _attributes(element)
        sources = [*(self._styles.get(name, {}) for name in attributes.get("style", "").split()), attributes]
        return {
            key: source[key][:_LONGEST_VALUE] for source in sources for key in _USED_STYLES if key in source
        }


def _attributes(element: Element) -> dict[str, str]:
    return {_name(key): value.strip() for key, value in element.items()}


def _name(qualified: str) -> str:
    return qualified.rpartition("}")[2]
