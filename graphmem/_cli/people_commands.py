"""Commands for chats, and for what they tell of a person."""

import json
from collections.abc import Sequence
from pathlib import Path

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.memory_commands import draw_remembered, text_or_input
from graphmem._cli.output import counted, one_line, say
from graphmem.errors import InvalidArgumentError
from graphmem.types import Profile, ProfileLine


def register(commands: Commands) -> None:
    parser = commands.add("chat", chat, creates_store=True)
    parser.add_argument("file", metavar="FILE", help="a JSON list of messages, or - to read standard input")
    parser.add_argument("--thread", required=True)
    parser.add_argument("--user", metavar="NAME", help='who "I" is (default: user)')
    parser.add_argument("--occurred-at", metavar="DATE")

    parser = commands.add("profile", profile)
    parser.add_argument("subject", nargs="?", default="user", metavar="NAME")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--history", action="store_true", help="also what no longer holds")
    action.add_argument("--correct", nargs=2, metavar=("LINE", "VALUE"), help="give a line another value")
    action.add_argument("--forget", metavar="LINE", help="delete a line, and the words that state it")


def chat(call: Invocation) -> None:
    """Store OpenAI-style or Anthropic-style messages."""
    given = call.arguments
    try:
        loaded = json.loads(text_or_input("-") if given.file == "-" else Path(given.file).read_bytes())
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not JSON"
        raise InvalidArgumentError(f"Cannot read {given.file}: {cause}. Give a JSON list of messages.") from None
    messages = loaded.get("messages", loaded) if isinstance(loaded, dict) else loaded
    results = call.client.remember_chat(messages, thread=given.thread, user=given.user, occurred_at=given.occurred_at)
    call.show(results, lambda results: say(f"{counted(len(results), 'turn', 'turns')} in {given.thread}."))


def profile(call: Invocation) -> None:
    """Show what holds of a person now, or correct or forget a line of it."""
    given = call.arguments
    if given.correct:
        call.show(call.client.correct_profile(*given.correct), draw_remembered)
    elif given.forget:
        call.show(call.client.forget_profile(given.forget), lambda _: say("Forgot that line."))
    else:
        call.show(call.client.profile(given.subject, history=given.history), _draw_profile)


def _draw_profile(found: Profile) -> None:
    groups: dict[str, Sequence[ProfileLine]] = {**found.groups, **({"history": found.history} if found.history else {})}
    for group, lines in groups.items():
        say(group.capitalize(), "bold")
        for line in lines:
            dates = " to ".join(f"{date:%Y-%m-%d}" for date in (line.since, line.until) if date)
            say(f"  {one_line(line.text)}")
            say(f"    {line.id} · {dates} · “{one_line(line.evidence.sentence)[:100]}”", "dim")
    if not groups:
        say(f"Nothing is known of {found.subject}.")
