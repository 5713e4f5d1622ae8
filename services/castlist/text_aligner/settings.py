"""The text-aligner's thresholds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LayoutSettings:
    """What tells a speaker's label from other text."""

    label_words: int = 5
    """The most words in a label, notes aside: enough for `Ann, Bo, Cy and Di`, too few for most clauses."""
    label_uses: int = 3
    """Uses after which a label is believed however it is typed. A clause before a colon seldom recurs."""
    labelled_share: float = 0.2
    """Share of cues opening with `Word:` above which those are names. In plain dialogue it is under 0.01."""
    credited_share: float = 0.1
    """Share of a script's text under labels below which they are strays, and its layout is unknown."""
    wrap_columns: int = 120
    """Characters. Text with longer lines is not hard-wrapped, so its line breaks mean something."""
    indent_columns: int = 3
    """Characters by which two indents must differ to be distinct. Typed margins wander by one or two."""


@dataclass(frozen=True)
class CastSettings:
    """When two labels are one character."""

    misspelling_letters: int = 5
    """The shortest name whose misspellings are mended. Shorter ones are a letter away from other names."""
    misspelling_share: float = 0.1
    """The most that a misspelling is used, as a share of the uses of the right name."""
    code_letters: int = 4
    """The length of a label in transcripts that cut every name down to a code."""
    coded_share: float = 0.9
    """Share of speeches under such labels above which they are codes, and not a cast of short names."""


@dataclass(frozen=True)
class AlignmentSettings:
    """How words are matched, and how much evidence names a speaker."""

    anchor_words: int = 3
    """Words in a row that both texts must share to anchor the path. Condensed subtitles keep few longer."""
    anchor_repeats: int = 20
    """The most places in the script where an anchor may occur. It bounds the work on a chant or a chorus."""
    reach_words: int = 40
    """How far from an anchor other words are matched: about one speech that the subtitles leave out."""
    stretch_anchors: int = 5
    """The fewest anchors, each within reach of the last, that are believed. Stock phrases give up to four."""
    anchored_share: float = 0.1
    """Share of the shorter text's words in anchors below which a script is refused. See docs/text.md."""
    change_at_break: float = 1.5
    """Evidence needed to change speaker between a cue's sentences: more than one stray word gives."""
    change_in_sentence: float = 8.0
    """Evidence needed to change speaker inside a sentence: more than three words in a row give."""
    evidence_per_word: float = 0.75
    """Mean evidence that names a turn. A stray match gives 1, and a word inside a shared run gives 3."""
    enclosed_words: int = 12
    """The longest reworded passage that takes the name of the speech around it: about one cue."""
    sentence_pause: float = 1.0
    """Seconds. The longest gap between two cues of one sentence; subtitlers leave a few frames."""


@dataclass(frozen=True)
class TextSettings:
    layout: LayoutSettings = LayoutSettings()
    cast: CastSettings = CastSettings()
    alignment: AlignmentSettings = AlignmentSettings()
