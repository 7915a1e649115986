"""The endpoint as the reader, against a stand-in for an OpenAI-compatible endpoint."""

import json
import threading
import time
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
        endpoint.may_answer.wait()
        reading = json.dumps({"names": [{"name": "oven", "type": "service"}], "claims": endpoint.claims})
        content = endpoint.content or f"<think>{{hm}}</think> Here you are:\n```json\n{reading}\n```"
        is_refused = endpoint.refuses_schemas and "response_format" in endpoint.requests[-1][2]
        self.send_response(400 if is_refused else endpoint.status)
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
        server.may_answer, server.refuses_schemas = threading.Event(), False
        server.may_answer.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.may_answer.set()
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


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_write_returns_at_once_and_is_read_in_the_background(store, endpoint):
    endpoint.may_answer.clear()
    endpoint.claims = [CLAIM | {"since": "2024-01-01"}]
    stored = store.remember(TEXT)
    assert store.recall("grist").hits[0].memory.id == stored.id and store.reading.progress().waiting == 1
    endpoint.may_answer.set()
    assert store.reading.wait().read == 1
    (fact,) = store.facts()
    assert (fact.subject, fact.subject_type, fact.valid_from.year) == ("oven", "service", 2024)
    assert (fact.evidence[0].sentence, fact.evidence[0].reader) == (CLAIM["sentence"], "small")
    ((path, headers, body),) = endpoint.requests
    assert (path, headers["Authorization"], body["model"]) == ("/v1/chat/completions", "Bearer sesame", "small")


def test_malformed_claims_are_dropped(store, endpoint):
    endpoint.claims = [CLAIM | {"predicate": ["calls"]}, CLAIM | {"subject": 7}, None, "claim", {}]
    store.remember(TEXT)
    assert store.reading.wait().read == 1 and triples(store) == []


@pytest.mark.parametrize("day", ["2019-01-01", "0002-01-01", "soon", 2024])
def test_a_date_that_the_text_does_not_give_is_dropped_from_its_claim(store, endpoint, day):
    endpoint.claims = [CLAIM | {"since": day, "sentence": "The mill is grist to the oven."}]
    store.remember("The mill is grist to the oven.", occurred_at="2025-01-01")
    store.reading.wait()
    assert [fact.valid_from.year for fact in store.facts()] == [2025]


@pytest.mark.parametrize("status", [500, 302])
def test_an_outage_keeps_the_local_facts_and_is_retried(store, endpoint, status):
    endpoint.status = status
    store.remember(f"ticket-web calls fare-rules. {TEXT}")
    until(lambda: store.reading.progress().problem)
    assert ("ticket-web", "calls", "fare-rules") in triples(store)
    endpoint.status = 200
    assert store.reading.wait().read == 1
    assert {path for path, *_ in endpoint.requests} == {"/v1/chat/completions"}


def test_a_reply_that_is_no_reading_keeps_the_local_facts(store, endpoint):
    endpoint.content = "I cannot help."
    store.remember("ticket-web calls fare-rules.")
    until(lambda: len(endpoint.requests) > 1 or store.reading.progress().problem)
    assert store.reading.progress().read == 0 and triples(store) == [("ticket-web", "calls", "fare-rules")]


def test_nothing_is_sent_past_the_spending_cap(settings, endpoint, tmp_path):
    capped = {"url": settings["url"], "daily_tokens": 100}
    with graphmem.open(tmp_path, config={"extraction": {"endpoint": capped}}) as client:
        client.remember(TEXT)
        until(lambda: "daily_tokens" in (client.reading.progress().problem or ""))
    assert endpoint.requests == []


def test_work_that_was_in_flight_is_resumed_by_the_next_process(settings, endpoint, tmp_path):
    config = {"extraction": {"endpoint": {"url": settings["url"]}}}
    endpoint.may_answer.clear()
    with graphmem.open(tmp_path, config=config) as client:
        client.remember(TEXT)
        until(lambda: endpoint.requests)
    endpoint.may_answer.set()
    with graphmem.open(tmp_path, config=config) as client:
        assert client.reading.wait().read == 1 and triples(client) == [("oven", "depends_on", "mill")]


def test_text_with_explicit_claims_is_not_sent(store, endpoint):
    store.remember(TEXT, claims=[])
    store.admin.reextract()
    assert store.reading.wait().waiting == 0 and endpoint.requests == []


def test_a_missing_key_is_refused(settings, tmp_path, monkeypatch):
    monkeypatch.delenv("ENDPOINT_KEY", raising=False)
    with pytest.raises(graphmem.InvalidArgumentError, match="ENDPOINT_KEY"):
        graphmem.open(tmp_path, config={"extraction": {"endpoint": settings}})


def test_an_endpoint_that_refuses_a_schema_is_asked_without_one(store, endpoint):
    endpoint.refuses_schemas = True
    store.remember(TEXT)
    assert store.reading.wait().read == 1 and triples(store) == [("oven", "depends_on", "mill")]
