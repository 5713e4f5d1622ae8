"""Who castlist is to S3: fixed keys, or passing ones from the provider that the operator chose."""

import os
from http import HTTPStatus
from typing import Any
from urllib.parse import urljoin
from xml.etree.ElementTree import ParseError

import urllib3
from minio.credentials.credentials import Credentials
from minio.credentials.providers import IamAwsProvider, Provider, StaticProvider

from castlist_core.errors import Outage, RefusedInput
from castlist_core.store.s3.settings import S3Settings

_RELATIVE_URI = "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"
_FULL_URI = "AWS_CONTAINER_CREDENTIALS_FULL_URI"
# The platform sets these. The SDK takes the provider of the first that is set, and else the instance's.
_SIGNS = {"AWS_WEB_IDENTITY_TOKEN_FILE": "web-identity", _RELATIVE_URI: "container", _FULL_URI: "container"}
_TIMEOUT = urllib3.Timeout(connect=2, read=10)  # seconds


def provider_of(settings: S3Settings) -> Provider:
    """Asks no server yet. Raises RefusedInput if the platform's variables do not fit the choice."""
    if settings.access_key and settings.secret_key:
        return StaticProvider(settings.access_key.get_secret_value(), settings.secret_key.get_secret_value())
    chosen, endpoint = settings.credentials, str(settings.credentials_endpoint)
    sign = next((variable for variable in _SIGNS if os.environ.get(variable)), "")
    if _SIGNS.get(sign, "instance") != chosen:
        wanted = [variable for variable, provider in _SIGNS.items() if provider == chosen]
        if wanted and not any(map(os.environ.get, wanted)):
            raise RefusedInput("CASTLIST_S3_CREDENTIALS", f"`{chosen}` needs {' or '.join(wanted)}")
        raise RefusedInput("CASTLIST_S3_CREDENTIALS", f"`{chosen}` cannot be used while {sign} is set")
    address = urljoin(endpoint, os.environ[sign]) if chosen == "container" else endpoint.rstrip("/")
    if _server(address) != _server(endpoint):
        raise RefusedInput(sign, "it names another server than CASTLIST_S3_CREDENTIALS_ENDPOINT")
    return _PlatformProvider(custom_endpoint=address, http_client=_OneServer(settings))


class _PlatformProvider(IamAwsProvider):
    def retrieve(self) -> Credentials:
        """The SDK keeps them until they are about to expire. Its errors may quote the identity token."""
        try:
            return super().retrieve()
        except urllib3.exceptions.HTTPError as error:
            cause = f"the endpoint does not answer ({type(error).__name__})"
        except (ValueError, KeyError, ParseError, OSError) as error:
            unread = isinstance(error, OSError) or isinstance(error.__cause__, OSError)
            cause = "the token's file cannot be read" if unread else "the endpoint's answer holds none"
        raise Outage(f"no credentials for S3: {cause}")


class _OneServer(urllib3.PoolManager):
    """Keeps the SDK from its built-in metadata addresses, and follows no redirect."""

    def __init__(self, settings: S3Settings) -> None:
        super().__init__(timeout=_TIMEOUT, retries=False, ca_certs=settings.ca_file and str(settings.ca_file))
        self._server = _server(str(settings.credentials_endpoint))

    def urlopen(self, method: str, url: str, redirect: bool = False, **options: Any) -> Any:  # type: ignore[override]
        if _server(url) != self._server:
            raise Outage("no credentials for S3: only CASTLIST_S3_CREDENTIALS_ENDPOINT may be asked")
        response = super().urlopen(method, url, redirect=False, **options)
        if response.status != HTTPStatus.OK:
            raise Outage(f"no credentials for S3: the endpoint answered {response.status}")
        return response


def _server(address: str) -> tuple[str | None, str | None, int]:
    url = urllib3.util.parse_url(address)
    return url.scheme, url.host, url.port or (443 if url.scheme == "https" else 80)
