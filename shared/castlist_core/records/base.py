"""Frozen records, and their encoding as msgpack."""

from typing import Any, Literal, TypeVar

import msgpack
from pydantic import BaseModel, ConfigDict, ValidationError

from castlist_core.errors import UnreadableRecord

_ARRAY = 1  # msgpack extension type: [dtype, shape, bytes in C order]


class Record(BaseModel):
    """A frozen value. Unknown fields are ignored, so a format can grow without a new version."""

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True)


class Documented(Record):
    """Its fields' docstrings are part of the API's schema."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class Asked(Documented):
    """What a client sends. An unknown field is refused, since it is most likely a slip."""

    # FastAPI cannot silence pydantic's warnings about a parameter whose model is built late.
    model_config = ConfigDict(extra="forbid", defer_build=False)


class Stored(Record):
    """A record that is a whole object in the store, and so carries its format's version."""

    v: Literal[1] = 1


class Span(Record):
    """A stretch of time, in seconds from the first displayed frame."""

    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start


R = TypeVar("R", bound=Record)


def pack(record: Record) -> bytes:
    return msgpack.packb(record.model_dump(), default=_pack_array)


def unpack(packed: bytes, kind: type[R]) -> R:
    return validate(unpack_map(packed), kind)


def unpack_map(packed: bytes) -> dict[str, Any]:
    try:
        fields = msgpack.unpackb(packed, ext_hook=_unpack_array)
    except (ValueError, TypeError) as error:
        raise UnreadableRecord(f"not msgpack: {error!r}") from error
    if not isinstance(fields, dict):
        raise UnreadableRecord("not a msgpack map")
    return fields


def validate(fields: dict[str, Any], kind: type[R]) -> R:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise UnreadableRecord(f"not a valid {kind.__name__}: {faults}") from error


def _pack_array(array: Any) -> msgpack.ExtType:
    return msgpack.ExtType(_ARRAY, msgpack.packb([array.dtype.str, array.shape, array.tobytes()]))


def _unpack_array(code: int, packed: bytes) -> Any:
    import numpy as np  # here, so that a process that only passes events on never loads it

    if code != _ARRAY:
        raise ValueError(f"unknown extension type {code}")
    dtype, shape, content = msgpack.unpackb(packed)
    return np.frombuffer(content, dtype).reshape(shape)
