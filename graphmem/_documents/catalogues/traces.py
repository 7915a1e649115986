"""OpenTelemetry traces, as OTLP JSON: who really calls whom. No statement, URL or other attribute is kept."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from graphmem._documents.catalogues.entries import Link, Named, entry, line_of
from graphmem._documents.parsed import TRACED, Parsed

_KINDS = {"2": "SERVER", "3": "CLIENT", "4": "PRODUCER", "5": "CONSUMER"}
_READS = re.compile(r"(?i)\s*(?:select|find|[hm]?get|query|scan|search|count)")
_WRITES = re.compile(r"(?i)\s*(?:insert|update|delete|[hm]?set|put|upsert|merge)")
_NO_NAME = re.compile(r"localhost|[\d.]+|.*[:/].*|unknown_service.*|")


class _Span(NamedTuple):
    service: str
    kind: str
    id: tuple[str, str]
    parent: tuple[str, str]
    ended: datetime
    attributes: dict[str, str]

    def first(self, *keys: str) -> str:
        return next((self.attributes[key] for key in keys if self.attributes.get(key)), "")


def read(batches: Sequence[Any], text: str) -> Parsed:
    spans = [span for batch in batches for span in _spans(batch)]
    by_id, services = {span.id: span for span in spans}, {span.service for span in spans}
    answered = {span.parent for span in spans if span.parent in by_id and by_id[span.parent].service != span.service}
    seen: dict[str, dict[tuple[str, Named], datetime]] = defaultdict(dict)
    active: dict[str, datetime] = {}
    for span in sorted(spans, key=lambda span: span.ended):
        active[span.service] = span.ended
        if use := _use(span, services, is_answered=span.id in answered):
            seen[span.service][use] = span.ended
        parent = by_id.get(span.parent)
        is_message = span.kind == "CONSUMER" or (parent is not None and parent.kind == "PRODUCER")
        if parent and parent.service != span.service and not is_message:
            seen[parent.service]["calls", Named(span.service, "service")] = span.ended
    chunks = []
    for name, last in sorted(active.items()):
        this = Named(name, "service")
        links = [Link(this, *use, f"last seen {at:%Y-%m-%d %H:%M} UTC.") for use, at in seen[name].items()]
        attributes = {"Last seen": f"{last:%Y-%m-%dT%H:%M:%SZ}"}
        chunks.append(entry(this, "a service in traces", line_of(name, text), links, attributes, tag=TRACED))
    latest = max(active.values(), default=None)
    return Parsed(chunks, latest if latest and latest.year > 1970 else None)


def _use(span: _Span, services: set[str], *, is_answered: bool) -> tuple[str, Named] | None:
    """What a span reaches that sends no spans of its own."""
    peer = _name_of(span.first("peer.service", "server.address", "net.peer.name"), services)
    if system := span.first("db.system.name", "db.system"):
        operation = span.first("db.operation.name", "db.operation", "db.query.text", "db.statement")
        predicate = "reads_from" if _READS.match(operation) else "writes_to" if _WRITES.match(operation) else ""
        name = peer.partition(".")[0] or _name_of(span.first("db.namespace", "db.name"), services) or system
        return predicate or "depends_on", Named(name, "datastore")
    if topic := span.first("messaging.destination.name", "messaging.destination", "messaging.source.name"):
        operation = span.first("messaging.operation.type", "messaging.operation")
        is_sent = span.kind == "PRODUCER" or operation in ("publish", "send", "create")
        is_passing = span.first("messaging.destination.temporary", "messaging.destination.anonymous") == "True"
        return None if is_passing else ("publishes_to" if is_sent else "consumes_from", Named(topic, "topic"))
    if span.kind != "CLIENT" or is_answered:
        return None
    address = re.match(r"\w+://(?:[^/]*@)?([^/:?#]+)", span.first("url.full", "http.url"))
    peer = peer or _name_of(address[1] if address else "", services)
    return ("calls", Named(peer, "external" if "." in peer else None)) if peer else None


def _name_of(host: str, services: set[str]) -> str:
    host = re.sub(r":\d+$", "", host)
    first = host.partition(".")[0]
    is_inside = ".svc" in host or (first in services and host.count(".") == 1)
    return "" if _NO_NAME.fullmatch(host) else first if is_inside else host


def _spans(batch: Any) -> Iterator[_Span]:
    for resource in _get(batch, "resourceSpans") or batch.get("batches") or ():
        service = _attributes(resource.get("resource") or {}).get("service.name", "")
        scopes = _get(resource, "scopeSpans") or _get(resource, "instrumentationLibrarySpans") or ()
        for span in (span for scope in scopes for span in scope.get("spans") or () if not _NO_NAME.fullmatch(service)):
            kind, trace = str(span.get("kind")).removesuffix(".0"), _get(span, "traceId")
            nanoseconds = int(_get(span, "endTimeUnixNano") or _get(span, "startTimeUnixNano") or 0)
            ids = (trace, _get(span, "spanId") or ""), (trace, _get(span, "parentSpanId") or "-")
            ended = datetime.fromtimestamp(nanoseconds // 10**9, UTC)
            yield _Span(service, _KINDS.get(kind, kind.removeprefix("SPAN_KIND_")), *ids, ended, _attributes(span))


def _attributes(holder: Any) -> dict[str, str]:
    pairs = holder.get("attributes") or ()
    return {each["key"]: str(next(filter(None, (each.get("value") or {}).values()), "")) for each in pairs}


def _get(holder: Any, name: str) -> Any:
    """Protobuf's JSON may keep the names of the fields as they were declared."""
    return holder.get(name) or holder.get(re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name))
