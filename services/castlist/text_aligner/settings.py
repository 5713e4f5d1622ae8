"""The text-aligner's thresholds."""

from dataclasses import dataclass, replace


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
    leads: int = 200
    """How many of the commonest names a slip or a code may stand for. It bounds the work on a huge cast."""


@dataclass(frozen=True)
class AlignmentSettings:
    """How words are matched, and how much evidence names a speaker."""

    anchor_words: int = 3
    """Words in a row that both texts must share to anchor the path. Condensed subtitles keep few longer."""
    anchor_repeats: int = 20
    """The most places in the script where an anchor may occur. It bounds the work on a chant or a chorus."""
    reach_words: int = 40
    """How far from an anchor other words are matched: about one speech that the subtitles leave out."""
    jump_anchors: float = 4.5
    """Anchors that a jump to another place in the script costs. Stock phrases give up to four."""
    moved_anchors: int = 7
    """The fewest anchors of a passage heard out of order. Nine words in a row are seldom shared by chance."""
    letters_per_word: float = 2.0
    """Letters that count as one word in a script without spaces: about right for Chinese and Japanese."""
    anchored_share: float = 0.1
    """Share of the shorter text's words in anchors below which a script is refused.

    See docs/reference/alignment.md.
    """
    vocabulary_share: float = 0.5
    """Share of the shorter text's words found anywhere in the other below which the languages differ."""
    vocabulary_words: int = 300
    """The fewest words in the longer text by which a language is judged. Fewer lack its common words."""
    change_at_break: float = 1.5
    """Evidence needed to change speaker between a cue's sentences: more than one stray word gives."""
    change_in_sentence: float = 8.0
    """Evidence needed to change speaker inside a sentence: more than three words in a row give."""
    evidence_per_word: float = 0.75
    """Mean evidence that names a turn. A stray match gives 1, and a word inside a shared run gives 3."""
    firm_evidence_per_word: float = 1.25
    """Mean evidence that names a turn beside dialogue that the script lacks: half the words are in runs."""
    firm_evidence: int = 9
    """Evidence in all that lets such a turn stand with no named neighbour: three or four words in a row."""
    unscripted_words: int = 12
    """Unnamed words between two firm turns from which the script is taken to lack that dialogue."""
    enclosed_words: int = 12
    """The longest reworded passage that takes the name of the speech around it: about one cue."""
    sentence_pause: float = 1.0
    """Seconds. The longest gap between two cues of one sentence; subtitlers leave a few frames."""

    def in_letters(self, letter_share: float) -> "AlignmentSettings":
        """The same lengths for a text in which this share of the "words" are single letters."""
        scale = 1 + letter_share * (self.letters_per_word - 1)
        return replace(
            self,
            anchor_words=round(self.anchor_words * scale),
            reach_words=round(self.reach_words * scale),
            jump_anchors=self.jump_anchors * scale,
            moved_anchors=round(self.moved_anchors * scale),
            unscripted_words=round(self.unscripted_words * scale),
            enclosed_words=round(self.enclosed_words * scale),
        )


@dataclass(frozen=True)
class CoverageSettings:
    """What the report says of dialogue that has no speaker."""

    unmatched_turns: int = 3
    """The fewest unnamed turns in a row that are reported. One or two are usually an ad lib."""
    low_share: float = 0.8
    """Share of words named below which a note warns. Transcripts of a whole episode give 0.9 or more."""


@dataclass(frozen=True)
class TextSettings:
    layout: LayoutSettings = LayoutSettings()
    cast: CastSettings = CastSettings()
    alignment: AlignmentSettings = AlignmentSettings()
    coverage: CoverageSettings = CoverageSettings()
