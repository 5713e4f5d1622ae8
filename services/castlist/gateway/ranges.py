"""A large object as an answer, whole or by `Range`. Starlette does this only for files on a disk."""

import re
from collections.abc import Iterator, Mapping
from http import HTTPStatus

from fastapi import HTTPException, Response
from fastapi.responses import StreamingResponse

from castlist_core.store import Store

PIECE_BYTES = 4 * 2**20
"""A player asks for all the rest and then stops reading. Given less, it asks again when it needs more."""

_ONE_RANGE = re.compile(r"bytes=(?=.*\d)(\d{0,18})-(\d{0,18})", re.ASCII | re.IGNORECASE)


def ranged(store: Store, key: str, size: int, asked: str | None, headers: Mapping[str, str]) -> Response:
    """`asked` is the `Range` header. As RFC 9110 allows, it is ignored unless it is one range of bytes."""
    headers = {**headers, "Accept-Ranges": "bytes"}
    if not (bounds := _ONE_RANGE.fullmatch(asked or "")):
        return StreamingResponse(_pieces(store, key), headers={**headers, "Content-Length": str(size)})
    first, last = bounds.groups()
    start = int(first) if first else max(size - int(last), 0)
    end = min(int(last) + 1 if first and last else size, size, start + PIECE_BYTES)
    if start >= end:
        raise HTTPException(
            HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE,
            f"there are {size:,} bytes",
            {"Content-Range": f"bytes */{size}"},
        )
    with store.open(key) as file:
        file.seek(start)
        piece = file.read(end - start)
    headers["Content-Range"] = f"bytes {start}-{start + len(piece) - 1}/{size}"
    return Response(piece, HTTPStatus.PARTIAL_CONTENT, headers)


def _pieces(store: Store, key: str) -> Iterator[bytes]:
    with store.open(key) as file:
        while piece := file.read(PIECE_BYTES):
            yield piece
