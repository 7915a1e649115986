import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

import graphmem


def test_each_call_and_stage_is_a_span_with_no_text_in_it(folder):
    bodies = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.serve_forever, daemon=True).start()
        config = {
            "models": {"embedder": "hashing"},
            "tracing": {"endpoint": f"http://127.0.0.1:{collector.server_port}"},
        }
        with graphmem.open(folder, namespace="wombat", config=config) as client:
            client.remember("wombat-api depends on geo-cache.")
            client.recall("What does wombat-api depend on?", strategy="hybrid")
            with pytest.raises(graphmem.NotFoundError):
                client.get(key="wombat")
        collector.shutdown()
    batches = [each for body in bodies for each in ExportTraceServiceRequest.FromString(body).resource_spans]
    spans = {s.name.removeprefix("graphmem."): s for b in batches for scope in b.scope_spans for s in scope.spans}
    assert spans.keys() >= {"Remember", "redact", "embed", "extract", "commit", "Recall", "plan", "traverse", "search"}
    assert spans["search"].parent_span_id == spans["Recall"].span_id
    assert spans["GetMemory"].status.message == "MEMORY_NOT_FOUND" and b"wombat" not in b"".join(bodies)
