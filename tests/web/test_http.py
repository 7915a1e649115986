import http.client
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

import graphmem
from graphmem._server.server import Server
from graphmem._settings.loading import load_settings
from graphmem._wire.methods import METHODS

ROOT = Path(__file__).parents[2]


def test_json_is_plain(tenant):
    note = {"text": "Hello.", "metadata": {"count": 3}, "occurred_at": "2025-03-01T10:00:00+01:00"}
    assert tenant.post("Remember", namespace=tenant.namespace, observations=[note]).json()["results"][0]["version"] == 1
    wanted = {"metadata": {"count": {"$gt": 2}}}
    (memory,) = tenant.post("ListMemories", namespace=tenant.namespace, filter=wanted).json()["memories"]
    assert (memory["metadata"], memory["occurred_at"], memory["tags"]) == ({"count": 3}, "2025-03-01T09:00:00Z", [])


@pytest.mark.parametrize(
    ("call", "body", "status", "reason"),
    [
        ("Forget", {"filter": {"colour": "red"}}, 400, "UNKNOWN_FIELD"),
        ("Recall", {"query": 3}, 400, "INVALID_ARGUMENT"),
        ("GetMemory", {"id": "none"}, 404, "MEMORY_NOT_FOUND"),
        ("Purge", {}, 403, "PERMISSION_DENIED"),
        ("Dance", {}, 404, "NO_SUCH_CALL"),
    ],
)
def test_an_error_has_its_status_and_its_reason(tenant, call, body, status, reason):
    response = tenant.post(call, **body, **({} if call == "Purge" else {"namespace": tenant.namespace}))
    assert (response.status_code, response.json()["reason"]) == (status, reason)


@pytest.mark.parametrize("path", ["/v1/Status", "/mcp", "/a2a", "/page/scene", "/page/lead"])
def test_it_needs_a_token_and_keeps_other_sites_out(tenant, path):
    def status(**headers):
        return httpx.post(tenant.url + path, json={}, headers=headers).status_code

    assert status() == status(authorization="Bearer wrong") == 401
    for headers in ({"origin": "http://shop.test"}, {"origin": "null"}, {"host": "shop.test"}):
        assert status(**headers, **tenant.headers) == 403


def test_a_body_past_the_limit_is_refused_unread(tenant):
    connection = http.client.HTTPConnection(tenant.url.removeprefix("http://"))
    connection.request("POST", "/v1/Remember", headers={**tenant.headers, "content-length": str(10**9)})
    assert json.load(connection.getresponse())["reason"] == "LIMIT_EXCEEDED"
    connection.close()


def test_http_beyond_loopback_needs_tokens_too(tmp_path):
    with pytest.raises(graphmem.FailedPreconditionError, match="without authentication"):
        Server(load_settings({"store": tmp_path, "server": {"listen": "127.0.0.1:0", "http": "0.0.0.0:0"}}))


def test_the_document_has_every_call_and_the_server_keeps_to_it(new_tenant, tmp_path):
    tenant = new_tenant()
    tenant.token = tenant.owner.admin.create_token("fuzzer", grants=["admin:default"]).secret
    document = httpx.get(f"{tenant.url}/openapi.json").json()
    assert document["paths"].keys() == {f"/v1/{method.name}" for method in METHODS.values()}
    assert "all or none" in document["paths"]["/v1/Remember"]["post"]["description"]
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = f"--checks {checks} --phases fuzzing --max-examples 6 --seed 1 --suppress-health-check all".split()
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{tenant.url}/openapi.json", *options]
    header = ["--header", f"Authorization: Bearer {tenant.token}"]
    ran = subprocess.run([*command, *header], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout[-4000:]


@pytest.fixture(scope="module")
def open_url(tmp_path_factory):
    """A server as the docs start it, with no tokens."""
    where = {"listen": "127.0.0.1:0", "http": "127.0.0.1:0"}
    server = Server(load_settings({"store": tmp_path_factory.mktemp("open"), "server": where}))
    yield server.http_url
    server.stop()


@pytest.mark.parametrize("page", ["README.md", "docs/server.md"])
def test_each_curl_line_of_the_docs_works(open_url, page):
    lines = re.findall(r"(?ms)^curl .*?[^\\]$", (ROOT / page).read_text())
    for line in lines:
        command = line.replace("http://127.0.0.1:7718", open_url).replace("curl ", "curl --silent --fail ", 1)
        assert "error" not in json.loads(subprocess.run(command, shell=True, check=True, capture_output=True).stdout)
    assert lines


@pytest.mark.parametrize("page", ["docs/mcp.md", "docs/a2a.md"])
def test_each_example_that_calls_a_server_works(open_url, page):
    (code,) = [c for c in re.findall(r"(?ms)^```python\n(.*?)^```", (ROOT / page).read_text()) if ":7718" in c]
    exec(code.replace("http://127.0.0.1:7718", open_url), {})


@pytest.mark.skipif(not shutil.which("npm"), reason="npm is not on PATH")
def test_the_typescript_example_runs_on_a_generated_client(open_url, tmp_path):
    folder = shutil.copytree(ROOT / "examples/typescript", tmp_path / "example")
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--no-fund"], cwd=folder, check=True)
    environment = {**os.environ, "GRAPHMEM_URL": open_url}
    ran = subprocess.run(["npm", "start", "--silent"], cwd=folder, env=environment, capture_output=True, text=True)
    assert "ticket-web" in ran.stdout and "ticket-web calls fare-rules." in ran.stdout, ran.stdout + ran.stderr
