"""Commands that store and find text."""

import sys
from functools import partial

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.drawing import draw_facts, draw_recall, place_of
from graphmem._cli.filter_flags import add_filter_flags, add_label_flags, filter_from
from graphmem._cli.output import counted, one_line, say, warn
from graphmem._documents.decoding import decode_text
from graphmem._documents.parsed import UnreadableFileError
from graphmem.errors import InvalidArgumentError
from graphmem.types import Forgotten, Memory, Remembered

_TEXT_OPTIONS = ("kind", "key", "title", "source", "speaker", "thread", "author", "trust", "request_id")
_REMEMBER_OPTIONS = (
    *_TEXT_OPTIONS,
    "tags",
    "metadata",
    "importance",
    "occurred_at",
    "expires_at",
    "if_version",
    "pinned",
    "replaces",
)


def register(commands: Commands) -> None:
    parser = commands.add("remember", remember, creates_store=True)
    parser.add_argument("text", metavar="TEXT", help="or - to read standard input")
    for name in _TEXT_OPTIONS:
        parser.add_argument(f"--{name.replace('_', '-')}")
    parser.add_argument("--run", dest="agent_run", metavar="RUN")
    add_label_flags(parser)
    parser.add_argument("--importance", type=float, metavar="0..1")
    parser.add_argument("--occurred-at", metavar="DATE", help="ISO 8601, in UTC unless it has an offset")
    parser.add_argument("--expires-at", metavar="DATE")
    parser.add_argument("--pinned", action="store_true", help="put it in every context block")
    parser.add_argument("--replaces", action="append", default=[], metavar="ID", help="a memory that it makes untrue")
    parser.add_argument("--if-version", type=int, metavar="N")

    parser = commands.add("recall", recall)
    parser.add_argument("question", metavar="QUESTION")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="of hits (default: 10)")
    parser.add_argument("--strategy", default="auto", choices=("auto", "graph", "semantic", "hybrid"))
    parser.add_argument("--as-of", metavar="DATE")
    parser.add_argument(
        "--also", action="append", default=[], dest="namespaces", metavar="NAMESPACE", help="recall from it too"
    )
    parser.add_argument("--explain", action="store_true", help="show the plan's steps, and each part of a score")
    add_filter_flags(parser)

    which = commands.add("get", get).add_mutually_exclusive_group(required=True)
    which.add_argument("id", nargs="?", metavar="ID")
    which.add_argument("--key")

    parser = commands.add("page", page)
    parser.add_argument("id", metavar="ID")
    parser.add_argument("--after", action="store_true", help="only what follows that memory")

    add_filter_flags(commands.add("memories", memories))

    parser = commands.add("forget", forget)
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--everything", action="store_true", help="all of this namespace")
    parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")
    add_filter_flags(parser)


def remember(call: Invocation) -> None:
    """Store one text, and the facts in it."""
    options = {name: getattr(call.arguments, name) for name in _REMEMBER_OPTIONS}
    result = call.client.remember(text_or_input(call.arguments.text), run=call.arguments.agent_run, **options)
    for warning in result.warnings:
        warn(warning)
    call.show(result, draw_remembered)


def recall(call: Invocation) -> None:
    """Answer a question by graph, search or both."""
    given = call.arguments
    options = {name: getattr(given, name) for name in ("limit", "strategy", "as_of", "explain", "namespaces")}
    result = call.client.recall(given.question, filter=filter_from(given), **options)
    call.show(result, partial(draw_recall, explain=given.explain))


def get(call: Invocation) -> None:
    """Print one memory, or the current version of a key."""
    call.show(call.client.get(call.arguments.id, key=call.arguments.key), _draw_memory)


def page(call: Invocation) -> None:
    """Print the whole document or conversation that a memory is part of."""
    listed = list(call.client.page(call.arguments.id, after=call.arguments.after))
    call.show(
        listed, lambda listed: say("\n\n".join(f"{m.speaker}: {m.text}" if m.speaker else m.text for m in listed))
    )


def memories(call: Invocation) -> None:
    """List memories, oldest first."""
    call.show(list(call.client.memories(filter=filter_from(call.arguments))), draw_memories)


def forget(call: Invocation) -> None:
    """Delete memories, and what was derived from them."""
    given = call.arguments
    options = {"filter": filter_from(given), "everything": given.everything, "dry_run": given.dry_run}
    call.show(call.client.forget(given.ids or None, **options), partial(_draw_forgotten, dry_run=given.dry_run))


def text_or_input(text: str) -> str:
    try:
        return decode_text(sys.stdin.buffer.read()) if text == "-" else text
    except UnreadableFileError as error:
        raise InvalidArgumentError(f"Standard input: {error}.") from None


def draw_remembered(result: Remembered) -> None:
    say(f"{result.outcome} {result.id}")
    for what, others in (("It replaces", result.replaced), ("It may conflict with", result.conflicts)):
        for other in others:
            warn(f"{what} {other.memory_id}: {one_line(other.text)[:80]}")
    if result.redacted:
        warn(f"Redacted: {', '.join(dict.fromkeys(result.redacted))}.")


def draw_memories(listed: list[Memory]) -> None:
    for memory in listed:
        say(f"{memory.id}  {memory.occurred_at:%Y-%m-%d}  {memory.kind:<10}  {one_line(memory.text)[:80]}")


def _draw_memory(memory: Memory) -> None:
    say(f"{place_of(memory)} · {memory.kind} · {memory.status}", "dim")
    say(memory.text)


def _draw_forgotten(result: Forgotten, *, dry_run: bool) -> None:
    say(f"{'Would forget' if dry_run else 'Forgot'} {counted(result.count, 'memory', 'memories')}.")
    if result.restored:
        say(f"These facts {'would ' if dry_run else ''}hold again:")
        draw_facts(result.restored)
