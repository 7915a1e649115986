import os
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack

import pytest

import graphmem

PATIENCE = 120  # seconds; only a hang uses it up


class Served:
    """A `graphmem serve` process with a folder of its own."""

    def __init__(self, folder, url):
        self.folder, self._url, self.address = folder, url, "127.0.0.1:0"
        self.launch()

    def launch(self):
        command = [sys.executable, "-m", "graphmem", "serve", "--store", self.folder, "--listen", self.address]
        settings = {"LEDGER_URL": self._url, "MODELS_EMBEDDER": "hashing", "SERVER_LOG_LEVEL": "warning"}
        settings["INDEXES_IN_MEMORY_WINDOWS"] = "0"  # so that each server has files to keep in step
        variables = {**os.environ, **{f"GRAPHMEM_{name}": value for name, value in settings.items()}}
        self.process = subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True)

    def ready(self):
        """Starts it again if it was stopped."""
        if self.process.poll() is not None:
            self.launch()
        if not self.process.stdout.closed:
            with self.process.stdout as output:
                self.address = output.readline().split()[-1]
        return self

    def stop(self):
        self.process.terminate()
        assert self.process.wait() == 0

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="module")
def url(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def serve(url, tmp_path_factory):
    with ExitStack() as stack:

        def start():
            served = Served(tmp_path_factory.mktemp("server"), url)
            stack.callback(served.kill)
            return served

        yield start


@pytest.fixture(scope="module")
def _pair(serve):
    return serve(), serve()  # together, so that they race to make the tables


@pytest.fixture
def servers(_pair):
    return [each.ready() for each in _pair]


@pytest.fixture
def connect():
    """Gives a client of the servers given, in a namespace that is the test's own."""
    namespace = f"test-{uuid.uuid4().hex[:12]}"
    with ExitStack() as stack:
        yield lambda *servers, **options: stack.enter_context(
            graphmem.connect([each.address for each in servers], namespace=namespace, timeout=PATIENCE, **options)
        )


@pytest.fixture
def eventually():
    def wait_until(condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return wait_until
