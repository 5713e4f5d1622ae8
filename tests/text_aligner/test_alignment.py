import random
from itertools import combinations, pairwise

import pytest

from castlist.text_aligner.dialogue import align_text
from castlist.text_aligner.forward_path import Match, heaviest_path
from castlist.text_aligner.words import words_of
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
    dialogue = [
        ("Ann", "Goodnight."),
        ("Bo", "I’m OK."),
        ("Cy", "Any way."),
        ("Ann", "Café?"),
        ("Bo", "Rowin'?"),
    ]
    turns = speakers_after_opening(["Good night.", "l'm okay.", "Anyway.", "CAFE?", "Rowing?"], dialogue)
    assert [name for name, _ in turns] == ["Ann", "Bo", "Cy", "Ann", "Bo"]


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


def invented_scenes(seed, count):
    dialogue = invented_dialogue(seed, 8 * count)
    return [dialogue[at : at + 8] for at in range(0, len(dialogue), 8)]


def cues_of(dialogue):
    return srt(*(line for _, line in dialogue))


def script_of(scenes):
    lines = (
        line
        for at, scene in enumerate(scenes)
        for line in [f"[Scene: Room {at}]", *(f"{name}: {text}" for name, text in scene)]
    )
    return file("\n".join(lines), "script.txt")


def scene_times(aligned):
    return [(scene.heading, scene.start, scene.end) for scene in aligned.scenes]


@pytest.mark.parametrize("seed", range(10))
def test_shuffled_cut_and_added_scenes_never_give_a_wrong_speaker(seed):
    scenes = invented_scenes(seed, 30)
    chance = random.Random(seed)
    added = [[("", line) for _, line in scene] for scene in invented_scenes(seed + 100, 6)]
    edit = [*chance.sample(scenes, 22), *added]
    chance.shuffle(edit)
    heard = [line for scene in edit for line in scene]
    assert spoken(align_text(cues_of(heard), script_of(scenes))) == heard


@pytest.mark.parametrize("seed", range(10))
def test_a_scene_that_replaces_another_takes_none_of_its_speakers(seed):
    scenes = invented_scenes(seed, 12)
    rewritten = [[("", line) for _, line in scene] for scene in invented_scenes(seed + 100, 12)]
    heard = [line for at in range(12) for line in (rewritten if at % 2 else scenes)[at]]
    assert spoken(align_text(cues_of(heard), script_of(scenes))) == heard


def test_reordered_scenes_come_in_the_order_heard():
    scenes = invented_scenes(1, 3)
    aligned = align_text(cues_of([*scenes[2], *scenes[0], *scenes[1]]), script_of(scenes))
    assert scene_times(aligned) == [("Room 2", 0, 31), ("Room 0", 32, 63), ("Room 1", 64, 95)]


def test_a_scene_that_is_cut_away_from_comes_once_for_each_part():
    first, second = invented_scenes(2, 2)
    aligned = align_text(cues_of([*first[:4], *second, *first[4:]]), script_of([first, second]))
    assert scene_times(aligned) == [("Room 0", 0, 15), ("Room 1", 16, 47), ("Room 0", 48, 63)]


def test_lines_heard_twice_are_named_twice_and_do_not_stretch_their_scenes():
    scenes = invented_scenes(3, 3)
    heard = [*scenes[2][3:5], *scenes[0][5:7], *scenes[0], *scenes[1], *scenes[2]]
    aligned = align_text(cues_of(heard), script_of(scenes))
    assert spoken(aligned) == heard
    assert scene_times(aligned) == [("Room 0", 16, 47), ("Room 1", 48, 79), ("Room 2", 80, 111)]


def test_a_recap_of_another_episode_is_reported_as_unmatched():
    dialogue = invented_dialogue(4, 100)
    aligned = align_text(cues_of([*invented_dialogue(5, 4), *dialogue]), transcript(dialogue))
    assert [(span.start, span.end) for span in aligned.alignment.unmatched] == [(0, 15)]
    assert aligned.notes == ()


def test_the_second_part_and_its_recap_are_found_in_a_two_part_script():
    dialogue = invented_dialogue(6, 400)
    heard = [*dialogue[150:153], *dialogue[20:23], *dialogue[200:]]
    assert spoken(align_text(cues_of(heard), transcript(dialogue))) == heard


def test_a_script_of_half_the_episode_succeeds_with_a_note():
    dialogue = [(name, " ".join(line.split()[:5]) + ".") for name, line in invented_dialogue(7, 100)]
    aligned = align_text(cues_of(dialogue), transcript(dialogue[:50]))
    assert aligned.alignment.matched == 0.5
    assert aligned.notes[0].startswith("Only 50% of the dialogue has a speaker: script.txt may be")


