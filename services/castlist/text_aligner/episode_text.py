"""An episode's text files, aligned with or without the video."""

from dataclasses import dataclass

from castlist.text_aligner.dialogue import align_cues, align_text
from castlist.text_aligner.embedded.tracks import embedded_cues
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import no_subtitles_for
from castlist_core.records.captions import Captions
from castlist_core.records.text import AlignedText, Alignment

_NO_TEXT = AlignedText(turns=(), scenes=(), alignment=Alignment(matched=0.0))


@dataclass(frozen=True)
class EpisodeText:
    subtitles: TextFile | None
    script: TextFile | None
    cast: TextFile | None

    def from_files(self, frame_rate: float | None) -> AlignedText | None:
        """On the subtitles' own clock. None if there is no subtitle file."""
        return align_text(self.subtitles, self.script, self.cast, frame_rate) if self.subtitles else None

    def from_video(self, captions: Captions, language: str | None, video_name: str) -> AlignedText:
        """With one of the video's own subtitle tracks."""
        if (cues := embedded_cues(captions, language, video_name)) is not None:
            return align_cues(cues, video_name, self.script, self.cast)
        if self.script:
            raise no_subtitles_for(self.script.name, video_name)
        return _NO_TEXT
