import subprocess
import sys
from pathlib import Path

AGENT = Path(__file__).parents[2] / "examples" / "agent.py"


def talk(address, user, *lines):
    command = [sys.executable, AGENT, "--server", address, "--user", user]
    return subprocess.run(command, input="\n".join(lines), capture_output=True, text=True, check=True).stdout


def test_the_agent_recalls_a_name_and_a_preference_after_a_restart(quick_server):
    first = talk(quick_server, "u1", "What is my name?", "Hi! My name is Alex.", "I prefer tea to coffee.", "Nice day.")
    assert first.splitlines()[:2] == ["Hello. Tell me about yourself.", "I do not know yet."]

    greeting, *known, name, drink = talk(quick_server, "u1", "What is my name?", "Do I prefer tea?").splitlines()
    assert greeting.startswith("Welcome back")
    assert sorted(known) == ["- I prefer tea to coffee.", "- My name is Alex."]
    assert "Alex" in name
    assert "tea to coffee" in drink

    assert "Alex" not in talk(quick_server, "u2", "What is my name?")


def test_the_assistant_follows_a_changed_preference():
    script = Path(__file__).parents[2] / "examples/assistant.py"
    printed = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True).stdout
    told, asked = printed.split("2026-09-20")
    assert "replaces: I prefer window seats" in told
    assert "nut allergy" in asked and "aisle" in asked and "I prefer window" not in asked
