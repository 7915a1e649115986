import json

import pytest

from graphmem._cli.main import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and returns what it printed: decoded, after --json."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHMEM_MODELS_EMBEDDER", "hashing")

    def command(*arguments, status=0):
        assert main(list(arguments)) == status
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return command


def test_a_thread_is_kept_reflected_on_and_put_in_a_block(run):
    run("threads", "append", "chat", "I prefer aisle seats.", "--role", "user", "--if-length", "0")
    run("threads", "append", "chat", "Late.", "--if-length", "0", status=1)
    run("threads", "append", "chat", "Booked.", "--type", "tool_result")

    assert run("threads", "reflect", "chat") == "Remembered 1 sentence.\n"
    assert "<summary>Seats.</summary>" in run("threads", "compact", "chat", "--keep", "1", "--summary", "Seats.")
    assert len(run("threads", "read", "chat", "--originals", "--json")["events"]) == 2
    assert json.loads(run("threads", "scratch", "chat", '{"step": 2}')) == {"step": 2}
    block = run("context", "--tail", "chat", "--budget", "300", "--json")
    assert "aisle seats" in block["text"]
    assert "Booked." in block["text"]
    run("threads", "delete", "chat")
    assert run("threads", "list", "--json") == []


def test_a_procedure_is_reviewed_found_and_reported_on(run):
    run("write-mode", "review", "--allow-kind", "episodic")
    id_ = run("remember", "To restart it, drain it.", "--kind", "procedure", "--author", "bot", "--json")["id"]

    assert id_ in run("review")
    run("review", id_, "approve", "--reviewer", "bot", status=1)
    assert run("review", id_, "approve", "--reviewer", "noor") == "Approved.\n"
    assert "drain it" in run("skills", "restart fare-api")
    assert run("feedback", id_, "helped") == "Helped 1, failed 0: active.\n"
    assert run("update", id_, "--pinned", "--confirm", "--json")["pinned"]
    assert run("status", "--json")["helpful_share"] == 1


def test_a_namespace_is_maintained_reverted_and_copied(run, tmp_path):
    for text in ("Noor prefers aisle seats", "Noor prefers an aisle seat."):
        run("remember", text)

    assert run("size-budget", "10") == "Size budget: 10.\n"
    assert run("maintain", "--dry-run").endswith("1 change would be made.\n")
    assert run("revert", run("maintain", "--json")["run_id"]).endswith("1 change undone.\n")
    assert run("export", "all.jsonl") == "Exported 2 memories and 0 threads.\n"
    assert run("restore", "all.jsonl", "--namespace", "copy") == "Restored 2 memories and 0 threads.\n"
    run("export", "memory.md")
    assert (tmp_path / "memory.md").read_text().startswith("# Memory")
