"""Small files, written inline."""

import random
from textwrap import dedent

from castlist.text_aligner.text_file import TextFile


def file(text, name="sample", encoding="utf-8"):
    return TextFile(name, dedent(text).encode(encoding))


def srt_text(*cues):
    """Cues of three seconds each, one every four seconds."""

    def clock(seconds):
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"

    return "".join(
        f"{at + 1}\n{clock(4 * at)} --> {clock(4 * at + 3)}\n{cue}\n\n" for at, cue in enumerate(cues)
    )


def srt(*cues):
    return file(srt_text(*cues), "episode.srt")


def spoken(aligned):
    return [(" & ".join(turn.speakers), turn.text) for turn in aligned.turns]


def invented_dialogue(seed, speeches):
    """Speakers and sentences, in words that recur about as unevenly as a language's do."""
    chance = random.Random(seed)
    vocabulary = [f"w{rank}" for rank in range(1, 800)]
    weights = [1 / rank for rank in range(1, 800)]
    return [
        (
            chance.choice(["Ann", "Bo", "Cy", "Di"]),
            " ".join(chance.choices(vocabulary, weights, k=chance.randint(5, 14))).capitalize() + ".",
        )
        for _ in range(speeches)
    ]


def transcript(dialogue):
    return file("\n".join(f"{name}: {line}" for name, line in dialogue), "script.txt")
