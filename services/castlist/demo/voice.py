"""Formant synthesis: a babble with the rhythm and vowels of a line, and the jaw movement to match."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from castlist.demo.story import SpokenLine

SAMPLE_RATE = 16_000

Signal = NDArray[np.float64]
"""(samples,), at `SAMPLE_RATE`."""


@dataclass(frozen=True)
class _Posture:
    """A position of the mouth, and the sound that it makes."""

    formants_hz: tuple[float, float, float]
    jaw: float
    """From 0, shut, to 1, wide open."""
    voicing: float = 1.0
    hiss: float = 0.0


_VOWELS = {
    "a": _Posture((800, 1350, 2700), jaw=1.0),
    "e": _Posture((580, 1950, 2750), jaw=0.8),
    "i": _Posture((400, 2300, 2950), jaw=0.6),
    "o": _Posture((560, 950, 2650), jaw=0.9),
    "u": _Posture((420, 1050, 2550), jaw=0.6),
    "y": _Posture((380, 2250, 2900), jaw=0.6),
}
_HUM = _Posture((270, 1100, 2400), jaw=0.0, voicing=0.3)
_GLIDE = _Posture((340, 1250, 2100), jaw=0.1, voicing=0.45)
_STOP = _Posture((260, 1750, 2650), jaw=0.0, voicing=0.1)
_HISS = _Posture((320, 1700, 2700), jaw=0.1, voicing=0.05, hiss=1.0)
_CONSONANTS = {
    **dict.fromkeys("bmnv", _HUM),
    **dict.fromkeys("hlrw", _GLIDE),
    **dict.fromkeys("dgjkpq", _STOP),
    **dict.fromkeys("cfstxz", _HISS),
}
_SILENCE = _Posture(_HUM.formants_hz, jaw=0.0, voicing=0.0)

_SYLLABLE = re.compile(r"([b-df-hj-np-tv-xz]?)([aeiouy]+)")
_BANDWIDTHS_HZ = (90, 110, 170, 250)
_FOURTH_FORMANT_HZ = 3800
_HIGHEST_HARMONIC_HZ = 5000
# Levels are fractions of full scale.
_VOWEL_LEVEL = 0.12
_HISS_LEVEL = 0.008
_ROOM_LEVEL = 0.0003


def sound_track(lines: Sequence[SpokenLine], duration: float) -> Signal:
    """Every line at its time, over the faint noise of a room."""
    rng = np.random.default_rng(0)
    track = rng.normal(scale=_ROOM_LEVEL, size=round(duration * SAMPLE_RATE))
    for line in lines:
        speech = _speak(line, rng)
        first = round(line.start * SAMPLE_RATE)
        track[first : first + len(speech)] += speech
    return track


def jaw_opening(line: SpokenLine, time: float) -> float:
    """How far the line holds its speaker's mouth open, from 0 to 1. It is 0 outside the line."""
    times, postures = _articulate(line)
    return float(np.interp(time, times, [posture.jaw for posture in postures]))


def _articulate(line: SpokenLine) -> tuple[NDArray[np.float64], list[_Posture]]:
    """The postures that the mouth glides between, and the time at which it reaches each."""
    steps = [(0.0, _SILENCE)]
    for consonant, vowels in _SYLLABLE.findall(line.text.lower()):
        onset = _CONSONANTS.get(consonant, _GLIDE)
        # In beats: close, hold the consonant, open, hold the vowel.
        steps += [(1.0, onset), (1.0, onset), (1.0, _VOWELS[vowels[0]])]
        steps.append((1.5 * len(vowels) + _VOWELS[vowels[0]].jaw, _VOWELS[vowels[-1]]))
    steps.append((1.5, _SILENCE))
    beats = np.cumsum([length for length, _ in steps])
    return line.start + (line.end - line.start) * beats / beats[-1], [posture for _, posture in steps]


def _speak(line: SpokenLine, rng: np.random.Generator) -> Signal:
    times, postures = _articulate(line)
    clock = np.arange(line.start, line.end, 1 / SAMPLE_RATE)

    def glide(values: Sequence[float]) -> Signal:
        return np.asarray(np.interp(clock, times, values))

    formants = [glide([posture.formants_hz[n] for posture in postures]) for n in range(3)]
    vowels = _voiced(_intonation(line, clock, rng), formants)
    # Differencing tilts white noise towards the treble, where an "s" lies.
    hiss = np.diff(rng.normal(size=len(clock) + 1))
    vowels *= _VOWEL_LEVEL / vowels.std() * glide([posture.voicing for posture in postures])
    hiss *= _HISS_LEVEL * glide([posture.hiss for posture in postures])
    return vowels + hiss


def _intonation(line: SpokenLine, clock: Signal, rng: np.random.Generator) -> Signal:
    """Pitch in hertz. It wanders, and sinks through the line, as a statement's does."""
    accents = np.arange(line.start, line.end, 0.16)
    wander = np.interp(clock, accents, rng.uniform(-0.14, 0.14, len(accents)))
    return line.speaker.pitch_hz * (np.linspace(1.12, 0.85, len(clock)) + wander)


def _voiced(pitch: Signal, formants: Sequence[Signal]) -> Signal:
    """The harmonics of the pitch, each as a cascade of resonators at the formants would pass it."""
    phase = 2 * np.pi * np.cumsum(pitch) / SAMPLE_RATE
    centres = [*formants, np.full_like(pitch, _FOURTH_FORMANT_HZ)]
    sound = np.zeros_like(pitch)
    for harmonic in range(1, int(_HIGHEST_HARMONIC_HZ / pitch.mean())):
        frequency = harmonic * pitch
        wave = np.exp(1j * harmonic * phase) / harmonic
        for centre, bandwidth in zip(centres, _BANDWIDTHS_HZ, strict=True):
            wave *= centre**2 / (centre**2 - frequency**2 + 1j * frequency * bandwidth)
        sound += wave.real
    return sound
