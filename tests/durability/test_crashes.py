import subprocess
import sys
from pathlib import Path

import pytest

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "crashes.py"


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark forks its workers")
def test_kills_in_writes_ingestion_maintenance_and_purge_lose_nothing():
    done = subprocess.run([sys.executable, BENCHMARK, "--rounds", "4"], capture_output=True, text=True)
    assert done.returncode == 0 and "Nothing was lost" in done.stdout, done.stdout + done.stderr
