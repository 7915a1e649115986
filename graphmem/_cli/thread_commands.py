"""`graphmem threads ...`"""

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.filter_flags import json_object
from graphmem._cli.memory_commands import text_or_input
from graphmem._cli.output import counted, print_json, say
from graphmem.types import Event, ThreadInfo


def register(commands: Commands) -> None:
    threads = commands.group("threads", "Keep the events of an agent's runs.")
    threads.add("list", list_threads)
    parsers = {
        run.__name__: threads.add(run.__name__, run, creates_store=run is append)
        for run in (append, read, compact, reflect, scratch, delete)
    }
    for parser in parsers.values():
        parser.add_argument("thread", metavar="THREAD")
    parsers["append"].add_argument("text", metavar="TEXT", help="or - to read standard input")
    parsers["append"].add_argument("--type", default="message", help="message, tool_call, tool_result, error, ...")
    parsers["append"].add_argument("--role")
    parsers["append"].add_argument("--name", help="of the speaker or the tool")
    parsers["append"].add_argument("--metadata", type=json_object, metavar="JSON")
    parsers["append"].add_argument("--if-length", type=int, metavar="N")
    parsers["read"].add_argument("--originals", action="store_true", help="every event, in place of a summary")
    parsers["compact"].add_argument("--keep", type=int, default=10, metavar="N")
    parsers["compact"].add_argument("--summary", metavar="TEXT")
    parsers["compact"].add_argument("--if-length", type=int, metavar="N")
    parsers["scratch"].add_argument("values", nargs="?", type=json_object, metavar="JSON", help="values to merge in")
    parsers["delete"].add_argument("--with-memories", action="store_true", help="also what was reflected from it")


def list_threads(call: Invocation) -> None:
    """List threads."""
    call.show(list(call.client.threads.list()), _draw_threads)


def append(call: Invocation) -> None:
    """Add an event."""
    given = call.arguments
    event = Event(text_or_input(given.text), type=given.type, role=given.role, name=given.name, metadata=given.metadata)
    call.show(call.client.threads.append(given.thread, event, if_length=given.if_length), lambda i: _draw_threads([i]))


def read(call: Invocation) -> None:
    """Print a thread, ready for a prompt."""
    thread = call.client.threads.read(call.arguments.thread, originals=call.arguments.originals)
    call.show(thread, lambda thread: say(thread.render()))


def compact(call: Invocation) -> None:
    """Put a summary in place of a thread's old events."""
    given = call.arguments
    thread = call.client.threads.compact(
        given.thread, keep=given.keep, summary=given.summary, if_length=given.if_length
    )
    call.show(thread, lambda thread: say(thread.render()))


def reflect(call: Invocation) -> None:
    """Remember what is durable in a thread."""
    results = call.client.threads.reflect(call.arguments.thread)
    call.show(results, lambda results: say(f"Remembered {counted(len(results), 'sentence')}."))


def scratch(call: Invocation) -> None:
    """Print a thread's scratch values, after merging in any that are given."""
    if call.arguments.values is not None:
        call.client.threads.set_scratch(call.arguments.thread, call.arguments.values)
    print_json(call.client.threads.read(call.arguments.thread).scratch)


def delete(call: Invocation) -> None:
    """Delete a thread."""
    call.client.threads.delete(call.arguments.thread, with_memories=call.arguments.with_memories)
    call.show({"id": call.arguments.thread}, lambda _: say("Deleted."))


def _draw_threads(threads: list[ThreadInfo]) -> None:
    for thread in threads:
        say(f"{thread.id}  {counted(thread.length, 'event')}")
