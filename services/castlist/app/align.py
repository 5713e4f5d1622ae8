"""The text-aligner alone, on the user's files."""

import json
from pathlib import Path

from castlist.app.files import check_readable, read_text, write_whole
from castlist.app.request import EpisodeOptions
from castlist.text_aligner.episode_text import EpisodeText
from castlist_core.errors import RefusedInput
from castlist_core.models.catalogue import SILERO
from castlist_core.models.folder import ModelFolder
from castlist_core.records.text import AlignedText


def align_files(options: EpisodeOptions, video: Path | None, models: Path | None, out: Path) -> AlignedText:
    files = episode_text(options)
    text = _with_video(files, video, options, models) if video else files.from_files(options.fps)
    if text is None:
        raise RefusedInput("--subtitles", "give a subtitle file, or a --video that has a subtitle track")
    fields = {"version": 1, **text.model_dump(mode="json", exclude={"v"})}
    write_whole(out, json.dumps(fields, ensure_ascii=False).encode())
    return text


def episode_text(options: EpisodeOptions) -> EpisodeText:
    paths = options.subtitles, options.script, options.cast
    return EpisodeText(*(read_text(path) if path else None for path in paths))


def speech_model(folder: Path | None) -> ModelFolder:
    """A folder that the user names is only read, and the cache is filled."""
    models = ModelFolder.at(folder)
    if folder is None:
        models.fetch([SILERO])
    return models


def _with_video(files: EpisodeText, video: Path, options: EpisodeOptions, models: Path | None) -> AlignedText:
    # Imported here, since text alone needs no decoder and no model.
    from castlist.shot_detector.listening import listen
    from castlist.text_aligner.timing import on_video_clock
    from castlist_core.media.source import open_source

    check_readable(video)
    with video.open("rb") as file, open_source(file, str(video)) as container:
        timeline, captions = listen(container, str(video), speech_model(models), options.language)
    text = files.from_files(options.fps or timeline.frame_rate) or files.from_video(
        captions, options.language, str(video)
    )
    return on_video_clock(text, timeline, str(options.subtitles or video))
