import socket
import subprocess
import sys

import pytest


@pytest.fixture
def tramline(cli, examples):
    assert cli("ingest", examples / "tramline", "--occurred-at", "2026-01-05").status == 0


def assert_one_line_failure(ran, *words):
    assert ran.status != 0
    assert len(ran.err.splitlines()) == 1, ran.err
    assert all(word in ran.err for word in words), ran.err


def test_recall_draws_paths_as_a_tree_with_citations(cli, tramline):
    out = cli("recall", "What breaks if geo-cache goes down?").out
    assert "Answer: fare-rules, gate-sync, ticket-web" in out
    assert "└── fare-rules reads_from geo-cache" in out
    assert "    └── ticket-web depends_on fare-rules" in out
    assert "[tramline/services/fare-rules.md:3]" in out


def test_json_has_the_field_names_of_the_result(cli, tramline):
    result = cli("recall", "Who owns geo-cache?", "--json").json
    assert result["plan"]["strategy"] == "graph"
    assert result["answers"][0]["entity"] == "Team Oak"
    assert result["answers"][0]["path"][0]["valid_from"] == "2026-01-05T00:00:00+00:00"
    assert result["hits"][0]["memory"]["source"] == "tramline/teams.md"


def test_explain_shows_the_steps_and_the_parts_of_a_score(cli, tramline):
    out = cli("recall", "How do I renew a certificate?", "--explain", "--limit", "1").out
    assert "  1. " in out
    assert "score " in out
    assert "3. Roll it out" in out


def test_impact_path_and_history_follow_a_hand_over(cli, tramline):
    cli("remember", "Team Oak took over fare-rules from Team Ash.", "--occurred-at", "2026-06-01")
    assert "trip-billing" in cli("impact", "payments-db").out
    assert len(cli("path", "ticket-web", "geo-cache", "--json").json["answers"][0]["path"]) == 2
    owners = cli("history", "fare-rules", "--predicate", "owns", "--json").json
    assert [fact["subject"] for fact in owners] == ["Team Ash", "Team Oak"]
    in_march = cli("facts", "--object", "fare-rules", "--predicate", "owns", "--as-of", "2026-03-01").out
    assert "Team Ash owns fare-rules (from 2026-01-05 until 2026-06-01)" in in_march


def test_an_unknown_name_gets_a_suggestion_and_no_answer(cli, tramline):
    ran = cli("impact", "geo-cahce")
    assert ran.status == 1
    assert "Did you mean geo-cache?" in ran.out
    assert_one_line_failure(cli("history", "geo-cahce"), "geo-cache")


def test_aliases_and_retractions_can_be_undone(cli, tramline):
    cli("alias", "zonemap", "--of", "geo-cache")
    assert "fare-rules" in cli("impact", "zonemap").out
    cli("alias", "zonemap", "--undo")
    assert cli("impact", "zonemap").status == 1
    assert "Retracted 1 fact" in cli("retract", "fare-rules", "depends_on", "geo-cache").out
    assert cli("impact", "geo-cache", "--json").json["answers"] == []
    cli("retract", "fare-rules", "depends_on", "geo-cache", "--undo")
    assert len(cli("impact", "geo-cache", "--json").json["answers"]) == 3


def test_a_memory_can_be_read_listed_and_forgotten(cli):
    id_ = cli("remember", "The depot opens at five.", "--tag", "hours", "--json").json["id"]
    assert "The depot opens at five." in cli("get", id_).out
    assert [each["id"] for each in cli("memories", "--tag", "hours", "--json").json] == [id_]
    assert "Forgot 1 memory" in cli("forget", id_).out
    assert cli("status", "--json").json["memories"] == 0


def test_stored_text_cannot_send_codes_to_the_terminal(cli):
    id_ = cli("remember", "Press \x1b[2J[bold]here[/bold] to go on.", "--json").json["id"]
    out = cli("get", id_).out
    assert "\x1b" not in out
    assert "[bold]here[/bold]" in out


def test_a_skipped_file_is_named_and_changes_the_exit_status(cli, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/good.md").write_text("Trams run all night.")
    (tmp_path / "docs/logo.png").write_bytes(b"\x89PNG")
    assert cli("ingest", "docs").status == 0
    (tmp_path / "docs/bad.md").write_bytes(b"\x00\x01\x02\x00\x00\x03")
    ran = cli("ingest", "docs")
    assert ran.status == 3
    assert "docs/bad.md" in ran.err
    assert "1 unchanged, 1 skipped" in ran.out


def test_eval_scores_each_strategy(cli, tramline, examples):
    scores = {each["strategy"]: each for each in cli("eval", examples / "questions.jsonl", "--json").json}
    assert (scores["auto"]["exact"], scores["auto"]["recall"]) == (1, 1)
    assert scores["semantic"]["exact"] == pytest.approx(1 / 3, abs=0.01)
    assert scores["graph"]["recall"] == 0


def test_eval_names_the_line_that_is_wrong(cli, tmp_path):
    (tmp_path / "q.jsonl").write_text('{"question": "a", "entities": []}\n\n{"question": "b"}\n')
    assert_one_line_failure(cli("eval", "q.jsonl"), "line 3", "entities")


def test_empty_text_fails_in_one_line(cli):
    assert_one_line_failure(cli("remember", "  "), "empty")


def test_a_missing_path_fails_in_one_line_and_makes_no_store(cli, tmp_path):
    assert_one_line_failure(cli("ingest", "nowhere"), "nowhere")
    assert_one_line_failure(cli("recall", "anything"), "no store")
    assert list(tmp_path.iterdir()) == []


def test_a_misspelt_setting_fails_in_one_line(cli, tmp_path):
    (tmp_path / "graphmem.toml").write_text("[models]\nembeder = 'x'\n")
    assert_one_line_failure(cli("status"), "models.embeder", "models.embedder")


def test_an_unreachable_server_fails_in_one_line(cli):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        assert_one_line_failure(cli("status", "--server", address), address, "graphmem serve")


def test_a_store_that_another_process_holds_is_reached_through_it(embedded, tmp_path):
    embedded.remember("The office closes at six.")
    command = [sys.executable, "-m", "graphmem", "recall", "office", "--store", tmp_path / "store"]
    assert "closes at six" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_a_port_in_use_fails_in_one_line(server_address, tmp_path):
    command = [sys.executable, "-m", "graphmem", "serve", "--store", tmp_path, "--listen", server_address]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert ran.returncode == 1
    assert len(ran.stderr.splitlines()) == 1
    assert "already in use" in ran.stderr
