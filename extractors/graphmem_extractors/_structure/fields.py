"""Labelled values: `Owner: Billing`, front matter, YAML catalogues and the cells of a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from graphmem_extractors._layout.blocks import Block, Span
from graphmem_extractors._layout.sentences import LABEL, cells_of
from graphmem_extractors._structure.roles import ALIAS, Entry, holder_type, role_of, values_of

_MANIFEST_NAME = re.compile(r"[\s-]{0,12}(?:name|service|system|component):\s")
_LEAD_IN = re.compile(r"(?:It|`?(\w+(?:[-_.]\w+)+)`?) (?:is )?([a-z ]{3,20}):")
_LISTED_UNDER_A_HEADING = ("by_calls", "by_depends_on", "by_consumes_from", "by_publishes_to")
_NOT_IN_FORCE = re.compile(r"(?i)retired|decommissioned|planned|proposed")


def _values(text: str, role: str) -> list[str]:
    return values_of(text, may_hold_and=role == "by_owns")


def read_fields(lines: list[Span]) -> Iterator[Entry]:
    """Lines such as "Service: a | Owner: b"."""
    holder = ""
    for line in lines:
        for piece in re.split(r"[|·;]|[,.](?=\s[\w ]{1,20}:\s)", line.text) if LABEL.match(line.text) else ():
            if not (label := LABEL.match(piece)):
                continue
            value = piece[label.end() :]
            if holder_type(label[1]) == "service":
                holder = "".join(values_of(value)[:1])
            elif (role := role_of(label[1])) and (values := _values(value, role)):
                yield Entry(line.start, line.end, holder, role, values)


def read_lists(blocks: Sequence[Block]) -> Iterator[Entry]:
    """A list after "fare-rules depends on:", or under a heading such as "Callers"."""
    holder, role = "", None
    for block in blocks:
        line = block.lines[-1 if block.kind == "paragraph" else 0] if block.lines else Span("", 0)
        if block.kind == "item" and role and not block.depth:
            yield Entry(line.start, line.end, holder, role, values_of(line.text.partition(":")[0])[:1])
        elif block.kind == "heading":  # "Dependencies" is left to the model, as it is often a list of libraries
            holder, role = "", found if (found := role_of(line.text)) in _LISTED_UNDER_A_HEADING else None
        elif block.kind != "item":
            said = _LEAD_IN.fullmatch(line.text.strip())
            holder, role = (said[1] or "", role_of(said[2])) if said else ("", None)


def read_front_matter(lines: list[Span]) -> Iterator[Entry]:
    role = None
    for line in lines:
        if label := LABEL.match(line.text):
            role, value = role_of(label[1]), line.text[label.end() :]
        else:
            value = line.text.strip().removeprefix("- ")
        # Site generators use `aliases` for old addresses of the page.
        if role and not (role == ALIAS and "/" in value) and (values := _values(value, role)):
            yield Entry(line.start, line.end, "", role, values, is_certain=True)


def read_manifest(lines: list[Span]) -> Iterator[Entry]:
    """A YAML listing counts where it catalogues systems: a name, and then an owner or dependencies."""
    starts = [at for at, line in enumerate(lines) if _MANIFEST_NAME.match(line.text)]
    for start, end in pairwise([*starts, len(lines)]):
        holder = values_of(lines[start].text.partition(":")[2])[:1]
        entries = [each._replace(holder=name) for name in holder for each in read_front_matter(lines[start + 1 : end])]
        if any(each.role == "by_owns" for each in entries) or any("depends" in line.text for line in lines[start:end]):
            yield from entries


def read_table(lines: list[Span]) -> Iterator[Entry]:
    header, *rows = [[cell.text for cell in cells_of(line)] for line in lines]
    if len(header) == 2 and sum(bool(role_of(row[0])) for row in (header, *rows) if row) > 1:
        keyed = zip(lines, (header, *rows), strict=True)
        fields = read_fields([Span(": ".join(row), line.start) for line, row in keyed])
        ends = {line.start: line.end for line in lines}
        yield from (each._replace(end=ends[each.start]) for each in fields)
        return
    column, kind = next(((n, kind) for n, label in enumerate(header[:2]) if (kind := holder_type(label))), (0, ""))
    roles = [role_of(label) if number != column else None for number, label in enumerate(header)]
    for line, row in zip(lines[1:], rows, strict=True):
        holders = values_of(row[column], may_hold_and=True) if column < len(row) else []
        for role, cell in zip(roles, row, strict=False) if not any(map(_NOT_IN_FORCE.fullmatch, row)) else ():
            if role and (values := _values(cell, role)):
                yield from (Entry(line.start, line.end, holder, role, values, kind) for holder in holders)
