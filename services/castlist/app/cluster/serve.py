"""One service, on Kafka and S3."""

import logging
import math
import signal
import threading
import time
from collections.abc import Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, suppress

from castlist.app.cluster.monitoring import Monitor, Probes, answering, log_as_json
from castlist.app.cluster.names_upkeep import keeping_up, pin_partitions
from castlist.app.cluster.repeating import repeating
from castlist.app.cluster.settings import ServiceSettings
from castlist.app.signals import SIGNAL_CHECK_SECONDS
from castlist.episodes.retention import expire_scratch
from castlist.pipeline import PIPELINE
from castlist_core.bus.kafka import KafkaBus
from castlist_core.errors import Denied, Outage, RefusedInput
from castlist_core.models.folder import ModelFolder, ready_models
from castlist_core.settings import Priority
from castlist_core.store.s3 import S3Store
from castlist_core.topics import NAMES
from castlist_core.worker.loop import RetryPolicy, Worker

log = logging.getLogger(__name__)

_DENIED_SECONDS = 5.0  # between asking for what only an admin can give
_MAX_SWEEP_SECONDS = 600.0
_BACKFILL_IDLE_SECONDS = 120.0  # a hundred times what it costs to load a handler again


def serve(service: str, bus: KafkaBus, store: S3Store, settings: ServiceSettings) -> None:
    """Work until SIGTERM or SIGINT, then hand any event in progress to another replica."""
    log_as_json(service)
    if service == "gateway" and not settings.token:
        raise RefusedInput("CASTLIST_TOKEN", "the gateway needs a token of at least 16 characters")
    if PIPELINE.row(service).loads:
        ready_models(settings.models, settings.pack)
    stage = PIPELINE.stage(service, ModelFolder.at(settings.models), settings.pack)
    monitor = Monitor(service)
    workers = [
        Worker(queue.group, [stage], bus, store, monitor, _retries(queue.priority, settings), queue.priority)
        for queue in PIPELINE.queues(service)
        if settings.only_priority in (None, queue.priority)
    ]
    if not workers:
        raise RefusedInput("CASTLIST_ONLY_PRIORITY", f"the {service} has one queue for both priorities")
    stopping = threading.Event()

    def stop(*_: object) -> None:
        stopping.set()
        for worker in workers:
            worker.stop()

    def metrics() -> bytes:
        with suppress(Outage):  # the other metrics matter most when Kafka is away
            for queue in PIPELINE.queues(service):
                monitor.set_lag(queue.priority, bus.lag(queue.group, queue.topics))
        return monitor.metrics()

    for ending in (signal.SIGTERM, signal.SIGINT):
        signal.signal(ending, stop)
    with ExitStack() as stack:
        stack.enter_context(_http(service, Probes(lambda: workers[0].ready, metrics), bus, store, settings))
        if _prepared(service, bus, store, stopping):
            if service == "gateway":
                stack.enter_context(_sweeping(store, settings.keep_scratch_hours * 3600))
                stack.enter_context(keeping_up(bus, store))
            log.info("started")
            _run_together(workers)
    log.info("stopped")


def _retries(priority: Priority, settings: ServiceSettings) -> RetryPolicy:
    idle_seconds = _BACKFILL_IDLE_SECONDS if priority is Priority.BACKFILL else math.inf
    return RetryPolicy(settings.attempts, settings.hang_seconds, idle_seconds=idle_seconds)


def _run_together(workers: Sequence[Worker]) -> None:
    """Until one ends, so that a service never looks healthy with a queue unserved."""
    with ThreadPoolExecutor(len(workers)) as pool:
        running = [pool.submit(worker.run) for worker in workers]
        while not wait(running, SIGNAL_CHECK_SECONDS, FIRST_COMPLETED).done:
            pass
        for worker in workers:
            worker.stop()
    for ended in running:
        ended.result()


def _http(
    service: str, probes: Probes, bus: KafkaBus, store: S3Store, settings: ServiceSettings
) -> AbstractContextManager[object]:
    if service != "gateway":
        return answering(probes, settings.host, settings.port)
    from castlist.app.cluster.api_server import serving_api  # only the gateway pays for loading FastAPI

    return serving_api(probes, bus, store, settings)


def _prepared(service: str, bus: KafkaBus, store: S3Store, stopping: threading.Event) -> bool:
    """Create the topics and the bucket, or wait for whoever does, and for servers that start later."""
    while not stopping.is_set():
        try:
            bus.prepare(PIPELINE.needs(service))
            store.prepare()
            if NAMES in PIPELINE.needs(service).writes:
                pin_partitions(bus, store)
            return True
        except Outage as outage:
            log.warning("waiting: %s", outage)
            stopping.wait(_DENIED_SECONDS if isinstance(outage, Denied) else 1)
    return False


def _sweeping(store: S3Store, keep_seconds: float) -> AbstractContextManager[None]:
    def sweep() -> None:
        if expired := expire_scratch(store, time.time() - keep_seconds):
            log.info("deleted the segments and crops of %d runs", expired)

    pause = min(max(keep_seconds / 4, 1), _MAX_SWEEP_SECONDS)
    return repeating(sweep, pause, "a sweep failed, and the next will try again")
