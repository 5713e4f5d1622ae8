"""Names as pixels, in whatever script they are written."""

import functools
from pathlib import Path

import cv2
import numpy as np
from anyascii import anyascii
from platformdirs import user_fonts_path

from castlist_core.records.arrays import Image

_BUILT_IN = "sans"  # OpenCV's Rubik: Latin, Cyrillic, Hebrew and Arabic
_SYSTEM_FONTS = ("/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "C:/Windows/Fonts")
_WEIGHT = 500
_MAX_LETTERS = 40  # more would cover the picture
_NO_LETTER = "\U0010ffff"  # a noncharacter, which shows what a font draws for a letter that it lacks
_TRIAL_PIXELS = 16


def lettered(name: str, height: int) -> Image:
    """(height, width) coverage by ink, from 0 to 255, with a margin. Both sides are even, if `height` is.

    If no one font has all of the name's letters, it is spelt in Latin ones.
    """
    text = " ".join(name.split())
    text = text if len(text) <= _MAX_LETTERS else f"{text[: _MAX_LETTERS - 3]}..."
    if font := _font_for(text):
        return _drawn(text, cv2.FontFace(font), height)
    return _drawn(anyascii(text) or "?", cv2.FontFace(_BUILT_IN), height)


def installed_fonts() -> list[Path]:
    """Plain sans-serif faces first."""
    files = (file for folder in (user_fonts_path(), *map(Path, _SYSTEM_FONTS)) for file in folder.rglob("*"))
    fonts = (file for file in files if file.suffix.lower() in (".ttf", ".otf", ".ttc"))
    return sorted(fonts, key=lambda font: ("sans" not in font.stem.lower(), len(font.stem), font))


@functools.lru_cache(maxsize=1024)
def _font_for(text: str) -> str | None:
    letters = {letter for letter in text if letter.isalnum()}
    if _has_all(_BUILT_IN, letters):
        return _BUILT_IN
    return next((font for font in map(str, installed_fonts()) if _has_all(font, letters)), None)


def _has_all(font: str, letters: set[str]) -> bool:
    """By trial, since OpenCV does not say which letters a font has."""
    face = cv2.FontFace(font)
    lacking = _drawn(_NO_LETTER, face, _TRIAL_PIXELS)
    return not any(np.array_equal(_drawn(letter, face, _TRIAL_PIXELS), lacking) for letter in letters)


def _drawn(text: str, face: cv2.FontFace, height: int) -> Image:
    size, margin = round(height * 0.7), height // 4
    _, _, width, _ = cv2.getTextSize((0, 0), text, (0, 0), face, size, _WEIGHT)
    ink = np.zeros((height, (width + 2 * margin + 1) // 2 * 2), np.uint8)
    cv2.putText(ink, text, (margin, round(height * 0.75)), (255,), face, size, _WEIGHT)
    return ink
