import json
import os
import signal
import subprocess
import sys
from http.client import HTTPConnection

import pytest

import graphmem
from graphmem._write.writer import Writer


def make_calls(client):
    client.remember("The walrus calls ledger-db.", tags=["walrus"], claims=[])
    with pytest.raises(graphmem.NotFoundError):
        client.get(key="walrus")
    with pytest.raises(graphmem.PermissionDeniedError):
        client.with_namespace("other").recall("walrus")


def test_metrics_count_calls_and_name_no_text_tenant_or_caller(serve):
    site = serve(server={"metrics_listen": "127.0.0.1:0"})
    make_calls(site.as_("noor", "write:acme"))
    with pytest.raises(graphmem.UnauthenticatedError):
        site.connect().recall("walrus")
    connection = HTTPConnection(site.server.monitor.address)
    connection.request("GET", "/metrics")
    page = connection.getresponse().read().decode()
    connection.close()
    for call, outcome in (("Remember", "ok"), ("Recall", "PERMISSION_DENIED"), ("Recall", "UNAUTHENTICATED")):
        assert f'graphmem_calls_total{{call="{call}",outcome="{outcome}"}} 1.0' in page
    assert 'graphmem_call_seconds_count{call="Remember"} 1.0' in page
    assert [word for word in ("walrus", "acme", "noor") if word in page] == []


@pytest.mark.skipif(os.name == "nt", reason="needs SIGTERM")
def test_serve_logs_one_json_object_a_line_with_no_text_or_token(cli):
    token = cli("tokens", "create", "noor", "write:acme").out.strip()
    command = [sys.executable, "-m", "graphmem", "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            with graphmem.connect(server.stdout.readline().split()[-1], namespace="acme", token=token) as client:
                make_calls(client)
        finally:
            server.send_signal(signal.SIGTERM)
        log = server.stderr.read()
    calls = [line for line in map(json.loads, log.splitlines()) if "call" in line]
    assert [(line["who"], line["call"], line["outcome"]) for line in calls] == [
        ("noor", "Remember", "ok"),
        ("noor", "GetMemory", "MEMORY_NOT_FOUND"),
        ("noor", "Recall", "PERMISSION_DENIED"),
    ]
    assert "walrus" not in log and token not in log


def test_a_bug_that_quotes_text_shows_it_to_neither_the_log_nor_the_caller(memory, monkeypatch, caplog):
    def fail(self, namespace, observations, prepared):
        raise KeyError(observations[0].text)

    monkeypatch.setattr(Writer, "remember", fail)
    with pytest.raises(graphmem.GraphmemError, match="KeyError") as failure:
        memory.remember("The walrus.")
    assert "KeyError" in caplog.text
    assert "walrus" not in caplog.text + str(failure.value)
