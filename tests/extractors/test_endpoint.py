"""The optional extractor, against a stand-in for an OpenAI-compatible endpoint."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import graphmem

TEXT = "Since 2024 the mill has been grist to the oven. Nobody minds."
CLAIM = {"subject": "oven", "predicate": "depends_on", "object": "mill", "sentence": TEXT.split(" Nobody")[0]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        endpoint = self.server
        endpoint.requests.append(
            (self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        )
        content = endpoint.content or f"Here you are:\n```json\n{json.dumps({'claims': endpoint.claims})}\n```"
        self.send_response(endpoint.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": content}}]}).encode())

    def do_GET(self):
        self.server.requests.append((self.path, self.headers, None))
        self.send_error(404)

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.claims, server.status, server.content = [], [CLAIM], 200, None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def settings(endpoint):
    return {"url": f"http://127.0.0.1:{endpoint.server_port}/v1", "model": "small", "key_variable": "ENDPOINT_KEY"}


@pytest.fixture
def store(settings, tmp_path, monkeypatch):
    monkeypatch.setenv("ENDPOINT_KEY", "sesame")
    with graphmem.open(tmp_path / "store", config={"extraction": {"endpoint": settings}}) as client:
        yield client


def triples(client):
    return [(fact.subject, fact.predicate, fact.object) for fact in client.facts()]


def test_a_claim_that_the_text_bears_out_becomes_a_fact(store, endpoint):
    endpoint.claims = [CLAIM | {"valid_from": "2024-01-01", "subject_type": "service", "object_type": "made-up"}]
    assert store.remember(TEXT).warnings == ()
    (fact,) = store.facts()
    assert (fact.subject, fact.subject_type, fact.valid_from.year) == ("oven", "service", 2024)
    assert fact.object_type != "made-up"
    assert fact.evidence[0].sentence == CLAIM["sentence"]
    ((path, headers, body),) = endpoint.requests
    assert (path, headers["Authorization"], body["model"]) == ("/v1/chat/completions", "Bearer sesame", "small")


def test_unfounded_and_malformed_claims_are_dropped(store, endpoint):
    changes = [
        {"sentence": "The oven depends on the mill."},
        {"sentence": "Nobody minds."},
        {"object": "bakery"},
        {"object": "mil"},
        {"predicate": "adores"},
        {"predicate": ["calls"]},
        {"subject": 7},
    ]
    endpoint.claims = [*(CLAIM | change for change in changes), None, "claim", {}]
    assert store.remember(TEXT).warnings == ()
    assert triples(store) == []


@pytest.mark.parametrize("day", ["2019-01-01", "0002-01-01", "soon", 2024])
def test_a_date_that_the_text_does_not_give_is_dropped_from_its_claim(store, endpoint, day):
    endpoint.claims = [CLAIM | {"valid_from": day}]
    store.remember(TEXT, occurred_at="2025-01-01")
    assert [fact.valid_from.year for fact in store.facts()] == [2025]


@pytest.mark.parametrize(("status", "content"), [(500, None), (302, None), (200, "I cannot help."), (200, "{}")])
def test_a_failure_loses_no_memory_and_reextraction_makes_it_good(store, endpoint, status, content):
    endpoint.status, endpoint.content = status, content
    stored = store.remember(TEXT)
    assert "reextract" in stored.warnings[0] and store.recall("grist").hits[0].memory.id == stored.id
    assert triples(store) == [] and {path for path, *_ in endpoint.requests} == {"/v1/chat/completions"}
    endpoint.status, endpoint.content = 200, None
    assert store.admin.reextract().facts_after == 1


def test_a_failure_during_reextraction_erases_no_fact(store, endpoint):
    store.remember(TEXT)
    endpoint.status = 503
    assert store.admin.reextract().warnings and triples(store) == [("oven", "depends_on", "mill")]


def test_text_with_explicit_claims_is_not_sent(store, endpoint):
    store.remember(TEXT, claims=[])
    store.admin.reextract()
    assert endpoint.requests == []


@pytest.mark.parametrize(("change", "words"), [({}, "ENDPOINT_KEY"), ({"model": None}, "model")])
def test_incomplete_settings_are_refused(settings, tmp_path, monkeypatch, change, words):
    monkeypatch.delenv("ENDPOINT_KEY", raising=False)
    with pytest.raises(graphmem.InvalidArgumentError, match=words):
        graphmem.open(tmp_path, config={"extraction": {"endpoint": settings | change}})
