"""Commands for an agent's use of what is stored."""

import argparse

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.drawing import draw_hits
from graphmem._cli.filter_flags import add_filter_flags, filter_from, json_object
from graphmem._cli.memory_commands import draw_memories
from graphmem._cli.output import say
from graphmem._ledger.records import HELD
from graphmem.errors import InvalidArgumentError
from graphmem.types import Filter


def register(commands: Commands) -> None:
    parser = commands.add("context", context)
    parser.add_argument("query", nargs="?", metavar="QUERY", help="without one: current facts and preferences")
    parser.add_argument("--budget", type=int, default=1_000, metavar="TOKENS", help="default: 1000")
    parser.add_argument("--tail", metavar="THREAD", help="include the end of this thread")
    add_filter_flags(parser)

    parser = commands.add("skills", skills)
    parser.add_argument("task", metavar="TASK")
    parser.add_argument("--limit", type=int, default=5, metavar="N")

    parser = commands.add("feedback", feedback)
    parser.add_argument("id", metavar="ID")
    parser.add_argument("outcome", choices=("helped", "failed"))

    parser = commands.add("update", update)
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--text")
    parser.add_argument("--kind")
    parser.add_argument("--tag", action="append", dest="tags", metavar="TAG", help="replaces the tags; may be repeated")
    parser.add_argument("--metadata", type=json_object, metavar="JSON")
    parser.add_argument("--importance", type=float, metavar="0..1")
    parser.add_argument("--expires-at", metavar="DATE", help="or never")
    parser.add_argument("--pinned", action=argparse.BooleanOptionalAction)
    parser.add_argument("--archived", action=argparse.BooleanOptionalAction)
    parser.add_argument("--confirm", action="store_true", help="it still holds")

    parser = commands.add("review", review)
    parser.add_argument("id", nargs="?", metavar="ID", help="without one: list what is waiting")
    parser.add_argument("decision", nargs="?", choices=("approve", "reject"))
    parser.add_argument("--reviewer", metavar="NAME")


def context(call: Invocation) -> None:
    """Print a block for a prompt."""
    given = call.arguments
    block = call.client.context(given.query, budget=given.budget, thread=given.tail, filter=filter_from(given))
    call.show(block, lambda block: say(block.text))


def skills(call: Invocation) -> None:
    """Find procedures for a task."""
    call.show(call.client.skills(call.arguments.task, limit=call.arguments.limit), draw_hits)


def feedback(call: Invocation) -> None:
    """Report whether a recalled memory helped."""
    memory = call.client.feedback(call.arguments.id, helped=call.arguments.outcome == "helped")
    call.show(memory, lambda memory: say(f"Helped {memory.helped}, failed {memory.failed}: {memory.status}."))


def update(call: Invocation) -> None:
    """Change, pin, confirm, archive or bring back a memory."""
    names = ("text", "kind", "tags", "metadata", "importance", "expires_at", "pinned", "archived", "confirm")
    memory = call.client.update(call.arguments.id, **{name: getattr(call.arguments, name) for name in names})
    call.show(memory, lambda memory: draw_memories([memory]))


def review(call: Invocation) -> None:
    """List the memories that wait for review, or decide on one."""
    given = call.arguments
    if given.id is None:
        call.show([m for status in HELD for m in call.client.memories(filter=Filter(status=status))], draw_memories)
        return
    if given.decision is None:
        raise InvalidArgumentError("Say approve or reject after the id.")
    memory = call.client.review(given.id, approve=given.decision == "approve", reviewer=given.reviewer)
    call.show(memory, lambda memory: say("Approved." if memory else "Rejected, and deleted."))
