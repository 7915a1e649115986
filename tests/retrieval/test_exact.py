import pytest

from graphmem import Observation


@pytest.mark.parametrize(
    ("question", "wanted", "rivals"),
    [
        ("what is E4021", "The sorter logged E4021 after lunch.", ["Error code E4012 is a jam.", "What is E40210?"]),
        ("notes on 2.14.1", "The crash began with v2.14.1.", ["Notes on 2.14.10: faster.", "Notes on release 2.1.14."]),
        ("what does --force do", "Never pass --force on Fridays.", ["--force-with-lease does a safe force push."]),
        ("who writes C++", "Imre maintains the C++ bindings.", ["Oda writes C#.", "Pia writes C every day."]),
        ("who writes C#", "Imre maintains the C# bindings.", ["Oda writes C++.", "Pia writes C every day."]),
        ("/etc/kiln/main.conf", "Limits go in /etc/kiln/main.conf.", ["The kiln's main conf is /etc/kiln/main.yaml."]),
        ("is vault-db-2 healthy", "We patched vault-db-2.", ["vault-db-1 is healthy.", "vault-db-21 is healthy."]),
        ("what listens on port 5433?", "Pgbouncer got 5433.", ["Postgres listens on port 5432."]),
        ("commit 9f3c2ab", "Reverted 9f3c2ab.", ["Commit 9f3c2ac is a good commit."]),
        ("MAX_POOL_SIZE", "Ulla doubled MAX_POOL_SIZE last night.", ["The max pool size is the largest pool size."]),
        (
            "lease lost before commit",
            "When the night job prints lease lost before commit, wait a minute and run the whole thing again.",
            ["Commit before the lease is lost.", "Lost commit, lost lease."],
        ),
        (
            'why do I see "no route to shard"',
            "Restart the mesh if billing ever complains of no route to shard.",
            ["Why a shard has a route.", "I see no shard on the route."],
        ),
        ("数据库备份在哪里", "每晚的数据库备份存放在三号机房。", ["会议室在哪一层?", "数字证书下周到期。"]),
        ("請求書", "請求書は月末に送ります。", ["図書館は月曜日に休みです。", "要求を確認しました。"]),
    ],
)
def test_an_exact_match_comes_before_its_look_alikes(memory, found, question, wanted, rivals):
    memory.remember_many([Observation(text) for text in (*rivals, wanted)])
    assert found(question)[0] == wanted


def test_the_end_of_a_long_memory_is_found_and_shown(memory):
    filler = " ".join(f"Crate {n} was counted and shelved without incident." for n in range(2_000))
    stored = memory.remember(f"{filler} The spare greenhouse key hangs behind the boiler.", claims=[])
    hit = memory.recall("Where is the spare key to the greenhouse?").hits[0]
    assert len(filler) > 100_000
    assert hit.memory.id == stored.id
    assert "behind the boiler" in hit.snippet
    assert len(memory.recall("Which crate was counted and shelved?", limit=10).hits) == 10


@pytest.mark.parametrize("layout", ["{rules}\n\n{question}", "{question}\n{rules}", "{rules} {question} Thank you."])
def test_boilerplate_does_not_drown_a_short_question(memory, found, layout):
    rules = "You are a careful assistant. Answer politely, cite your sources and keep replies brief. " * 24
    memory.remember_many([Observation(f"Assistant rule {n}: answer politely and cite sources.") for n in range(8)])
    memory.remember("The ferry to the island leaves at noon.")
    assert "ferry" in found(layout.format(rules=rules, question="When does the boat go?"))[0]


def test_a_question_about_pasted_text_is_searched_with_that_text(memory, found):
    memory.remember("A SpoolOverflowError clears once the spool directory is emptied.")
    log = "".join(f"  at frame {n} in worker loop\n" for n in range(30))
    assert "spool directory" in found(f"{log}SpoolOverflowError: 7 jobs waiting\nWhat does this mean?")[0]


@pytest.mark.parametrize("question", ["the", "???", '"', "a AND (b OR", "`` \"\" ''", "x" * 5_000, "\n" * 500 + "🙂"])
def test_odd_questions_are_answered(memory, question):
    assert memory.recall(question).hits
