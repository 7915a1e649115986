import uuid
from dataclasses import dataclass

import httpx
import pytest

import graphmem
from graphmem._server.server import Server
from graphmem._settings.loading import load_settings


@dataclass
class Tenant:
    server: Server
    namespace: str
    token: str
    owner: graphmem.Client

    @property
    def url(self):
        return self.server.http_url

    @property
    def headers(self):
        return {"authorization": f"Bearer {self.token}"}

    def post(self, call, headers=None, **body):
        return httpx.post(f"{self.url}/v1/{call}", json=body, headers=self.headers | (headers or {}), timeout=120)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One running server that needs tokens, and its owner."""
    where = {"listen": "127.0.0.1:0", "http": "127.0.0.1:0"}
    server = Server(load_settings({"store": tmp_path_factory.mktemp("web"), "server": where}))
    with graphmem.connect(server.address) as first:
        secret = first.admin.create_token("owner", grants=["admin:*"]).secret
    with graphmem.connect(server.address, token=secret, timeout=300) as owner:
        yield server, owner
    server.stop()


@pytest.fixture
def new_tenant(site):
    def make(role="write"):
        server, owner, name = *site, f"t{uuid.uuid4().hex[:8]}"
        secret = owner.admin.create_token(name, grants=[f"{role}:{name}"]).secret
        return Tenant(server, name, secret, owner.with_namespace(name))

    return make


@pytest.fixture
def tenant(new_tenant):
    return new_tenant()
