import random
from itertools import combinations, pairwise

import pytest

from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.forward_path import Match, heaviest_path
from castlist_core.errors import RefusedInput
from tests.text_aligner.samples import file, invented_dialogue, spoken, srt, transcript

OPENING = ("Di", "The ferry leaves at dawn whether we are on it or not.")


def speakers_after_opening(cues, dialogue):
    """Align after a line that both texts share, so that the pair is not refused."""
    return spoken(align_text(srt(OPENING[1], *cues), transcript([OPENING, *dialogue])))[1:]


def moves_forward(path):
    return all(a.said < b.said and a.written < b.written for a, b in pairwise(path))


@pytest.mark.parametrize("seed", range(30))
def test_the_path_is_as_heavy_as_the_best_found_by_brute_force(seed):
    chance = random.Random(seed)
    matches = sorted(
        {Match(chance.randrange(6), chance.randrange(6), chance.randint(1, 3)) for _ in range(10)}
    )
    paths = (path for length in range(7) for path in combinations(matches, length) if moves_forward(path))
    path = heaviest_path(matches)
    assert moves_forward(path)
    assert sum(match.evidence for match in path) == max(sum(match.evidence for match in p) for p in paths)


@pytest.mark.parametrize("seed", range(5))
def test_condensed_subtitles_keep_their_speakers(seed):
    dialogue = invented_dialogue(seed, 200)
    chance = random.Random(seed)
    kept = [(name, line.split()) for name, line in dialogue if chance.random() > 0.15]
    for _, words in kept:
        del words[chance.randrange(1, len(words) - 1)]
    condensed = [(name, " ".join(words)) for name, words in kept]
    assert spoken(align_text(srt(*(line for _, line in condensed)), transcript(dialogue))) == condensed


@pytest.mark.parametrize("seed", range(5))
def test_an_excerpt_is_found_in_a_whole_script_and_lines_from_elsewhere_stay_unnamed(seed):
    dialogue = invented_dialogue(seed, 600)
    foreign = [("", line) for _, line in invented_dialogue(seed + 100, 3)]
    excerpt = [*foreign, *dialogue[400:410]]
    assert spoken(align_text(srt(*(line for _, line in excerpt)), transcript(dialogue))) == excerpt


def test_a_script_of_one_scene_names_that_scene():
    dialogue = invented_dialogue(1, 300)
    aligned = align_text(srt(*(line for _, line in dialogue)), transcript(dialogue[100:115]))
    assert [turn for turn in spoken(aligned) if turn[0]] == dialogue[100:115]


def test_a_script_of_another_episode_is_refused():
    subtitles = srt(*(line for _, line in invented_dialogue(1, 300)))
    with pytest.raises(RefusedInput, match=r"^script\.txt: it does not match episode\.srt"):
        align_text(subtitles, transcript(invented_dialogue(2, 300)))


def test_a_cue_is_parted_where_the_script_changes_speaker():
    dialogue = [("Ann", "Is it far?"), ("Bo", '"Far" is a big word.')]
    turns = align_text(srt('Is it far? "Far" is a big word.'), transcript(dialogue)).turns
    assert [(turn.start, turn.end, turn.speakers, turn.text) for turn in turns] == [
        (0, 1, ("Ann",), "Is it far?"),
        (1, 3, ("Bo",), '"Far" is a big word.'),
    ]


def test_a_cue_without_punctuation_is_parted_too():
    dialogue = [("Ann", "Where did you leave the oars?"), ("Bo", "Under the old green boat.")]
    assert speakers_after_opening(["where did you leave the oars under the old green boat"], dialogue) == [
        ("Ann", "where did you leave the oars"),
        ("Bo", "under the old green boat"),
    ]


def test_a_lone_word_goes_to_the_speech_that_is_just_that_word():
    dialogue = [("Ann", "There is no time."), ("Bo", "No."), ("Cy", "I see no boat.")]
    assert speakers_after_opening(["No."], dialogue) == [("Bo", "No.")]


def test_spelling_and_misread_letters_do_not_matter():
    dialogue = [("Ann", "Goodnight."), ("Bo", "I’m OK."), ("Cy", "Any way."), ("Ann", "Café?")]
    turns = speakers_after_opening(["Good night.", "l'm okay.", "Anyway.", "CAFE?"], dialogue)
    assert [name for name, _ in turns] == ["Ann", "Bo", "Cy", "Ann"]


@pytest.mark.parametrize(("cue", "speaker"), [("Really.", "Ann"), ("- Really.", "")])
def test_a_cue_inside_one_speech_is_its_speakers_unless_a_dash_marks_another_voice(cue, speaker):
    dialogue = [("Ann", "I can row us there. Honestly. It will take an hour.")]
    turns = speakers_after_opening(["I can row us there.", cue, "It will take an hour."], dialogue)
    assert turns[1] == (speaker, "Really.")


def test_the_reworded_end_of_a_sentence_keeps_its_speaker():
    dialogue = [("Ann", "The depth of the water comes to twelve feet."), ("Bo", "That will do.")]
    turns = speakers_after_opening(["The depth of the water", "is 12ft.", "That will do."], dialogue)
    assert [name for name, _ in turns] == ["Ann", "Ann", "Bo"]


def test_narration_that_the_script_gives_to_nobody_stays_unnamed():
    script = file("Ann: We sail tonight, all of us.\n\nDiary, day nine. The wind has dropped.\n\nBo: Row.")
    aligned = align_text(srt("We sail tonight, all of us.", "Diary, day nine. The wind has dropped."), script)
    assert [turn.speakers for turn in aligned.turns] == [("Ann",), ()]
    assert aligned.alignment.matched == pytest.approx(6 / 13)


def test_the_subtitles_label_wins_only_if_it_is_one_of_the_cast():
    dialogue = [("Ann", "Who left the lamp on?"), ("Bo", "It was not me.")]
    turns = speakers_after_opening(["BO: Who left the lamp on?", "MAN: It was not me."], dialogue)
    assert [name for name, _ in turns] == ["Bo", "Bo"]


@pytest.mark.parametrize("heading", ["[Scene: {}]", "Scene: {}", "[{}]", "(Scene: {}.)"])
def test_scenes_have_the_times_of_their_lines_and_those_who_are_present(heading):
    script = f"""\
        {heading.format("Di's kitchen")}
        Ann: Is anybody going to answer that?
        (Cy shrugs.)
        Bo [OC]: I am in the bath.
        {heading.format("Attic")}
        Cy: This scene was cut for time.
        {heading.format("Garden")}
        Di: I have been ringing for ages.
        """
    subtitles = srt("Is anybody going to answer that?", "I am in the bath.", "I have been ringing for ages.")
    scenes = align_text(subtitles, file(script)).scenes
    assert [(scene.start, scene.end, scene.heading, scene.characters) for scene in scenes] == [
        (0, 7, "Di's kitchen", ("Ann", "Cy")),
        (8, 11, "Garden", ("Di",)),
    ]
