"""The text-aligner's handler."""

from collections.abc import Iterator
from contextlib import suppress

from castlist.text_aligner.episode_text import EpisodeText
from castlist.text_aligner.text_file import TextFile
from castlist.text_aligner.timing import on_video_clock
from castlist_core.errors import FrameRateNeeded
from castlist_core.events import RunStarted, TextAligned, VideoScanned
from castlist_core.keys import PictureKeys, RunKeys
from castlist_core.records.captions import Captions
from castlist_core.records.footage import Timeline
from castlist_core.records.runs import Inputs
from castlist_core.records.text import AlignedText
from castlist_core.store import Store


def align_dialogue(event: RunStarted | VideoScanned, store: Store) -> Iterator[TextAligned]:
    """Match the words at once, so that a wrong script is refused early. Fit the clock after the scan."""
    keys, picture, inputs = RunKeys.of_base(event.run), PictureKeys(event.run), event.run.inputs
    if isinstance(event, RunStarted):
        with suppress(FrameRateNeeded):
            if not store.has(keys.words) and (words := _text(inputs, store).from_files(inputs.fps)):
                store.write(keys.words, words)
        return
    if not store.has(keys.text):
        video = store.read(picture.scan, Timeline)
        if not (words := store.find(keys.words, AlignedText)):
            text = _text(inputs, store)
            words = text.from_files(inputs.fps or video.frame_rate) or text.from_video(
                store.read(picture.captions, Captions), inputs.language, inputs.video.name
            )
        store.write(keys.text, on_video_clock(words, video, (inputs.subtitles or inputs.video).name))
    yield TextAligned(run=event.run)


def _text(inputs: Inputs, store: Store) -> EpisodeText:
    files = (inputs.subtitles, inputs.script, inputs.cast)
    return EpisodeText(*(TextFile(file.name, store.get(file.key)) if file else None for file in files))
