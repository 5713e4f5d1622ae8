"""A landmark finder that `castlist train-landmarks` has learned, as the user's file holds it."""

from castlist_core.errors import RefusedInput, UnreadableRecord
from castlist_core.methods import RECIPES, SiftSettings
from castlist_core.records.base import Stored, unpack
from castlist_core.records.cascade import Cascade
from castlist_core.records.pictorial import PictorialStructure
from castlist_core.settings import Method


class FinderFile(Stored):
    finder: PictorialStructure | Cascade


def read_finder(name: str, content: bytes, method: Method) -> PictorialStructure | Cascade:
    """Raises RefusedInput unless it is a finder that the method can use."""
    recipe = RECIPES[method]
    if not recipe.takes_a_landmark_finder:
        raise RefusedInput(
            name, f"only the papers' methods take a landmark finder, and this run's is {method}"
        )
    try:
        finder = unpack(content, FinderFile).finder
    except UnreadableRecord as error:
        raise RefusedInput(name, "it is not a file of `castlist train-landmarks`, or is damaged") from error
    if isinstance(recipe.descriptor, SiftSettings) and not isinstance(finder, Cascade):
        raise RefusedInput(
            name, f"a pictorial structure finds nine landmarks, and {method} needs a cascade's 68"
        )
    return finder
