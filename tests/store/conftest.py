import subprocess
import sys

import pytest


@pytest.fixture
def folder(tmp_path):
    """Where the `embedded` client keeps its store."""
    return tmp_path / "store"


@pytest.fixture
def python():
    """Start a script in another process, which is killed when the test ends."""
    started = []

    def start(script, *arguments):
        command = [sys.executable, "-c", script, *map(str, arguments)]
        started.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture(autouse=True)
def _search_in_files(monkeypatch):
    """These tests are about LanceDB's files, which a small namespace would not have."""
    monkeypatch.setenv("GRAPHMEM_INDEXES_IN_MEMORY_WINDOWS", "0")
