"""Language tags as containers and people write them: `en`, `eng`, `en-GB`, `fre`, `fra` or `French`."""

LANGUAGE_NAMES = {
    "english": "en",
    "french": "fr",
    "german": "de",
    "spanish": "es",
    "italian": "it",
    "dutch": "nl",
    "portuguese": "pt",
    "swedish": "sv",
    "danish": "da",
    "norwegian": "no",
    "finnish": "fi",
    "polish": "pl",
    "czech": "cs",
    "russian": "ru",
    "greek": "el",
    "turkish": "tr",
    "arabic": "ar",
    "hebrew": "he",
    "hindi": "hi",
    "chinese": "zh",
    "japanese": "ja",
    "korean": "ko",
}


def same_language(a: str | None, b: str | None) -> bool:
    """Whether two tags name one language, whatever the region or script. An unknown one matches none."""
    code = language_code(a)
    return code is not None and code == language_code(b)


def language_code(tag: str | None) -> str | None:
    """The three letters of ISO 639-2/T, such as `fra`. None if the tag names no language."""
    if not tag:
        return None
    import langcodes  # here, as most runs compare no languages

    try:
        language = langcodes.Language.get(
            LANGUAGE_NAMES.get(tag.strip().lower(), tag.strip())
        ).prefer_macrolanguage()
        code = language.to_alpha3() if language.language else None
    except (ValueError, LookupError):  # not a tag, or not a known language
        return None
    return "nor" if code in ("nob", "nno") else code  # discs say Norwegian for either written form