def test_a_stock_phrase_from_elsewhere_in_the_script_names_nobody():
    dialogue = invented_dialogue(8, 100)
    phrase = "I have no idea what you mean."
    heard = [*dialogue[:20], ("", phrase), ("", "Nor has the cat."), *dialogue[20:]]
    assert spoken(align_text(cues_of(heard), transcript([*dialogue, ("Ann", phrase)]))) == heard


def test_a_refusal_tells_another_language_from_another_episode():
    dialogue = invented_dialogue(1, 100)
    translated = [(name, line.lower().replace("w", "z")) for name, line in dialogue]
    with pytest.raises(RefusedInput, match="probably in another language"):
        align_text(cues_of(translated), transcript(dialogue))
    with pytest.raises(RefusedInput, match="probably of another episode"):
        align_text(cues_of(invented_dialogue(2, 100)), transcript(dialogue))


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (["渡船明天一早就要开了。", "那我们今天晚上住在哪里？"], ["渡船明天一早就开了", "我们今晚住在哪里"]),
        (
            ["フェリーは明日の朝に出ます。", "今夜はどこに泊まりますか？"],
            ["ﾌｪﾘｰは明日の朝 出ます", "どこに泊まりますか"],
        ),
        (["เรือจะออกพรุ่งนี้ตอนเช้า", "แล้วคืนนี้เราจะนอนที่ไหนกัน"], ["เรือออกพรุ่งนี้ตอนเช้า", "คืนนี้เราจะนอนที่ไหน"]),
        (["नाव कल सुबह जल्दी निकलेगी।", "तो हम आज रात कहाँ रुकेंगे?"], ["नाव कल सुबह निकलेगी।", "हम आज रात कहाँ रुकेंगे?"]),
        (["سَتُبْحِرُ السَّفِينَةُ غَدًا صَبَاحًا.", "أَيْنَ نَنَامُ اللَّيْلَةَ؟"], ["ستبحر السفينة غدا صباحا.", "أين ننام الليلة؟"]),
    ],
    ids=["Chinese", "Japanese", "Thai", "Hindi", "Arabic"],
)
def test_condensed_lines_are_matched_in_any_script(written, said):
    aligned = align_text(srt(*said), transcript(zip(["Ann", "Bo"], written, strict=True)))
    assert [turn.speakers for turn in aligned.turns] == [("Ann",), ("Bo",)]


def test_a_cue_without_spaces_is_parted_before_its_opening_quote():
    dialogue = [("Ann", "渡船明天一早就要开了。"), ("Bo", "「一早」是几点钟？")]
    assert spoken(align_text(srt("".join(line for _, line in dialogue)), transcript(dialogue))) == dialogue


def in_kana(dialogue):
    """The same lines without spaces, each word as two syllables from an alphabet of fifty."""

    def spell(word):
        rank = int(word.strip("Ww."))
        return chr(ord("あ") + rank % 50) + chr(ord("あ") + (rank // 50 + 7 * rank) % 50)

    return [(name, "".join(map(spell, line.split())) + "。") for name, line in dialogue]


@pytest.mark.parametrize("seed", range(5))
def test_a_small_alphabet_without_spaces_does_not_match_by_chance(seed):
    dialogue, other = in_kana(invented_dialogue(seed, 200)), in_kana(invented_dialogue(seed + 100, 200))
    heard = [*dialogue[100:], *(("", line) for _, line in other[:10]), *dialogue[:80]]
    assert spoken(align_text(cues_of(heard), transcript(dialogue))) == heard
    with pytest.raises(RefusedInput, match="does not match"):
        align_text(cues_of(other), transcript(dialogue))


def test_vowel_signs_spell_a_word_and_accents_do_not():
    assert [word.key for word in words_of("राम रमा Cafe\u0301")] == ["राम", "रमा", "cafe"]


def test_figures_match_the_numbers_that_a_script_spells_out():
    dialogue = [("Ann", "Twenty-five."), ("Bo", "Nineteen?"), ("Cy", "Ninety.")]
    assert [name for name, _ in speakers_after_opening(["25.", "19?", "90."], dialogue)] == [
        "Ann",
        "Bo",
        "Cy",
    ]


def test_a_cast_file_renames_speakers_and_the_merged_labels_are_reported():
    dialogue = [("SKIPPER", OPENING[1]), ("Bo", "Then we had better pack tonight.")]
    cast = file("name,aliases,actor\nAnn Lee,Skipper,Di Moss\nCy,,Ed Ray\n", "cast.csv")
    aligned = align_text(cues_of(dialogue), transcript(dialogue), cast)
    assert [turn.speakers for turn in aligned.turns] == [("Ann Lee",), ("Bo",)]
    assert [(member.name, member.actor) for member in aligned.cast] == [("Ann Lee", "Di Moss"), ("Bo", None)]
    assert aligned.alignment.aliases == {"Skipper": "Ann Lee"}
