"""Where a track passes to another person: photographs dissolve into each other, and people cross."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from castlist.landmark_descriptor.views import Described, View
from castlist_core.records.arrays import Floats

_GOOD_VIEW = 0.6  # a poorer one is not worth describing
_CLEAR_FACE = 0.72  # a less clear one may be unlike its own person


def changes_of_person(
    described: Sequence[Described],
    views: Sequence[View],
    describe: Callable[[View], Described],
    unlike: float,
) -> tuple[list[Described], list[int]]:
    """All the views that have been described by the end, and the first look of each person after the first.

    A clear face whose cosine with everyone else is under `unlike` is someone new. Bisection finds where.
    """
    seen = {view.look: view for view in described}
    people: list[Floats] = []
    person_at: dict[int, int] = {}

    def place(view: Described) -> None:
        cosines = np.array([view.face @ face for face in people])
        if view.quality >= _CLEAR_FACE and (cosines < unlike).all():
            person_at[view.look] = len(people)
            people.append(view.face)
        elif (cosines >= unlike).any():
            person_at[view.look] = int(cosines.argmax())

    def changes() -> list[tuple[int, int]]:
        return [(a, b) for a, b in pairwise(sorted(person_at)) if person_at[a] != person_at[b]]

    def between(first: int, last: int) -> list[View]:
        return [
            own
            for own in views
            if first < own.look < last and own.quality >= _GOOD_VIEW and own.look not in seen
        ]

    for view in sorted(described, key=lambda view: -view.quality):
        place(view)
    while untried := next(filter(None, (between(*change) for change in changes())), None):
        view = describe(untried[len(untried) // 2])
        seen[view.look] = view
        place(view)
    return [seen[look] for look in sorted(seen)], [(first + last + 1) // 2 for first, last in changes()]
