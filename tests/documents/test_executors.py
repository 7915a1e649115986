"""Processes and a real Dask cluster store what one thread does."""

import json
import os
import socket
import subprocess
import sys
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest

import graphmem
from graphmem._client import batches
from graphmem._client.ingestion import cluster, mapping, sync
from graphmem._client.ingestion.executors import InProcesses
from graphmem._client.ingestion.mapping import mapped
from graphmem._client.ingestion.step import Job, Result, Step
from graphmem._documents.discovery import Located
from graphmem._documents.loading import Loaded
from graphmem._wire import limits

EXAMPLE = Path(__file__).parents[2] / "examples" / "tramline"


@pytest.fixture(autouse=True)
def a_task_for_each_file(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 1)


def contents(folder, **options):
    with graphmem.open(folder) as client:
        report = client.ingest(EXAMPLE, occurred_at="2026-01-05", **options)
        memories = [(m.source, m.line, m.text, m.kind, m.occurred_at) for m in client.memories()]
        facts = [(f.subject, f.predicate, f.object, f.valid_from, f.valid_to) for f in client.facts(history=True)]
        best = client.recall("how to bring the cache back", strategy="semantic").hits[0].memory.text
    return report, memories, facts, best


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    expected = contents(tmp_path_factory.mktemp("local"))
    assert len(expected[0].added) > 5 and len(expected[2]) > 10
    return expected


@pytest.fixture
def dask(tmp_path):
    """Starts `dask` with some arguments, on loopback."""
    pytest.importorskip("distributed")
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def scheduler(dask):
    from distributed import Client

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    dask("scheduler", "--port", str(port))
    with Client(f"tcp://127.0.0.1:{port}", timeout=120, set_as_default=False) as client:
        yield client


def test_two_workers_store_the_same_also_when_one_is_killed(tmp_path, dask, scheduler, local):
    address = scheduler.scheduler.address
    workers = [dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    scheduler.wait_for_workers(2, timeout=120)
    assert contents(tmp_path / "whole", cluster=address) == local

    def kill_midway(progress):
        if progress.done >= 2:
            workers[0].kill()

    assert contents(tmp_path / "killed", cluster=address, progress=kill_midway) == local
    workers[0].wait(timeout=30)  # a killed process takes a moment to go
    assert workers[0].poll() is not None


def test_a_cluster_without_workers_is_an_error(embedded, scheduler, monkeypatch):
    monkeypatch.setattr(cluster, "_WITHOUT_WORKERS_SECONDS", 1)
    with pytest.raises(graphmem.UnavailableError, match="dask worker"):
        embedded.ingest(EXAMPLE, cluster=scheduler.scheduler.address)


def test_a_cluster_through_a_server_is_refused(server_address):
    with graphmem.connect(server_address) as client, pytest.raises(graphmem.InvalidArgumentError, match="server"):
        client.ingest(EXAMPLE, cluster="tcp://127.0.0.1:1")


def test_processes_store_the_same(tmp_path, local, monkeypatch):
    monkeypatch.setattr(sync.Sync, "_executor", lambda *_: InProcesses(2))
    assert contents(tmp_path) == local


def test_a_file_that_kills_its_worker_is_skipped_and_the_rest_go_on():
    class Fatal(Step):
        def task(self, jobs, *, is_local):
            return partial(os._exit, 1) if jobs[0].file.name == "b.md" else super().task(jobs, is_local=is_local)

    now = datetime.now(UTC)
    jobs = [Job(Located(f"/{n}.md", f"{n}.md", False), Loaded("Words.", n, now), None, now, now) for n in "abc"]
    executor = InProcesses(2)
    try:
        results = [result for some in mapped(Fatal(None, "default"), jobs, executor) for result in some]
    finally:
        executor.close()
    assert [(result.chunks, bool(result.reason)) for result in results] == [(1, False), (0, True), (1, False)]


def test_commits_grow_to_a_bound_and_keep_the_order(monkeypatch):
    monkeypatch.setattr(mapping, "_GROUP_BYTES", 100)
    monkeypatch.setattr(mapping, "_GROUP_GROWTH", 3)
    results = [Result(number, bytes(500 if number == 20 else 10)) for number in range(23)]
    groups = list(mapping.grouped([result] for result in results))
    assert [len(group) for group in groups] == [1, 3, 10, 6, 1, 2]
    assert [result for group in groups for result in group] == results


def test_a_commit_holds_no_more_files_than_a_request_may():
    groups = mapping.grouped([Result(None, bytes(10))] * 256 for _ in range(20))
    assert max(map(len, groups)) <= limits.BATCH


def test_a_refused_file_costs_the_rest_of_its_commit_nothing(embedded, tmp_path):
    embedded.remember("The limit is 5.", key="limit")
    for number in range(8):
        row = {"text": "The limit is 6.", "key": "limit", "trust": "untrusted"} if number == 6 else {"text": "Fine."}
        (tmp_path / f"{number}.jsonl").write_text(json.dumps(row))
    report = embedded.ingest(sorted(tmp_path.glob("*.jsonl")))
    assert len(report.added) == 7
    assert [Path(file.source).name for file in report.skipped] == ["6.jsonl"]
