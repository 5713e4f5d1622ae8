"""The text-aligner's handler."""

from collections.abc import Iterator

from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.text_file import TextFile
from castlist_core.events import RunStarted, TextAligned
from castlist_core.keys import RunKeys
from castlist_core.records.runs import Input
from castlist_core.records.text import AlignedText, Alignment
from castlist_core.store import Store

_NO_TEXT = AlignedText(turns=(), scenes=(), alignment=Alignment(matched=0.0))


def align_dialogue(event: RunStarted, store: Store) -> Iterator[TextAligned]:
    """Say who speaks when, from the run's subtitles and script."""
    key, inputs = RunKeys.of(event.run).text, event.run.inputs

    def fetch(file: Input) -> TextFile:
        return TextFile(file.name, store.get(file.key))

    if not store.has(key):
        script = fetch(inputs.script) if inputs.script else None
        store.write(key, align_text(fetch(inputs.subtitles), script) if inputs.subtitles else _NO_TEXT)
    yield TextAligned(run=event.run)
