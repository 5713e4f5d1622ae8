"""A run's segments in the store: which are done, and which still shows which time."""

from collections.abc import Callable

from castlist_core.keys import PictureKeys, SegmentKeys
from castlist_core.records.base import Span
from castlist_core.records.footage import Scan
from castlist_core.records.runs import Run
from castlist_core.store import Store


def is_done(store: Store, run: Run, segment: int) -> bool:
    return all(store.has(product[segment]) for product in _final_products(run))


def done_so_far(store: Store, run: Run) -> Callable[[int], bool]:
    """`is_done` for any number of segments, at the cost of one listing."""
    products = _final_products(run)
    stored = {key for product in products for key in store.keys(product.prefix)}
    return lambda segment: all(product[segment] in stored for product in products)


def discard_after(store: Store, run: Run, segment: int, product: str) -> None:
    """Delete what later steps made of a segment's product, which is about to be replaced."""
    keys, products = PictureKeys(run), [step.product for step in run.inputs.steps]
    store.delete(keys.product(later)[segment] for later in products[: products.index(product) : -1])


def _final_products(run: Run) -> list[SegmentKeys]:
    return [PictureKeys(run).product(step.product) for step in run.inputs.steps if step.final]


def stills_of(keys: PictureKeys, scan: Scan) -> list[tuple[Span, str]]:
    """In order, each shot or piece of one with the key of its first frame. The store may lack some."""
    stills = []
    for segment in scan.segments:
        shots = (shot for shot in scan.shots if shot.start < segment.end and shot.end > segment.start)
        for number, shot in enumerate(shots):
            span = Span(start=max(shot.start, segment.start), end=min(shot.end, segment.end))
            stills.append((span, keys.still(segment.index, number)))
    return stills
