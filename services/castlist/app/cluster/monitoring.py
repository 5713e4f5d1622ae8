"""What an operator sees of a service: JSON logs, Prometheus metrics and health."""

import json
import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple

import prometheus_client as prometheus

from castlist_core.events import DeadLetter, Event, SegmentDone, SegmentEvent
from castlist_core.settings import Priority
from castlist_core.topics import Topic
from castlist_core.worker.child import Ending, Outcome
from castlist_core.worker.loop import Observer

log = logging.getLogger(__name__)

_BUCKETS = (0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 120, 600, 3600)
_REPEAT_SECONDS = 30


class _JsonLines(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            line["trace"] = self.formatException(record.exc_info)
        return json.dumps(line)


class _Unrepeated(logging.Filter):
    """Lets each message through once in a while."""

    def __init__(self) -> None:
        super().__init__()
        self._period = 0
        self._seen: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if (period := int(record.created // _REPEAT_SECONDS)) != self._period:
            self._period, self._seen = period, set()
        fresh = record.getMessage() not in self._seen
        self._seen.add(record.getMessage())
        return fresh


def log_as_json(service: str) -> None:
    """Libraries log only their errors: below that, urllib3 would quote signed addresses."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines(service))
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.getLogger("kafka.cluster").addFilter(_Unrepeated())  # it tells of a missing topic at each look
    for ours in ("castlist", "castlist_core"):
        logging.getLogger(ours).setLevel(logging.INFO)


class Monitor(Observer):
    """Logs and counts what one service's workers do."""

    def __init__(self, service: str) -> None:
        self._service = service
        self._registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=self._registry)
        ours: dict[str, Any] = {"namespace": "castlist", "registry": self._registry}

        def counter(name: str, meaning: str, *labels: str) -> prometheus.Counter:
            return prometheus.Counter(name, meaning, ["service", *labels], **ours)

        self._events = counter("events", "Calls of the handler, by how they ended.", "outcome")
        self._cpu = counter("handler_cpu_seconds", "CPU time of the handler.").labels(service)
        self._video = counter("video_seconds", "Seconds of video that this stage has done.").labels(service)
        self._dead = counter("dead_letters", "Events that were given up on.").labels(service)
        self._seconds = prometheus.Histogram(
            "handler_seconds", "Wall time of the handler.", ["service"], buckets=_BUCKETS, **ours
        ).labels(service)
        self._lag = prometheus.Gauge(
            "lag", "Events that the service has yet to handle.", ["service", "priority", "topic"], **ours
        )
        for outcome in Outcome:
            self._events.labels(service, outcome)

    def published(self, event: Event) -> None:
        if isinstance(event, SegmentEvent | SegmentDone):
            self._video.inc(event.segment.seconds)
        elif isinstance(event, DeadLetter):
            self._dead.inc()
            log.error("dead letter", extra={"fields": {"reason": event.reason}})

    def handled(self, service: str, event: Event, ending: Ending, seconds: float) -> None:
        self._events.labels(service, ending.outcome).inc()
        self._cpu.inc(ending.cpu_seconds)
        self._seconds.observe(seconds)
        details = {"reason": ending.reason, "trace": ending.trace}
        fields = {**event.subject, "seconds": round(seconds, 3), **{k: v for k, v in details.items() if v}}
        log.log(logging.WARNING if ending.reason else logging.INFO, ending.outcome, extra={"fields": fields})

    def set_lag(self, priority: Priority, by_topic: Mapping[Topic, int]) -> None:
        for topic, lag in by_topic.items():
            self._lag.labels(self._service, priority, topic).set(lag)

    def metrics(self) -> bytes:
        return prometheus.generate_latest(self._registry)


class Probes(NamedTuple):
    ready: Callable[[], bool]
    metrics: Callable[[], bytes]


@contextmanager
def answering(probes: Probes, host: str, port: int) -> Iterator[None]:
    """Serve `/healthz`, `/readyz` and `/metrics`. A service exits with its worker, so an answer is health."""

    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            status, body = HTTPStatus.OK, b""
            if self.path == "/metrics":
                body = probes.metrics()
            elif self.path == "/readyz" and not probes.ready():
                status = HTTPStatus.SERVICE_UNAVAILABLE
            elif self.path not in ("/healthz", "/readyz"):
                status = HTTPStatus.NOT_FOUND
            self.send_response(status)
            self.send_header("Content-Type", prometheus.CONTENT_TYPE_LATEST)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            """Probes come every few seconds, and would drown the log."""

    with ThreadingHTTPServer((host, port), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
