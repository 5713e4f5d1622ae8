"""Put the script's scenes on the subtitles' clock, with the characters in each (Marter et al.)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from castlist.text_aligner.attribution import Attribution
from castlist.text_aligner.cast import Cast
from castlist.text_aligner.scripts.script import Script
from castlist.text_aligner.subtitles.utterances import Utterance
from castlist_core.records.text import Scene


def time_scenes(script: Script, attributions: Sequence[Attribution], cast: Cast) -> Iterator[Scene]:
    """Each scene from its first matched line to its last. A scene with no such line has no time."""
    heard: dict[int, list[Utterance]] = defaultdict(list)
    for share in attributions:
        if share.speech is not None:
            heard[script.speeches[share.speech].scene].append(share.utterance)
    seen_speaking: dict[int, set[str]] = defaultdict(set)
    for speech in script.speeches:
        if not speech.label.off_screen:
            seen_speaking[speech.scene].update(cast.speakers(speech.label))

    for at, utterances in heard.items():
        scene = script.scenes[at]
        present = seen_speaking[at] | cast.mentioned_in(f"{scene.heading}\n{scene.directions}")
        yield Scene(
            start=round(utterances[0].start, 3),
            end=round(max(utterance.end for utterance in utterances), 3),
            heading=scene.heading,
            characters=tuple(sorted(present)),
        )
