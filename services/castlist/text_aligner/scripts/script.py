"""What every layout of script is read into."""

from dataclasses import dataclass, field

from castlist.text_aligner.labels import Label, read_label
from castlist.text_aligner.words import has_words, split_asides


@dataclass(frozen=True)
class Speech:
    scene: int
    """An index into `Script.scenes`."""
    label: Label
    text: str
    """Without stage directions."""


@dataclass(frozen=True)
class ScriptScene:
    """A scene, as far as the script tells of it outside the dialogue."""

    heading: str
    directions: str


@dataclass(frozen=True)
class Script:
    scenes: tuple[ScriptScene, ...]
    speeches: tuple[Speech, ...]


@dataclass
class _SceneDraft:
    heading: str
    directions: list[str] = field(default_factory=list)
    speeches: list[tuple[str, list[str]]] = field(default_factory=list)


class ScriptBuilder:
    """Collects a script from a reader that walks it line by line."""

    def __init__(self) -> None:
        self._scenes = [_SceneDraft(heading="")]

    def open_scene(self, heading: str) -> None:
        self._scenes.append(_SceneDraft(" ".join(heading.split())))

    def open_speech(self, label: str, text: str = "") -> None:
        self._scenes[-1].speeches.append((label, [text]))

    def continue_speech(self, text: str) -> None:
        _, lines = self._scenes[-1].speeches[-1]
        lines.append(text)

    def add_direction(self, text: str) -> None:
        self._scenes[-1].directions.append(text)

    def add_speech_or_direction(self, text: str) -> None:
        """Keep a line as both, where the layout cannot tell. A direction will match no subtitle."""
        self.continue_speech(text)
        self.add_direction(text)

    def build(self) -> Script:
        scenes, speeches = [], []
        for at, scene in enumerate(self._scenes):
            directions = list(scene.directions)
            for label, lines in scene.speeches:
                written = " ".join(lines)
                spoken, asides = split_asides(written)
                directions += asides
                if has_words(spoken):
                    speeches.append(Speech(at, read_label(label, written), spoken))
            scenes.append(ScriptScene(scene.heading, "\n".join(directions)))
        return Script(tuple(scenes), tuple(speeches))
