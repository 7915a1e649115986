"""`graphmem reading ...` and `graphmem leads`."""

import json
import sys
import time
from pathlib import Path

from graphmem._cli.command import Commands, Invocation, add_endpoint_flags
from graphmem._cli.drawing import citation
from graphmem._cli.output import counted, say, warn
from graphmem._cli.store_commands import draw_fields
from graphmem._documents.decoding import decode_text
from graphmem._documents.parsed import UnreadableFileError
from graphmem._rendering import no_work
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.types import Lead, ReadingProgress, Submitted, Work

_SECONDS_PER_LINE = 10


def register(commands: Commands) -> None:
    group = commands.group("reading", "Have a language model read what is stored.")
    group.add("status", status)
    parser = group.add("run", run)
    add_endpoint_flags(parser)
    parser.add_argument("--retry", action="store_true", help="also the passages that it has given up on")
    group.add("take", take)
    parser = group.add("submit", submit)
    parser.add_argument("id", metavar="ID")
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="the JSON (default: standard input)")
    parser.add_argument("--reader", metavar="NAME", help="the model's name, for the evidence")

    parser = commands.add("leads", leads)
    parser.add_argument("about", nargs="?", metavar="ENTITY")
    decision = parser.add_mutually_exclusive_group()
    for name in ("approve", "reject"):
        decision.add_argument(f"--{name}", nargs=3, metavar=("SUBJECT", "PREDICATE", "OBJECT"))


def status(call: Invocation) -> None:
    """Count the passages that are read, and those that wait."""
    call.show(call.client.reading.progress(), draw_fields)


def run(call: Invocation) -> int:
    """Wait while the endpoint works through the queue."""
    if call.arguments.retry:
        call.client.reading.retry()
    done = wait_for_readers(call)
    if not done.endpoint:
        warn("No endpoint is set, so only the local reader ran. Give one with --endpoint, here or to the server.")
    call.show(done, draw_fields)
    return 1 if done.problem else 0


def wait_for_readers(call: Invocation) -> ReadingProgress:
    told = time.monotonic()

    def report(progress: ReadingProgress) -> None:
        nonlocal told
        if time.monotonic() - told > _SECONDS_PER_LINE:
            told = time.monotonic()
            warn(f"Reading: {progress.read:,} passages done, {progress.waiting + progress.unread:,} to go.")

    done = call.client.reading.wait(report)
    if done.problem:
        warn(f"Not everything was read: {done.problem}. `graphmem reading run --retry` goes on from here.")
    return done


def take(call: Invocation) -> None:
    """Print the next page to read, with instructions for a language model. It is held for ten minutes."""
    if work := call.client.reading.take():
        call.show(work, _draw_work)
    else:
        call.show(None, lambda _: say(no_work(call.client.reading.progress().waiting)))


def submit(call: Invocation) -> None:
    """Hand back the names and claims of a page."""
    given = call.arguments
    try:
        reading = json.loads(
            decode_text(sys.stdin.buffer.read() if given.file == "-" else Path(given.file).read_bytes())
        )
        names, claims = reading.get("names", ()), reading["claims"]
    except OSError as error:
        raise NotFoundError(f"Cannot read {given.file}: {error.strerror}. Check the path.") from None
    except (UnreadableFileError, ValueError, KeyError, AttributeError):
        raise InvalidArgumentError('A reading is one JSON object with "names" and "claims". Correct it.') from None
    call.show(call.client.reading.submit(given.id, names=names, claims=claims, reader=given.reader), _draw_submitted)


def leads(call: Invocation) -> None:
    """List the claims that the local reader is unsure of, or decide on one."""
    given = call.arguments
    if not (wanted := given.approve or given.reject):
        call.show(list(call.client.reading.leads(given.about)), _draw_leads)
        return
    found = [
        each for each in call.client.reading.leads(wanted[0]) if [each.subject, each.predicate, each.object] == wanted
    ]
    if not found:
        raise NotFoundError("There is no such lead. Spell it as `graphmem leads` does.")
    call.client.reading.review(found[0], approve=bool(given.approve))
    call.show(found[0], lambda _: say("Approved." if given.approve else "Rejected."))


def _draw_work(work: Work) -> None:
    how = f"Pass the JSON to `graphmem reading submit {work.id}`, with the same store or server."
    say(f"{work.instructions}\n\n{how}\n\n{work.text}")


def _draw_submitted(result: Submitted) -> None:
    for reason in result.rejected:
        say(f"Not accepted: {reason}")
    say(f"Accepted {counted(result.accepted, 'claim')}. Still waiting: {counted(result.waiting, 'passage')}.")


def _draw_leads(listed: list[Lead]) -> None:
    for each in listed:
        say(f"{each.subject} {each.predicate} {each.object} ({each.confidence:.2f}{', ended' * each.ended})", "bold")
        say(f"    {citation(each.evidence)}", "dim")
    if not listed:
        say("No leads.")
