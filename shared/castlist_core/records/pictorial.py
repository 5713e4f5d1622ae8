"""A trained landmark finder."""

from typing import Literal

from castlist_core.records.base import Record


class PictorialStructure(Record):
    kind: Literal["pictorial"] = "pictorial"
