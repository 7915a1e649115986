"""How `graphmem ingest` scales: one copy of a folder's Markdown against ten, and a second run against the first.

Linux only, as it reads /proc. Each copy gets words of its own, so that no chunk is embedded only once for all of them.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path


def copy_pages(source: Path, target: Path, copies: int) -> None:
    for number in range(copies):
        for page in source.rglob("*.md"):
            copy = target / str(number) / page.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(re.sub(r"(?m)^(#+ .*)$", rf"\1 {number}", page.read_text("utf-8")), "utf-8")


def megabytes_with_children(pid: int) -> float:
    with suppress(OSError, StopIteration):
        own = next(line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if "VmRSS" in line)
        children = [
            child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
        ]
        return int(own.split()[1]) / 1024 + sum(megabytes_with_children(int(child)) for child in children)
    return 0


def ingest(folder: Path, store: Path) -> tuple[float, float]:
    """Seconds, and the peak of memory with the workers'."""
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen([sys.executable, "-m", "graphmem", "ingest", str(folder), "--store", str(store)]) as run:
        while run.poll() is None:
            peak = max(peak, megabytes_with_children(run.pid))
            time.sleep(0.1)
    if run.returncode:
        sys.exit(run.returncode)
    return time.perf_counter() - started, peak


def main(source: Path, scratch: Path) -> None:
    runs = {}
    for copies in (1, 10):
        copy_pages(source, scratch / f"pages-{copies}", copies)
        runs[copies] = ingest(scratch / f"pages-{copies}", scratch / f"store-{copies}")
        again, _ = ingest(scratch / f"pages-{copies}", scratch / f"store-{copies}")
        seconds, peak = runs[copies]
        print(f"x{copies}: {seconds:.1f} s, {peak:.0f} MB; a second run takes {again / seconds:.1%}", flush=True)
    print(f"At ten times the documents: time {runs[10][0] / runs[1][0]:.1f}x, memory {runs[10][1] / runs[1][1]:.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with tempfile.TemporaryDirectory() as folder:
        main(parser.parse_args().folder, Path(folder))
