"""Every check, for one service or for all. One that fails never hides the others."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from castlist.app.cluster.deployment import from_environment
from castlist.app.cluster.doctor.store import check_store
from castlist.app.cluster.repair import needs_of
from castlist.app.cluster.settings import ServiceSettings
from castlist.pipeline import PIPELINE
from castlist_core.bus.kafka import KafkaBus, KafkaSettings
from castlist_core.errors import CastlistError, ModelUnavailable, Outage
from castlist_core.findings import Finding, Severity
from castlist_core.models.catalogue import PACKS
from castlist_core.models.folder import ModelFolder
from castlist_core.store.s3 import S3Settings


def examine(service: str | None) -> Iterator[Finding]:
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


def _kafka(service: str | None) -> Iterator[Finding]:
    with closing(KafkaBus(from_environment(KafkaSettings))) as bus:
        try:
            yield from bus.check(needs_of(service))
        except Outage as outage:  # kafka-python tells a wrong password from a wrong address only in its log
            raise Outage(f"{outage}. Check the servers, TLS and the SASL user's password") from None


def _machine(service: str | None) -> Iterator[Finding]:
    settings = from_environment(ServiceSettings)
    if service in (None, "gateway") and not settings.token:
        # Without `--service`, this may be the container of a service that is rightly not given it.
        severity = Severity.FAULT if service else Severity.WARNING
        yield Finding(severity, "CASTLIST_TOKEN", "is not set here, and the gateway needs it")
    if service is None or PIPELINE.row(service).loads:
        yield from _models(settings)
    if service in (None, "text-aligner"):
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
