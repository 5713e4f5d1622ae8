"""A store in a bucket of MinIO, or of any server that has the plain S3 API."""

from castlist_core.store.s3.settings import S3Settings
from castlist_core.store.s3.store import S3Store

__all__ = ["S3Settings", "S3Store"]
