import json
import threading
import uuid
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import grpc
import pytest

import graphmem
from graphmem._cli.main import main
from graphmem._running.scope import current_scope
from graphmem._server.server import Server
from graphmem._settings.loading import load_settings
from graphmem._write.analysis import Analyser
from graphmem.v1 import admin_pb2, graph_pb2, memory_pb2, thread_pb2

PATIENCE = 120  # seconds; only a hang uses it up


def pytest_generate_tests(metafunc):
    """A test that takes `rpc` runs for each method in the descriptors."""
    if "rpc" in metafunc.fixturenames:
        files = [module.DESCRIPTOR for module in (admin_pb2, graph_pb2, memory_pb2, thread_pb2)]
        methods = [method for file in files for each in file.services_by_name.values() for method in each.methods]
        metafunc.parametrize("rpc", methods, ids=lambda method: method.name)


class Site:
    """A store with a real server. `owner` has its files, and so needs no token."""

    def __init__(self, folder, stack, server=(), **config):
        self.folder, self._stack = folder, stack
        config = {"models": {"embedder": "hashing"}, **config}
        self.server = Server(
            load_settings({**config, "store": folder, "server": {"listen": "127.0.0.1:0", **dict(server)}})
        )
        stack.callback(self.server.stop)
        self.address = self.server.address
        self.owner = stack.enter_context(graphmem.open(folder, config=config))
        self.channel = stack.enter_context(grpc.insecure_channel(self.address, [("grpc.enable_http_proxy", 0)]))

    def connect(self, namespace="default", **options):
        options = {"namespace": namespace, "timeout": PATIENCE, **options}
        return self._stack.enter_context(graphmem.connect(self.address, **options))

    def token(self, name, *grants):
        return self.owner.admin.create_token(name, grants=grants).secret

    def as_(self, name, *grants, namespace="acme"):
        return self.connect(namespace, token=self.token(name, *grants))

    def send(self, rpc, data, token=None):
        """Returns the status's name, and the bytes of the response or of the error."""
        call = self.channel.unary_unary(f"/{rpc.containing_service.full_name}/{rpc.name}")
        try:
            return "OK", call(data, timeout=PATIENCE, metadata=[("authorization", f"Bearer {token}")] if token else [])
        except grpc.RpcError as error:
            return error.code().name, error.details().encode()

    def files_holding(self, text):
        files = [file for file in self.folder.rglob("*") if file.is_file()]
        return [file.name for file in files if text.lower().encode() in file.read_bytes().lower()]


@contextmanager
def _sites(tmp_path_factory):
    with ExitStack() as stack:
        yield lambda **config: Site(tmp_path_factory.mktemp("site"), stack, **config)


@pytest.fixture
def serve(tmp_path_factory):
    with _sites(tmp_path_factory) as start:
        yield start


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Shared by a module. Its `admin` is a token for everything."""
    with _sites(tmp_path_factory) as start:
        started = start()
        started.admin = started.token("root", "admin:*")
        yield started


@pytest.fixture
def memory(site):
    """An admin's client for an empty namespace."""
    return site.connect(f"test-{uuid.uuid4().hex[:12]}", token=site.admin)


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHMEM_MODELS_EMBEDDER", "hashing")
    return lambda *arguments: Ran(main(list(map(str, arguments))), *capsys.readouterr())


class Gate:
    """Stands for a slow model: a write of text that says HOLD waits until the gate opens, or its caller goes."""

    def __init__(self):
        self.reached, self.opened, self.abandoned = threading.Event(), threading.Event(), threading.Event()

    def wait(self):
        self.reached.set()
        while not self.opened.wait(0.01):
            if not current_scope().is_wanted():
                self.abandoned.set()
                return


@pytest.fixture
def gate(serve, monkeypatch):
    gate, analyse = Gate(), Analyser.analyse

    def slowly(self, drafts):
        if any("HOLD" in draft.record.memory.text for draft in drafts):
            gate.wait()
        return analyse(self, drafts)

    monkeypatch.setattr(Analyser, "analyse", slowly)
    yield gate
    gate.opened.set()
