"""A trained landmark finder."""

from typing import Literal

from castlist_core.records.base import Record


class Cascade(Record):
    kind: Literal["cascade"] = "cascade"
