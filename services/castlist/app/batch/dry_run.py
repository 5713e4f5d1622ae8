"""Check each episode's files and align its text, without decoding a picture."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from castlist.app.align import episode_text, speech_model
from castlist.app.batch.board import Board, EpisodeState, Status
from castlist.app.batch.misfiling import Phrases, better_fits, phrases_of
from castlist.app.request import InBucket, Request
from castlist.shot_detector.listening import listen
from castlist.text_aligner.episode_text import EpisodeText
from castlist.text_aligner.scripts.reader import read_script
from castlist.text_aligner.settings import TextSettings
from castlist_core.errors import FrameRateNeeded, RefusedInput
from castlist_core.media.source import frame_rate_of, open_source, picture_stream
from castlist_core.records.captions import Captions
from castlist_core.records.text import AlignedText

_NOT_OPENED = "The video is in a bucket, so nothing that depends on it was checked."


def check_batch(board: Board, models: Path | None) -> list[str]:
    """Gives a note on each script that seems to be another episode's. The board has them too."""
    scripts: dict[int, Phrases] = {}
    subtitles: dict[int, Phrases] = {}
    for at, item in board.waiting.items():
        check = Check(item.request, models)
        try:
            state = check.state()
        except RefusedInput as refusal:
            state = EpisodeState.of_error(refusal)
        board.update({at: state})
        with suppress(RefusedInput):
            subtitles[at] = check.said()
        with suppress(RefusedInput):
            scripts[at] = check.written()

    noted = {}
    for own, other in better_fits(scripts, subtitles).items():
        script, fitting = board.items[own].request.script, board.items[other].request
        note = f"{script} fits the subtitles of {fitting.video} better."
        noted[own] = board.states[own].model_copy(update={"notes": (*board.states[own].notes, note)})
    board.update(noted)
    return [state.notes[-1] for state in noted.values()]


class Check:
    """Of one episode. Its methods raise RefusedInput."""

    def __init__(self, request: Request, models: Path | None) -> None:
        self._request = request
        self._models = models
        self._frame_rate = request.fps
        self._captions = Captions(tracks=())
        self._text = EpisodeText(None, None, None)
        self._aligned: AlignedText | None = None

    def state(self) -> EpisodeState:
        request = self._request
        self._text = episode_text(request)
        if isinstance(request.video, InBucket):
            with suppress(FrameRateNeeded):
                self._aligned = self._text.from_files(request.fps)
        else:
            self._open(request.video)
            self._aligned = self._align(self._text)
        notes = (_NOT_OPENED,) if isinstance(request.video, InBucket) else ()
        if not self._aligned or not self._aligned.turns:
            return EpisodeState(status=Status.READY, notes=notes)
        return EpisodeState(
            status=Status.READY,
            matched=round(self._aligned.alignment.matched, 2),
            characters=len(self._aligned.cast),
            notes=(*notes, *self._aligned.notes),
        )

    def said(self) -> Phrases:
        aligned = self._aligned or self._align(replace(self._text, script=None, cast=None))
        return phrases_of(turn.text for turn in aligned.turns)

    def written(self) -> Phrases:
        speeches = read_script(self._text.script, TextSettings().layout).speeches if self._text.script else ()
        return phrases_of(speech.text for speech in speeches)

    def _open(self, video: Path) -> None:
        """Only its header is read, unless the subtitles are in it."""
        with video.open("rb") as file, open_source(file, str(video)) as container:
            frame_rate = frame_rate_of(picture_stream(container, str(video)))
            self._frame_rate = self._frame_rate or frame_rate
            if not self._request.subtitles and container.streams.subtitles:
                models = speech_model(self._models)
                _, self._captions = listen(container, str(video), models, self._request.language)

    def _align(self, text: EpisodeText) -> AlignedText:
        return text.from_files(self._frame_rate) or text.from_video(
            self._captions, self._request.language, str(self._request.video)
        )
