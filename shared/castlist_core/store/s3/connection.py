"""The SDK's clients, and what their errors mean."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from enum import StrEnum
from http import HTTPStatus
from typing import Any

import urllib3
from minio import Minio
from minio.error import MinioException, S3Error

from castlist_core.errors import CastlistError, Denied, MissingObject, Outage, RefusedInput
from castlist_core.store.s3.credentials import provider_of
from castlist_core.store.s3.settings import Location, S3Settings

_USUAL_REGION = "us-east-1"
_REGION_HEADER = "x-amz-bucket-region"
# A server that is away is soon given up. One that is busy, as S3 is for seconds with SlowDown, gets 12 s.
_RETRIES = urllib3.Retry(
    total=6,
    connect=2,
    read=2,
    other=2,
    backoff_factor=0.2,
    status_forcelist=(500, 502, 503, 504),
    allowed_methods=None,
)
_WRONG_REGION = "set CASTLIST_S3_REGION to the bucket's"
# They stop every request alike until an operator steps in, so no event is to blame.
_OUTAGES = {
    "AuthorizationHeaderMalformed": _WRONG_REGION,
    "ExpiredToken": "the credentials have expired",
    "InvalidAccessKeyId": "it does not know the access key",
    "InvalidToken": "it does not know the session token",
    "InvalidTokenId": "it does not know the session token",
    "PermanentRedirect": _WRONG_REGION,
    "RequestTimeTooSkewed": "this machine's clock is wrong",
    "RequestTimeout": "the request was too slow",
    "SignatureDoesNotMatch": "the secret key is wrong",
}


class Permission(StrEnum):
    """As a policy names it."""

    LIST = "s3:ListBucket"
    GET = "s3:GetObject"
    PUT = "s3:PutObject"
    DELETE = "s3:DeleteObject"
    ABORT = "s3:AbortMultipartUpload"
    CREATE_BUCKET = "s3:CreateBucket"

    def denied(self, place: Location) -> Denied:
        return Denied(f"the store denies {self} on {place}")


class MissingBucket(Denied):
    pass


class _Pool(urllib3.PoolManager):
    def urlopen(  # type: ignore[override]
        self, method: str, url: str, redirect: bool = True, **options: Any
    ) -> urllib3.BaseHTTPResponse:
        """The end of a multipart upload can fail after its 200 is sent, and the SDK reads only the status."""
        response = super().urlopen(method, url, redirect, **options)
        if method == "POST" and "uploadId=" in url and b"<Error>" in response.data:
            response.status = HTTPStatus.INTERNAL_SERVER_ERROR
        return response


class Connection:
    """One process's. It connects only when it has to."""

    def __init__(self, settings: S3Settings) -> None:
        self._settings = settings
        self._provider = provider_of(settings)
        self._clients: dict[str, Minio] = {}
        self._http = _Pool(
            maxsize=8,
            timeout=urllib3.Timeout(connect=5, read=30),
            retries=_RETRIES,
            ca_certs=settings.ca_file and str(settings.ca_file),
        )

    @contextmanager
    def to(self, action: Permission, place: Location) -> Iterator[Minio]:
        """The libraries' errors are not chained: they cannot be pickled, and may quote a signed address."""
        try:
            yield self._client(place)
        except S3Error as error:
            raise _meaning(error, action, place) from None
        except (MinioException, urllib3.exceptions.HTTPError) as error:
            cause = error.reason if isinstance(error, urllib3.exceptions.MaxRetryError) else error
            raise Outage(f"the store does not answer ({type(cause).__name__})") from None

    def request(
        self,
        action: Permission,
        method: str,
        place: Location,
        *,
        body: bytes = b"",
        headers: Mapping[str, str] = {},
        query: Mapping[str, str] = {},
    ) -> int:
        """One for which the SDK has no call. It is sent once, and the answer's status is returned."""
        with self.to(action, place) as client:
            url = client.get_presigned_url(
                method, place.bucket, place.key, timedelta(minutes=15), extra_query_params={**query}
            )
            status = self._http.request(method, url, body=body, headers=headers, retries=False).status
        if status == HTTPStatus.FORBIDDEN:
            raise action.denied(place)
        return status

    def _client(self, place: Location) -> Minio:
        """Each bucket has its region, which a policy need not let castlist ask for."""
        if (bucket := place.bucket) not in self._clients:
            client = self._client_in(self._settings.region)
            try:
                client.get_presigned_url("GET", bucket, "any")  # signing makes it ask, if it was not told
            except S3Error as error:
                if error.code == "AccessDenied":
                    client = self._client_in(error.response.headers.get(_REGION_HEADER, _USUAL_REGION))
                elif error.code != "NoSuchBucket":
                    raise
            if bucket != self._settings.bucket:
                client = self._redirected(client, place)
            self._clients.setdefault(bucket, client)
        return self._clients[bucket]

    def _redirected(self, client: Minio, master: Location) -> Minio:
        """The settings or the endpoint give castlist's own region, and a source may lie elsewhere."""
        try:
            client.stat_object(master.bucket, master.key or "any")
        except S3Error as error:
            if region := error.response.headers.get(_REGION_HEADER):
                return self._client_in(region)
        return client

    def _client_in(self, region: str | None) -> Minio:
        endpoint = self._settings.endpoint
        return Minio(
            urllib3.util.parse_url(str(endpoint)).netloc or "",
            credentials=self._provider,
            secure=endpoint.scheme == "https",
            region=region,
            http_client=self._http,
        )


def _meaning(error: S3Error, action: Permission, place: Location) -> CastlistError:
    match error.code:
        case "NoSuchKey":
            return MissingObject(str(place))
        case "NoSuchBucket":
            return MissingBucket(f"the bucket {place.bucket} does not exist")
        case "AccessDenied" | "AllAccessDisabled":
            return action.denied(place)
        case "InvalidObjectState":
            return RefusedInput(str(place), "it is in cold storage, and must be restored first")
    answer = f"the store answered {error.code} for {place}"
    if error.code in _OUTAGES:
        return Outage(f"{answer}: {_OUTAGES[error.code]}")
    status = error.response.status
    return (
        Outage(answer) if status >= 500 or status == HTTPStatus.TOO_MANY_REQUESTS else CastlistError(answer)
    )
