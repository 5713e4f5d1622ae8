"""Reading the truth, and any system's result."""

import json
import reprlib
import unicodedata
from pathlib import Path
from typing import Annotated, Self, TypeVar

import numpy as np
from pydantic import (
    AliasPath,
    BeforeValidator,
    Field,
    FiniteFloat,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from castlist.app.files import check_readable
from castlist_core.errors import RefusedInput
from castlist_core.records.arrays import Floats
from castlist_core.records.base import Record

MAX_BYTES = 128 * 2**20
"""Five times a long film with a box for every face in every frame."""
_MAX_FRACTION = 2.0  # a close-up may overhang the picture, but not by as much as the picture again
_MAX_RIGHT_EDGE = 1.1  # of a box whose last two numbers could as well be a corner
_BOX = "[time, x, y, width, height]"


def identity(name: str | None) -> str | None:
    """What two spellings of a name share: `LA FORGE` is `Laforge`. None is nobody."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name or "").casefold())) or None


def _five(box: object) -> object:
    if not isinstance(box, list | tuple) or len(box) != 5:
        raise ValueError(f"a box is {_BOX}, not {reprlib.repr(box)}")
    return box


_LISTED_BOXES: TypeAdapter[list[list[float]]] = TypeAdapter(
    Annotated[list[Annotated[list[FiniteFloat], BeforeValidator(_five)]], Field(min_length=1)]
)


def _boxes(given: object) -> Floats:
    listed = _LISTED_BOXES.validate_python(given)
    boxes = np.array(listed)
    if (wrong := np.abs(boxes[:, 1:]).max(axis=1) > _MAX_FRACTION).any():
        raise ValueError(
            f"{listed[wrong.argmax()]} must be {_BOX} in fractions of the picture, not pixels or percent"
        )
    if (wrong := boxes[:, 3:].min(axis=1) < 0).any():
        raise ValueError(f"{listed[wrong.argmax()]} has a negative width or height")
    return boxes[boxes[:, 0].argsort(kind="stable")]


class BoxedTrack(Record):
    name: str | None
    boxes: Annotated[Floats, PlainValidator(_boxes)]
    """(boxes, 5) in time order: seconds, then x, y, width and height as fractions of the picture."""

    @property
    def times(self) -> Floats:
        return self.boxes[:, 0]


class TrueTrack(BoxedTrack):
    @field_validator("boxes")
    @classmethod
    def _have_area(cls, boxes: Floats) -> Floats:
        if not boxes[:, 3:].all():
            raise ValueError("a box has no width or height")
        return boxes


class Truth(Record):
    tracks: list[TrueTrack] = Field(min_length=1)

    @model_validator(mode="after")
    def _are_not_corners(self) -> Self:
        boxes = np.concatenate([track.boxes[:, 1:] for track in self.tracks])
        corners, sizes = boxes[:, :2], boxes[:, 2:]
        if (sizes > corners).all() and (corners + sizes)[:, 0].max() > _MAX_RIGHT_EDGE:
            raise ValueError(f"the boxes seem to give two corners, and must be {_BOX}")
        return self


class AnsweredTrack(BoxedTrack):
    confidence: float = Field(ge=0, le=1)
    exemplar: str | None = Field(default=None, validation_alias=AliasPath("evidence", "exemplar"))


class Spoken(Record):
    speakers: tuple[str, ...]


class Answers(Record):
    """As much of a result as is measured. Outside the contract, another system's fields may be anything."""

    tracks: list[AnsweredTrack]
    turns: tuple[Spoken, ...] = ()
    method: object = None
    seconds: object = Field(default=None, validation_alias=AliasPath("video", "seconds"))


_File = TypeVar("_File", Truth, Answers)


def read(path: Path, kind: type[_File]) -> _File:
    """Raises RefusedInput, with the place of the first fault."""
    fields = _json(path)
    if not isinstance(fields, dict):
        raise RefusedInput(str(path), 'it must be a JSON object with a list of "tracks"')
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
        cause = "must be a JSON object" if fault["type"] == "model_type" else fault["msg"]
        cause = cause.removeprefix("Value error, ")
        raise RefusedInput(str(path), f"{place[1:]}: {cause}" if place else cause) from error


def _json(path: Path) -> object:
    check_readable(path)
    if path.stat().st_size > MAX_BYTES:
        raise RefusedInput(str(path), f"larger than the {MAX_BYTES // 2**20} MiB allowed for tracks")
    try:
        return json.loads(path.read_bytes())
    except UnicodeDecodeError as error:
        raise RefusedInput(str(path), "it is not JSON saved as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise RefusedInput(str(path), f"it is not JSON ({error})") from error
