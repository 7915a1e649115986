"""Clocks and gauges."""

import os
import resource
import subprocess
import time
from collections.abc import Callable, Iterable
from functools import partial
from statistics import median, quantiles

CPU_VARIABLE = "PEERS_CPU_TIME"


def seconds(work: Callable[[], object]) -> float:
    started = _now()
    work()
    return _now() - started


def median_seconds(work: Callable[[str], object], texts: Iterable[str]) -> float:
    return median(seconds(partial(work, text)) for text in texts)


def p95(values: list[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]


def resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def _now() -> float:
    if not os.environ.get(CPU_VARIABLE):
        return time.perf_counter()
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
