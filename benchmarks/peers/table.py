"""The targets, and the figures set against them."""

import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from graphmem._running.cores import usable_cores


class Row(NamedTuple):
    measure: str
    label: str
    ours: str  # each names a figure
    theirs: str
    peer: str
    target: float


ROWS = (
    Row("recall", "`recall` p50", "graphmem.recall", "plain.recall", "the plain stack", 0.5),
    Row("recall", "`recall` p50", "graphmem.recall", "mem0.recall", "mem0", 0.4),
    Row("remember", "One `remember`, p50", "graphmem.remember", "mem0.remember", "mem0", 0.6),
    Row("bulk", "`remember_many`", "graphmem.bulk", "plain.bulk", "the plain stack", 1.25),
    Row("bulk", "`remember_many`", "graphmem.bulk", "floor.bulk", "the floor", 1.3),
    Row("bulk", "`ingest`", "graphmem.ingest", "plain.bulk", "the plain stack", 1.25),
    Row("bulk", "`ingest`", "graphmem.ingest", "floor.ingest", "the floor", 1.3),
    Row("cold", "Cold start to an answer", "graphmem.cold", "mem0.cold", "mem0", 0.2),
    Row("cold", "The CLI through a server", "server.cli", "mem0.cold", "mem0", 0.07),
    Row("memory", "Server memory", "server.memory", "mem0.memory", "mem0", 1),
    Row("busy", "`recall` p95 during a bulk load, served", "server.busy", "server.idle", "idle", 3),
    Row("busy", "`recall` p95 during a bulk load, embedded", "embedded.busy", "embedded.idle", "idle", 3),
)
MEASURES = tuple(dict.fromkeys(row.measure for row in ROWS))


def table(figures: dict[str, float], measures: list[str]) -> Iterator[str]:
    yield "| Measure | graphmem | Against | Its figure | Ratio | Target | Met |"
    yield "|---|---|---|---|---|---|---|"
    for row in (row for row in ROWS if row.measure in measures):
        ours, theirs = figures[row.ours], figures.get(row.theirs)
        outcome = ["not run", "", f"{row.target}x", ""]
        if theirs is not None:
            ratio = ours / theirs
            outcome = [_shown(theirs, row), f"{ratio:.2f}x", f"{row.target}x", "yes" if ratio <= row.target else "no"]
        yield f"| {' | '.join([row.label, _shown(ours, row), row.peer, *outcome])} |"
    if "busy" in measures:
        served, embedded = figures["server.rate"], figures["embedded.rate"]
        yield f"\nUnder those questions the load stored {served:.0f} passages a second served, {embedded:.0f} embedded."


def hardware() -> str:
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{usable_cores()} cores of {model[1] if model else platform.machine()}, {gigabytes:.0f} GB, "
        f"{platform.system()}, Python {platform.python_version()}"
    )


def _shown(value: float, row: Row) -> str:
    if row.measure == "memory":
        return f"{value:.0f} MB"
    return f"{value:.1f} s" if value >= 1 else f"{value * 1000:.1f} ms"
