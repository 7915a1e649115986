"""Commands that report on the whole graph."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.output import one_line, say

Rows = list[dict[str, Any]]


def register(commands: Commands) -> None:
    commands.add("drift", drift)
    parser = commands.add("changes", changes)
    parser.add_argument("since", metavar="DATE")
    parser.add_argument("--until", metavar="DATE")


def drift(call: Invocation) -> None:
    """List where docs, manifests and traces disagree, and the services with no owner or no runbook."""
    from graphmem.explore._drift import findings

    call.show(list(findings(call.client)), _draw_findings)


def changes(call: Invocation) -> None:
    """List what became true, ended, or was recorded, retracted or edited since a date."""
    from graphmem.explore._history import changes_in

    call.show(changes_in(call.client, call.arguments.since, call.arguments.until), _draw_changes)


def _draw_findings(rows: Rows) -> None:
    for finding, group in groupby(rows, lambda row: row["finding"]):
        say(finding.capitalize(), "bold")
        for row in group:
            say(f"  {' -> '.join(filter(None, (row['entity'], row['other'])))}{_place(row)}")
    if not rows:
        say("No drift.")


def _draw_changes(rows: Rows) -> None:
    for row in rows:
        what = f"{row['subject']} {row['predicate']} {row['object']}" if row["subject"] else row["sentence"][:60]
        say(f"{row['at']:%Y-%m-%d}  {row['change']:<9}  {one_line(what)}{_place(row)}")
    if not rows:
        say("No changes.")


def _place(row: Mapping[str, Any]) -> str:
    return f"  ({':'.join(map(str, filter(None, (row['source'], row['line']))))})" if row["source"] else ""
