"""Leaving out whoever has an erased character's name, and may be someone else.

The episode is named with them in it, so that their faces and lines fall to nobody else. Nothing of them is
deleted, so under another name they are back.
"""

from collections.abc import Collection

from castlist.episodes.erasure.redaction import Redaction, has_name, without_labels
from castlist_core.records.memory import Share
from castlist_core.results.result import NamedTrack, Result


def withheld_from_result(result: Result, redaction: Redaction) -> Result:
    if not (names := redaction.names_in(result)):
        return result
    tracks = tuple(_without_runners_up(own, names) for own in result.tracks if not has_name(own, names))
    note = (
        f"Withheld, because a character of the same name was erased: {', '.join(sorted(names))} "
        f"({len(result.tracks) - len(tracks)} of the tracks). "
        "If this is someone else, give them another name in the script and name the episode again."
    )
    characters = tuple(own for own in result.characters if own.name not in names)
    return without_labels(result, names).model_copy(
        update={"tracks": tracks, "characters": characters, "notes": (*result.notes, note)}
    )


def withheld_from_share(share: Share, redaction: Redaction) -> Share:
    """The series must not learn a face that may be the one that it was told to forget."""
    roles = tuple(own for own in share.roles if not redaction.covers(own.character, (own.name, *own.aliases)))
    return share.model_copy(update={"roles": roles})


def _without_runners_up(track: NamedTrack, names: Collection[str]) -> NamedTrack:
    others = tuple(other for other in track.runners_up if other.name not in names)
    evidence = track.evidence
    if evidence.exemplar in names:
        evidence = evidence.model_copy(update={"exemplar": None})
    return track.model_copy(update={"runners_up": others, "evidence": evidence})
