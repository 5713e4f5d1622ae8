import json

import pytest

from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.text_file import TextFile
from castlist_core.errors import RefusedInput


def align_pair(folder):
    paths = (next(folder.glob(pattern)) for pattern in ("subtitles.*", "script.*"))
    return align_text(*(TextFile(path.name, path.read_bytes()) for path in paths), frame_rate=25)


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


@pytest.mark.parametrize(
    "pair",
    ["big-bang-theory-s04e18", "buffy-s05e05", "frasier-s02e03", "friends-s04e05", "star-trek-tng-s05e02"],
)
def test_most_words_of_an_episode_get_a_speaker(real_data, pair):
    assert align_pair(real_data / "text" / pair).alignment.matched >= 0.94


def test_a_film_that_departs_from_its_screenplay_aligns_in_part_and_says_so(real_data):
    aligned = align_pair(real_data / "text" / "films-la-la-land")
    assert 0.35 < aligned.alignment.matched < 0.6
    assert aligned.alignment.unmatched
    assert "of the dialogue has a speaker" in aligned.notes[0]


def test_monologues_that_a_script_lacks_stay_unnamed(real_data):
    aligned = align_pair(real_data / "text" / "seinfeld-s04e11")
    stretches = [(round(span.start), round(span.end)) for span in aligned.alignment.unmatched]
    assert (stretches[0], stretches[-1]) == ((1, 38), (1355, 1401))


@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        ("early-draft", "an early draft"),
        ("other-episode", "another episode"),
        ("other-language", "another language"),
    ],
)
def test_texts_that_do_not_belong_together_are_refused_with_the_cause(real_data, pair, cause):
    with pytest.raises(RefusedInput, match=f"does not match .*{cause}"):
        align_pair(real_data / "refuse" / pair)
