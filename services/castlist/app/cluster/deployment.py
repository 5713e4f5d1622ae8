"""Kafka and S3, as the environment describes them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TypeVar

from pydantic import ValidationError
from pydantic_settings import BaseSettings

from castlist_core.bus.kafka import KafkaBus, KafkaSettings
from castlist_core.errors import RefusedInput
from castlist_core.store.s3 import S3Settings, S3Store

S = TypeVar("S", bound=BaseSettings)


def from_environment(kind: type[S]) -> S:
    """A refusal names the variable, and never quotes its value, which may be a secret."""
    try:
        return kind()
    except ValidationError as error:
        fault = error.errors()[0]
        variable = kind.model_config["env_prefix"] + str(fault["loc"][0] if fault["loc"] else "*")
        raise RefusedInput(variable.upper(), fault["msg"].removeprefix("Value error, ")) from None


@contextmanager
def deployment() -> Iterator[tuple[KafkaBus, S3Store]]:
    store = S3Store(from_environment(S3Settings))
    with closing(KafkaBus(from_environment(KafkaSettings))) as bus:
        yield bus, store
