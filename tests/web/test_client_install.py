import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
USE = """
import sys, graphmem, graphmem.aio
memory = graphmem.connect(sys.argv[1], namespace=sys.argv[2], token=sys.argv[3])
memory.remember("fare-rules depends on geo-cache.")
print(memory.impact("geo-cache").answers[0].entity)
for call in (lambda: graphmem.open("store"), lambda: memory.ingest(".")):
    try:
        call()
    except graphmem.GraphmemError as error:
        print(error.reason)
"""


def test_the_client_installs_small_and_works_without_the_rest(tenant, tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    run(sys.executable, "-m", "venv", "--without-pip", "own")
    python, pip = tmp_path / "own/bin/python", (sys.executable, "-m", "pip")
    run(*pip, "wheel", "--no-deps", ROOT / "client")
    run(*pip, "--python", python, "install", "--constraint", ROOT / "constraints.txt", *tmp_path.glob("*.whl"))
    assert sum(path.stat().st_size for path in (tmp_path / "own/lib").rglob("*")) < 60 * 10**6
    printed = run(python, "-c", USE, tenant.server.address, tenant.namespace, tenant.token)
    assert printed.split() == ["fare-rules", "EXTRA_MISSING", "EXTRA_MISSING"]
    assert run(python.with_name("graphmem"), "--version").strip()
