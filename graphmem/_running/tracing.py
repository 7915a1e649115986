"""OpenTelemetry spans, for a user who has configured an exporter. They hold names of calls and stages, and no text."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from graphmem._running.scope import current_scope
from graphmem.errors import FailedPreconditionError, GraphmemError


class Tracing:
    def __init__(self, endpoint: str | None) -> None:
        self._own = _exporting_to(endpoint) if endpoint else None

    def tracer(self) -> Any:
        """Ours, or that of a host program which has set one up."""
        provider = self._own or (api.get_tracer_provider() if (api := sys.modules.get("opentelemetry.trace")) else None)
        return provider.get_tracer("graphmem") if hasattr(provider, "add_span_processor") else None  # type: ignore[union-attr]

    def close(self) -> None:
        if self._own:
            self._own.shutdown()


@contextmanager
def span(name: str, headers: Mapping[str, str] | None = None) -> Iterator[None]:
    """`headers` may name the caller's own span."""
    if (tracer := current_scope().tracer) is None:
        yield
        return
    from opentelemetry.trace import StatusCode
    from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

    parent = TraceContextTextMapPropagator().extract(headers) if headers and "traceparent" in headers else None
    # An exception's message may quote stored text.
    quiet = {"record_exception": False, "set_status_on_exception": False}
    with tracer.start_as_current_span(f"graphmem.{name}", parent, **quiet) as started:
        try:
            yield
        except GraphmemError as error:
            started.set_status(StatusCode.ERROR, error.reason)
            raise


def _exporting_to(endpoint: str) -> Any:
    """Not the global provider, through which libraries would send spans of their own, with arguments in them."""
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        raise FailedPreconditionError("tracing.endpoint needs graphmem's extra `tracing`.", "EXTRA_MISSING") from None
    provider = TracerProvider(resource=Resource.create({"service.name": os.getenv("OTEL_SERVICE_NAME", "graphmem")}))
    url = endpoint.rstrip("/").removesuffix("/v1/traces") + "/v1/traces"
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(url)))
    return provider
