"""A service's settings, from `CASTLIST_*` variables. Those of Kafka and S3 lie with their adapters."""

from pathlib import Path

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from castlist_core.settings import Pack, Priority


class ServiceSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CASTLIST_", frozen=True, env_ignore_empty=True)

    host: str = "127.0.0.1"
    """The address on which a service answers HTTP: the gateway's API, or health and metrics."""
    port: int = Field(default=8000, ge=0, le=65535)
    token: SecretStr | None = Field(default=None, min_length=16)
    """The gateway's bearer token. It does not start without one."""
    models: Path | None = None
    pack: Pack = Pack.STANDARD
    """The gateway's, for submissions that name none. The other services check at start that they have it."""
    only_priority: Priority | None = None
    """Makes a replica serve one queue, so that its container can have a CPU weight to match."""
    attempts: int = Field(default=3, ge=1)
    hang_seconds: float = Field(default=600, gt=0)
    """A handler that shows no progress for this long is stopped."""
    keep_scratch_hours: float = Field(default=24, ge=0)
    """How long after a run has ended its segments and crops are deleted."""
    max_upload_bytes: int = Field(default=500 * 10**9, gt=0)
    """Three hours of ProRes 422 HQ in HD are 300 GB."""
