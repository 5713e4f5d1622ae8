"""The text-aligner alone, on the user's files."""

import json
from dataclasses import dataclass
from pathlib import Path

from castlist.app.files import check_readable, read_start, write_whole
from castlist.text_aligner.episode_text import EpisodeText
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput
from castlist_core.records.text import AlignedText
from castlist_core.settings import MAX_TEXT_BYTES


@dataclass(frozen=True)
class AlignJob:
    out: Path
    subtitles: Path | None = None
    script: Path | None = None
    cast: Path | None = None
    video: Path | None = None
    language: str | None = None
    fps: float | None = None
    models: Path | None = None


def align_files(job: AlignJob) -> AlignedText:
    files = EpisodeText(*(_read(path) if path else None for path in (job.subtitles, job.script, job.cast)))
    text = _with_video(files, job.video, job) if job.video else files.from_files(job.fps)
    if text is None:
        raise RefusedInput("--subtitles", "give a subtitle file, or a --video that has a subtitle track")
    fields = {"version": 1, **text.model_dump(mode="json", exclude={"v"})}
    write_whole(job.out, json.dumps(fields, ensure_ascii=False).encode())
    return text


def _with_video(files: EpisodeText, video: Path, job: AlignJob) -> AlignedText:
    # Imported here, since text alone needs no decoder and no model.
    from castlist.shot_detector.listening import listen
    from castlist.text_aligner.timing import on_video_clock
    from castlist_core.media.source import open_source
    from castlist_core.models.catalogue import SILERO
    from castlist_core.models.folder import ModelFolder

    check_readable(video)
    models = ModelFolder.at(job.models)
    if job.models is None:
        models.fetch([SILERO])
    with video.open("rb") as file, open_source(file, str(video)) as container:
        timeline, captions = listen(container, str(video), models, job.language)
    text = files.from_files(job.fps or timeline.frame_rate) or files.from_video(
        captions, job.language, str(video)
    )
    return on_video_clock(text, timeline, str(job.subtitles or video))


def _read(path: Path) -> TextFile:
    return TextFile(str(path), read_start(path, MAX_TEXT_BYTES + 1))  # enough for the reader to refuse it
