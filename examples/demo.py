"""Ingest a folder, serve it, and ask one question of each strategy over gRPC: `python examples/demo.py [FOLDER]`."""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import graphmem

EXAMPLE = Path(__file__).parent / "tramline"
GRAPHMEM = [sys.executable, "-m", "graphmem"]


def run(*arguments: str) -> None:
    print("\n$ graphmem", *(f'"{each}"' if " " in each else each for each in arguments), flush=True)
    # 3 means that a file was skipped, which the command has already reported.
    if (status := subprocess.run([*GRAPHMEM, *arguments], check=False).returncode) not in (0, 3):
        sys.exit(status)


def questions_for(address: str) -> dict[str, str]:
    """Questions about a folder that we have never seen, made from what was found in it."""
    with graphmem.connect(address) as memory:
        depended_on = Counter(fact.object for fact in memory.facts(predicate="depends_on"))
        title = next((each.title for each in memory.memories() if each.title), "the first page")
    name = depended_on.most_common(1)[0][0] if depended_on else title
    return {"graph": f"What breaks if {name} goes down?", "semantic": title, "hybrid": f"How do I troubleshoot {name}?"}


def main(folder: Path, store: str) -> None:
    dated = ["--occurred-at", "2026-01-05"] if folder == EXAMPLE else []
    run("ingest", str(folder), "--store", store, *dated)
    command = [*GRAPHMEM, "serve", "--store", store, "--listen", "127.0.0.1:0"]
    quiet = {**os.environ, "GRAPHMEM_SERVER_LOG_LEVEL": "warning"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=quiet) as server:
        try:
            started = server.stdout.readline() if server.stdout else ""
            if not started:
                sys.exit("The server did not start.")
            print(f"\n$ graphmem serve\n{started}", end="")
            remote = ["--server", started.split()[-1]]
            if folder != EXAMPLE:
                for strategy, question in questions_for(remote[1]).items():
                    run("recall", question, "--strategy", strategy, "--limit", "3", *remote)
                return
            run("recall", "What breaks if geo-cache goes down?", *remote)
            run("recall", "How do I renew a certificate?", "--limit", "1", *remote)
            run("recall", "Why is fare-rules slow to quote?", "--limit", "3", *remote)
            run("remember", "Team Oak took over fare-rules from Team Ash.", "--occurred-at", "2026-06-01", *remote)
            run("recall", "Who owns fare-rules?", *remote)
            run("recall", "Who owned fare-rules in March 2026?", *remote)
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]) if sys.argv[1:] else EXAMPLE, str(Path(scratch) / "store"))
