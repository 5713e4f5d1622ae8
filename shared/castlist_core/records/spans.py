"""Arithmetic on stretches of time."""

from collections.abc import Iterable
from itertools import pairwise

from castlist_core.records.base import Span


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The same times, in order, with no two spans touching."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(start=joined[-1].start, end=max(joined[-1].end, span.end))
        else:
            joined.append(Span(start=span.start, end=span.end))
    return tuple(joined)


def between(edges: Iterable[float]) -> tuple[Span, ...]:
    return tuple(Span(start=start, end=end) for start, end in pairwise(edges))
