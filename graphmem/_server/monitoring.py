"""Logs and metrics. Neither holds stored text."""

import json
import logging
from datetime import UTC, datetime

import prometheus_client

from graphmem._client.remote import split_address
from graphmem.errors import FailedPreconditionError

_log = logging.getLogger("graphmem.calls")


class Monitor:
    def __init__(self, listen: str | None) -> None:
        registry = prometheus_client.CollectorRegistry()
        prometheus_client.ProcessCollector(registry=registry)
        # No label names a namespace or a caller: the metrics port has no authentication.
        self._calls = prometheus_client.Counter(
            "graphmem_calls", "Calls answered", ["call", "outcome"], registry=registry
        )
        self._seconds = prometheus_client.Histogram(
            "graphmem_call_seconds", "Time to answer", ["call"], registry=registry
        )
        self._http = None
        self.address: str | None = None
        if listen:
            host, port = split_address(listen)
            try:
                self._http, _ = prometheus_client.start_http_server(port, host.strip("[]"), registry)
            except OSError as error:
                raise FailedPreconditionError(
                    f"Cannot serve metrics on {listen}: {error.strerror}. Change server.metrics_listen.",
                    "CANNOT_LISTEN",
                ) from None
            self.address = f"{host}:{self._http.server_port}"

    def record(self, call: str, who: str | None, outcome: str, seconds: float) -> None:
        self._calls.labels(call, outcome).inc()
        self._seconds.labels(call).observe(seconds)
        _log.info(
            "call", extra={"fields": {"call": call, "who": who, "outcome": outcome, "ms": round(1000 * seconds, 1)}}
        )

    def stop(self) -> None:
        if self._http is not None:
            self._http.shutdown()
            self._http.server_close()


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        at = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        line = {"at": at, "level": record.levelname.lower(), "message": record.getMessage()}
        return json.dumps(line | getattr(record, "fields", {}))


def log_as_json(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines())
    logging.getLogger().addHandler(handler)
    logging.captureWarnings(True)  # or a library's warning would be a line that is not JSON
    logging.getLogger("graphmem").setLevel(level.upper())
