import json

import pytest

from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput


def align_pair(folder):
    paths = (next(folder.glob(pattern)) for pattern in ("subtitles.*", "script.*"))
    return align_text(*(TextFile(path.name, path.read_bytes()) for path in paths))


def test_every_turn_of_a_reel_has_its_true_speaker(real_data):
    reel = real_data / "reels" / "hospital"
    speech = json.loads((reel / "truth.json").read_bytes())["speech"]
    for turn in align_pair(reel).turns:
        *_, speaker = max(speech, key=lambda line: min(line[1], turn.end) - max(line[0], turn.start))
        assert " and ".join(turn.speakers).lower() == speaker.lower()


def test_a_minute_of_subtitles_is_found_in_the_transcript_of_its_episode(real_data):
    turns = align_pair(real_data / "reels" / "starship").turns
    # The first five cues are narration, which the transcript gives to nobody.
    assert [len(turn.speakers) for turn in turns] == [0] * 5 + [1] * 13


def test_most_words_of_every_episode_get_a_speaker(real_data):
    pairs = [
        path.parent for path in real_data.glob("text/*/subtitles.srt") if "films" not in path.parent.name
    ]
    matched = {pair.name: align_pair(pair).alignment.matched for pair in pairs}
    assert min(matched.values()) >= 0.88, matched


@pytest.mark.parametrize("pair", ["early-draft", "other-episode", "other-language"])
def test_texts_that_do_not_belong_together_are_refused(real_data, pair):
    with pytest.raises(RefusedInput, match="does not match"):
        align_pair(real_data / "refuse" / pair)
