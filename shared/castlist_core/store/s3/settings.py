"""How to reach S3, which part of it is castlist's, and which parts it may read."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import Field, FilePath, HttpUrl, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from castlist_core.keys import SOURCE, is_plain

_BUCKET = r"^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$"


@dataclass(frozen=True)
class Location:
    """An object, or a folder of them: a whole bucket, or a prefix that ends with a slash."""

    bucket: str
    key: str = ""

    @classmethod
    def parse(cls, address: str) -> Self:
        """As in AWS's own tools, nothing in `s3://BUCKET/KEY` is percent-encoded."""
        bucket, _, key = address.removeprefix(SOURCE).partition("/")
        return cls(bucket, key)

    def __str__(self) -> str:
        return f"{SOURCE}{self.bucket}/{self.key}"

    def __contains__(self, other: "Location") -> bool:
        return other.bucket == self.bucket and other.key.startswith(self.key)

    def __truediv__(self, key: str) -> "Location":
        return Location(self.bucket, self.key + key)


class S3Layout(BaseSettings):
    """What can be settled before anyone has credentials."""

    model_config = SettingsConfigDict(env_prefix="CASTLIST_S3_", frozen=True, env_ignore_empty=True)

    bucket: str = Field(default="castlist", pattern=_BUCKET)
    prefix: str = Field(default="", max_length=200)
    """The folder of the bucket that is castlist's. Keys in events and results are relative to it."""
    sources: Annotated[tuple[Location, ...], NoDecode] = ()
    """Where masters may be read in place: `BUCKET` or `BUCKET/FOLDER`, separated by commas."""

    @field_validator("prefix")
    @classmethod
    def _as_folder(cls, prefix: str) -> str:
        """`drama` must not take in `drama-private/`, nor act as a wildcard in a policy."""
        if not (folder := prefix.strip().strip("/")):
            return ""
        if not is_plain(folder) or not folder.isprintable() or set(folder) & set("*?$"):
            raise ValueError("a folder has no empty, `.` or `..` part, backslash, `*`, `?` or `$`")
        return f"{folder}/"

    @field_validator("sources", mode="before")
    @classmethod
    def _as_places(cls, sources: object) -> object:
        if not isinstance(sources, str):
            return sources
        places = [Location.parse(source.strip()) for source in sources.split(",") if source.strip()]
        if not all(re.fullmatch(_BUCKET, place.bucket) for place in places):
            raise ValueError("each source is BUCKET or BUCKET/FOLDER, and commas separate them")
        return tuple(Location(place.bucket, cls._as_folder(place.key)) for place in places)

    @model_validator(mode="after")
    def _sources_lie_apart(self) -> Self:
        if any(source in self.area for source in self.sources):
            raise ValueError("one of SOURCES lies in castlist's own area, which BUCKET and PREFIX give")
        return self

    @property
    def area(self) -> Location:
        """All that castlist writes lies here."""
        return Location(self.bucket, self.prefix)


class S3Settings(S3Layout):
    endpoint: HttpUrl
    region: str | None = Field(default=None, pattern=r"^[A-Za-z0-9]([\w-]{0,61}[A-Za-z0-9])?$")
    """By default, the server is asked."""
    credentials: Literal["keys", "web-identity", "container", "instance"] = "keys"
    credentials_endpoint: HttpUrl | None = None
    """The one server that a provider may ask. It has no default, so none is ever asked unbidden."""
    access_key: SecretStr | None = None
    secret_key: SecretStr | None = None
    ca_file: FilePath | None = None
    """By default, the system's authorities."""

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.credentials == "keys":
            if not (self.access_key and self.secret_key):
                raise ValueError("ACCESS_KEY and SECRET_KEY are required unless CREDENTIALS names a provider")
        elif self.access_key or self.secret_key:
            raise ValueError(f"CREDENTIALS={self.credentials} takes no ACCESS_KEY or SECRET_KEY")
        elif not self.credentials_endpoint:
            raise ValueError(f"CREDENTIALS={self.credentials} needs CREDENTIALS_ENDPOINT")
        return self
