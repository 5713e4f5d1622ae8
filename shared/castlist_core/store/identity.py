"""Telling videos apart without reading them through."""

from typing import BinaryIO

from castlist_core.errors import RefusedInput
from castlist_core.keys import digest
from castlist_core.store import ObjectInfo, Store

_SAMPLES = 4
_SAMPLE_BYTES = 1 << 16


def fingerprint(file: BinaryIO, size: int) -> str:
    """From the size and a few samples of the content, so a copy has the same one."""
    samples = [str(size).encode()]
    for number in range(_SAMPLES):
        file.seek(max(size - _SAMPLE_BYTES, 0) * number // (_SAMPLES - 1))
        samples.append(file.read(_SAMPLE_BYTES))
    return digest(b"".join(samples))


def identify(store: Store, key: str, name: str) -> str:
    """With the store's stamp: samples alone would miss a re-edit of a master with a constant bit rate."""
    info = input_info(store, key, name)
    with store.open(key) as file:
        return digest(f"{fingerprint(file, info.size)} {info.stamp}".encode())


def input_info(store: Store, key: str, name: str) -> ObjectInfo:
    info = store.info(key)
    if info is None:
        raise RefusedInput(name, "there is no such file")
    if not info.size:
        raise RefusedInput(name, "the file is empty")
    return info
