"""Comparing names as people spell them."""


def label_key(label: str) -> str:
    """What two spellings of one label have in common."""
    return "".join(filter(str.isalnum, label.casefold())) or label
