"""Times graphmem against its peers on the same texts, embedding model and cores. For Linux and macOS.

    python benchmarks/peers DATA... --mem0-python ../mem0/bin/python

DATA holds, at any depth, corpus.jsonl ({"title", "text"}) and questions.jsonl ({"question"}). The peers are:

- the plain stack: sentence-transformers with LanceDB's hybrid search;
- mem0 with infer=False, a local Qdrant and no telemetry;
- the floor: graphmem's embedding and parsing alone.

Each runs in a process of its own. A bulk load is timed until the first question is answered, with the models already
loaded. Memory is what is resident after loading and answering. mem0 needs an environment of its own:

    python -m venv ../mem0
    ../mem0/bin/pip install "mem0ai[nlp]==2.2.1" sentence-transformers
    ../mem0/bin/python -m spacy download en_core_web_sm
"""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from table import MEASURES, ROWS, hardware, table
from timing import CPU_VARIABLE, seconds
from workload import Workload

import graphmem
import graphmem_extractors

_COLD_STARTS = 3
_FETCH_MODELS = """
import contenders, sentence_transformers
from graphmem._models.sentence_embedder import cached_or_fetched
cached_or_fetched(sentence_transformers.SentenceTransformer, contenders.MODEL, None, "cpu")
"""
_QUIET = {
    "MEM0_TELEMETRY": "False",
    "ANONYMIZED_TELEMETRY": "False",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}


class Run:
    def __init__(self, scratch: Path, measures: list[str], mem0_python: str | None) -> None:
        self._scratch, self._measures, self._mem0_python = scratch, measures, mem0_python
        self._wanted = {name for row in ROWS if row.measure in measures for name in (row.ours, row.theirs)}
        self._figures: dict[str, float] = {}

    def figures(self) -> dict[str, float]:
        self._note("graphmem", "fill")
        for owner, trial, contender in (
            ("plain", "fill", "plain"),
            ("floor", "floor", "graphmem"),
            ("server", "serve", "graphmem"),
            ("embedded", "disturb", "graphmem"),
            ("mem0", "fill", "mem0"),
        ):
            if any(name.startswith(owner) for name in self._wanted) and (owner != "mem0" or self._mem0_python):
                self._note(owner, trial, contender)
        if "bulk" in self._measures:
            self._note("graphmem", "ingest")
        for name in ("graphmem", "mem0") if "cold" in self._measures else ():
            if name != "mem0" or self._mem0_python:
                self._figures[f"{name}.cold"] = median(self._cold_start(name) for _ in range(_COLD_STARTS))
        return self._figures

    def _note(self, owner: str, trial: str, contender: str = "graphmem") -> None:
        figures = {f"{owner}.{name}": value for name, value in self._trial(trial, contender).items() if name != "at"}
        print(*(f"  {name} {value:.4g}" for name, value in figures.items()), file=sys.stderr)  # in case it is stopped
        self._figures |= figures

    def _cold_start(self, contender: str) -> float:
        if os.environ.get(CPU_VARIABLE):
            return seconds(lambda: self._trial("answer_once", contender))
        started = time.time()
        return self._trial("answer_once", contender)["at"] - started

    def _trial(self, trial: str, contender: str) -> dict[str, float]:
        print(f"{contender}: {trial}", file=sys.stderr)
        python = self._mem0_python if contender == "mem0" else sys.executable
        command = [str(python), str(Path(__file__).with_name("trials.py")), trial, contender, str(self._scratch)]
        offline = os.environ | {"HF_HUB_OFFLINE": "1"}  # or a peer's start-up would include asking the hub
        done = subprocess.run([*command, *self._measures], capture_output=True, text=True, env=offline, check=False)
        if done.returncode:
            raise SystemExit(f"{done.stderr}\nThe trial {trial} of {contender} failed.")
        figures: dict[str, float] = json.loads(done.stdout.splitlines()[-1])
        return figures


def main() -> None:
    parser = argparse.ArgumentParser("peers", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", nargs="+", type=Path, metavar="DATA")
    parser.add_argument("--mem0-python", metavar="PATH", help="without it, mem0 is not run")
    parser.add_argument("--passages", type=int, default=2_000)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine; unfair to torch, which spins")
    given = parser.parse_args()
    work, load = Workload.sampled(given.data, given.passages), os.getloadavg()[0]
    os.environ.update(_QUIET | {CPU_VARIABLE: "1" if given.cpu_time else ""})
    subprocess.run([sys.executable, "-m", "graphmem", "models", "pull"], check=True, stdout=sys.stderr)
    subprocess.run([sys.executable, "-c", _FETCH_MODELS], check=True, cwd=Path(__file__).parent)
    with tempfile.TemporaryDirectory() as scratch:
        for package in (graphmem, graphmem_extractors):  # as pip has done for the peers
            compileall.compile_dir(package.__path__[0], quiet=1)
        work.write(Path(scratch))
        figures = Run(Path(scratch), given.only, given.mem0_python).figures()
    print(*table(figures, given.only), sep="\n")
    clock = "CPU time" if given.cpu_time else "Wall time"
    print(f"\n{clock} at {given.passages:,} passages, on {hardware()}. The load average before the run was {load:.1f}.")


if __name__ == "__main__":
    main()
