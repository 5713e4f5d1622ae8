"""Every check, for one service or for all. One that fails never hides the others."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from castlist.app.cluster.deployment import from_environment
from castlist.app.cluster.doctor.store import check_store
from castlist.app.cluster.settings import ServiceSettings
from castlist.app.needs import WITH_MODELS, needs_of
from castlist_core.bus.kafka import KafkaBus, KafkaSettings
from castlist_core.errors import CastlistError, ModelUnavailable, Outage
from castlist_core.findings import Finding, Severity
from castlist_core.models.catalogue import PACKS
from castlist_core.models.folder import ModelFolder
from castlist_core.settings import Service
from castlist_core.store.s3 import S3Settings


def examine(service: Service | None) -> Iterator[Finding]:
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "Kafka": partial(_kafka, service),
        "S3": lambda: check_store(from_environment(S3Settings)),
        "settings": partial(_machine, service),
    }
    for subject, check in checks.items():
        try:
            yield from check()
        except CastlistError as error:
            yield Finding(Severity.FAULT, subject, str(error).removeprefix(f"{subject}: "))


def _kafka(service: Service | None) -> Iterator[Finding]:
    with closing(KafkaBus(from_environment(KafkaSettings))) as bus:
        try:
            yield from bus.check(needs_of(service))
        except Outage as outage:  # kafka-python tells a wrong password from a wrong address only in its log
            raise Outage(f"{outage}. Check the servers, TLS and the SASL user's password") from None


def _machine(service: Service | None) -> Iterator[Finding]:
    settings = from_environment(ServiceSettings)
    if service in (None, Service.GATEWAY) and not settings.token:
        # Without `--service`, this may be the container of a service that is rightly not given it.
        severity = Severity.FAULT if service else Severity.WARNING
        yield Finding(severity, "CASTLIST_TOKEN", "is not set here, and the gateway needs it")
    if service is None or service in WITH_MODELS:
        yield from _models(settings)
    if service in (None, Service.TEXT_ALIGNER):
        if path := shutil.which("tesseract"):
            yield Finding(Severity.OK, "Tesseract", path)
        else:
            yield Finding(Severity.WARNING, "Tesseract", "is not installed, so picture subtitles are refused")


def _models(settings: ServiceSettings) -> Iterator[Finding]:
    folder = ModelFolder.at(settings.models)
    for model in PACKS[settings.pack]:
        try:
            folder.file(model)
        except ModelUnavailable as unavailable:
            yield Finding(Severity.FAULT, f"model {model.name}", str(unavailable))
        else:
            yield Finding(Severity.OK, f"model {model.name}", "intact")
