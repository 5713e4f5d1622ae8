"""The least that a bucket's owner must allow."""

from collections.abc import Sequence
from typing import Any

from castlist_core.store.s3.connection import Permission
from castlist_core.store.s3.settings import Location, S3Layout


def policy_for(layout: S3Layout) -> dict[str, Any]:
    """For a user or a role, on AWS or MinIO."""
    statements = _allowing(layout.area, [Permission.GET, Permission.PUT, Permission.DELETE, Permission.ABORT])
    for source in layout.sources:
        statements += _allowing(source, [Permission.GET])
    return {"Version": "2012-10-17", "Statement": statements}


def _allowing(folder: Location, actions: Sequence[Permission]) -> list[dict[str, Any]]:
    """With listing, without which AWS calls a missing object forbidden."""
    bucket = f"arn:aws:s3:::{folder.bucket}"
    within = {"Condition": {"StringLike": {"s3:prefix": [f"{folder.key}*"]}}} if folder.key else {}
    return [
        {"Effect": "Allow", "Action": list(actions), "Resource": [f"{bucket}/{folder.key}*"]},
        {"Effect": "Allow", "Action": [Permission.LIST], "Resource": [bucket], **within},
    ]
