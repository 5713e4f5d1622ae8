"""Tell `Ann: Hi` from `Look: a bird`, and `[Ann]` from `[Sighs]`, by the habits of the whole file."""

import re
from collections import Counter
from collections.abc import Sequence

from castlist.text_aligner.labels import COLON_LABEL, Label, could_be_label, label_key, read_label
from castlist.text_aligner.settings import LayoutSettings
from castlist.text_aligner.words import fold, has_words, proper_nouns, split_asides

_BRACKET_LABEL = re.compile(r"[\[(](?P<label>[^()\[\]]+)[\])](?P<colon>:?)\s*(?P<speech>.*)")
_SOUND_OR_MANNER = re.compile(
    r"""\b(?:\w{3,}ing|\w{4,}ly|in|on|music|applause|laughter|silence|static|inaudible|indistinct|muffled
    |(?:sigh|laugh|chuckle|giggle|gasp|groan|grunt|moan|scoff|sob|cry|crie|sniff|sniffle|snort|cough|clear
    |scream|shout|yell|whisper|mutter|mumble|stammer|stutter|exhale|inhale|yawn|sing|hum|whistle|cheer|growl
    |ring|beep|buzze|knock|open|close|slam|click|speak|continue|sound|noise|gunshot)s?)\b""",
    re.IGNORECASE | re.VERBOSE,
)


class LabelReader:
    def __init__(self, cues: Sequence[Sequence[str]], settings: LayoutSettings) -> None:
        """`cues` holds each cue's lines, without their dashes."""
        self._settings = settings
        lines = [line for cue in cues for line in cue]
        labels = [found["label"] for line in lines if (found := COLON_LABEL.match(line))]
        self._uses = Counter(map(label_key, labels))
        self._labels_are_usual = len(labels) > settings.labelled_share * len(cues)
        self._capitals_stand_out = not "".join(lines).isupper()
        self._names = {fold(noun) for line in lines for noun in proper_nouns(split_asides(line)[0])}

        # What fills a cue by itself is a sound, in any language.
        parted = (split_asides(" ".join(cue)) for cue in cues)
        sounds = [aside for speech, asides in parted if not has_words(speech) for aside in asides]
        self._sounds = set(map(fold, sounds))
        self._sounds_are_lower_case = 2 * sum(map(str.islower, sounds)) > len(sounds)
        in_brackets = (found["label"] for line in lines if (found := _BRACKET_LABEL.match(line)))
        self._brackets_are_usual = sum(
            map(self._looks_like_name, in_brackets)
        ) > settings.labelled_share * len(cues)

    def split(self, line: str) -> tuple[Label | None, str]:
        """The line's label, if it has one, and the rest of it."""
        if (found := COLON_LABEL.match(line)) and self._is_name_before_colon(found["label"]):
            return read_label(found["label"], found["speech"]), found["speech"]
        if (found := _BRACKET_LABEL.match(line)) and self._is_name_in_brackets(found):
            return read_label(found["label"], found["speech"]), found["speech"]
        return None, line

    def _is_name_before_colon(self, label: str) -> bool:
        if not could_be_label(label, self._settings):
            return False
        name, _ = split_asides(label)
        if name.isupper() and self._capitals_stand_out:
            return True
        is_frequent = self._uses[fold(name)] >= self._settings.label_uses
        if self._labels_are_usual:
            return is_frequent or name.istitle() or " " not in name
        return is_frequent and fold(name) in self._names

    def _is_name_in_brackets(self, found: re.Match[str]) -> bool:
        label = found["label"]
        if label[0].isupper() and fold(label) in self._names:
            return True
        is_set_apart = bool(found["colon"]) or self._brackets_are_usual or self._sounds_are_lower_case
        return is_set_apart and self._looks_like_name(label)

    def _looks_like_name(self, label: str) -> bool:
        return (
            not any(word[0].islower() for word in label.split() if word != "and")
            and could_be_label(label, self._settings)
            and fold(label) not in self._sounds
            and not _SOUND_OR_MANNER.search(label)
        )
