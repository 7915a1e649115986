"""Commands that keep a namespace clean, and copy it."""

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.output import counted, say
from graphmem._ledger.records import WRITE_MODES
from graphmem.types import Maintenance, Snapshot


def register(commands: Commands) -> None:
    parser = commands.add("write-mode", write_mode, creates_store=True)
    parser.add_argument("mode", choices=WRITE_MODES)
    parser.add_argument(
        "--allow-kind", action="append", default=[], metavar="KIND", help="skips review; may be repeated"
    )

    parser = commands.add("size-budget", size_budget)
    parser.add_argument("memories", type=int, metavar="N", help="0 lifts the budget")

    commands.add("maintain", maintain).add_argument("--dry-run", action="store_true", help="show, and change nothing")
    commands.add("revert", revert).add_argument("run_id", nargs="?", metavar="RUN", help="default: the latest")

    parser = commands.add("export", export)
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--format", choices=("jsonl", "markdown"), help="default: markdown for a .md file, else jsonl")

    commands.add("restore", restore, creates_store=True).add_argument("file", metavar="FILE")


def write_mode(call: Invocation) -> None:
    """Say whether a namespace's writes are stored at once."""
    call.client.admin.set_write_mode(call.arguments.mode, allow_kinds=call.arguments.allow_kind)
    call.show(call.client.admin.status(), lambda status: say(f"Write mode: {status.write_mode}."))


def size_budget(call: Invocation) -> None:
    """Set how many memories maintenance leaves in recall."""
    call.client.admin.set_size_budget(call.arguments.memories or None)
    call.show(call.client.admin.status(), lambda status: say(f"Size budget: {status.size_budget or 'none'}."))


def maintain(call: Invocation) -> None:
    """Expire, archive, merge, promote and summarise."""
    result = call.client.admin.maintain(dry_run=call.arguments.dry_run)
    ending = f"; `graphmem revert {result.run_id}` undoes them" if result.run_id else ""
    call.show(result, lambda result: _draw_changes(result, " would be made" if call.arguments.dry_run else ending))


def revert(call: Invocation) -> None:
    """Undo a run of maintenance."""
    call.show(call.client.admin.revert(call.arguments.run_id), lambda result: _draw_changes(result, " undone"))


def export(call: Invocation) -> None:
    """Write a namespace to a file."""
    file = call.arguments.file
    format_ = call.arguments.format or ("markdown" if file.lower().endswith(".md") else "jsonl")
    call.show(call.client.admin.export(file, format=format_), lambda result: _draw_snapshot("Exported", result))


def restore(call: Invocation) -> None:
    """Load an export into an empty namespace."""
    call.show(call.client.admin.restore(call.arguments.file), lambda result: _draw_snapshot("Restored", result))


def _draw_changes(result: Maintenance, ending: str) -> None:
    for change in result.changes:
        related = (
            f"  {'into' if change.action == 'merge' else 'of'} {' '.join(change.related)}" if change.related else ""
        )
        say(f"{change.action:<10}{change.memory_id or '(new)'}{related}")
    say(f"{counted(len(result.changes), 'change')}{ending}.")


def _draw_snapshot(verb: str, result: Snapshot) -> None:
    say(f"{verb} {counted(result.memories, 'memory', 'memories')} and {counted(result.threads, 'thread')}.")
