"""Put character names on the faces in TV and film, from subtitles and a script."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from castlist.app.python_api import NamedEpisode, name, open_episode
    from castlist_core.errors import CastlistError, Conflict, ModelUnavailable, RefusedInput, RunFailed
    from castlist_core.results.result import Result

__all__ = [
    "CastlistError",
    "Conflict",
    "ModelUnavailable",
    "NamedEpisode",
    "RefusedInput",
    "Result",
    "RunFailed",
    "name",
    "open_episode",
]
_HOMES = ("castlist_core.errors", "castlist_core.results.result", "castlist.app.python_api")


def __getattr__(attribute: str) -> object:
    """Imported at first use, since every service and `castlist --help` import this package."""
    for home in map(importlib.import_module, _HOMES if attribute in __all__ else ()):
        if hasattr(home, attribute):
            return getattr(home, attribute)
    raise AttributeError(f"module {__name__!r} has no attribute {attribute!r}")
