"""Switching the graph engine only rebuilds the index. Each runs in a process of its own, as they cannot share one."""

import importlib.util
import sys

import pytest

import graphmem

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("ladybug"), reason="needs the extra `ladybug`")

SCRIPT = """
import sys, graphmem
folder, engine, name = sys.argv[1:]
with graphmem.open(folder, config={"models": {"embedder": "hashing"}, "indexes": {"graph_engine": engine}}) as client:
    client.remember(name, claims=[graphmem.Claim(subject=name, predicate="calls", object="hub")])
    print(sorted(fact.subject for fact in client.traverse("hub", direction="in").facts))
print({"kuzu", "ladybug"} & set(sys.modules))
"""


def test_a_store_moves_to_the_other_engine_and_back(folder, python):
    names = []
    for engine in ("kuzu", "ladybug", "kuzu"):
        names.append(f"svc-{len(names)}")
        printed, _ = python(SCRIPT, folder, engine, names[-1]).communicate()
        assert printed.splitlines() == [str(names), str({engine})]
        assert [path.name for path in folder.glob("graph/*/graph.*")] == [f"graph.{engine}"]


def test_a_process_with_one_engine_refuses_the_other(embedded, tmp_path):
    embedded.remember("a", claims=[graphmem.Claim(subject="a", predicate="calls", object="b")])
    embedded.traverse("a")
    other = "ladybug" if "kuzu" in sys.modules else "kuzu"
    with pytest.raises(graphmem.FailedPreconditionError, match="another process"):
        graphmem.open(tmp_path / "other", config={"indexes": {"graph_engine": other}})
