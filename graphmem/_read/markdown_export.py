"""Memory as one Markdown page. The same content always gives the same bytes, so a diff shows only what changed."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from graphmem.types import Fact, Memory


def markdown_lines(memories: Iterable[Memory], facts: Iterable[Fact]) -> Iterator[str]:
    yield from ("# Memory", "", "## Facts", "")
    yield from sorted(
        {
            f"- {_code(fact.subject)} {_code(fact.predicate)} {_code(fact.object)}"
            + " (untrusted)" * (fact.trust != "trusted")
            for fact in facts
        }
    )
    ordered = sorted(memories, key=lambda m: (m.kind, m.source or "", m.line or 0, m.occurred_at, m.id))
    for kind, of_kind in groupby(ordered, key=lambda memory: memory.kind):
        yield from ("", f"## {_code(kind)}")
        for memory in of_kind:
            yield from _section(memory)


def _section(memory: Memory) -> Iterator[str]:
    yield from ("", f"### {memory.occurred_at:%Y-%m-%d} {_code(memory.id)}", "")
    names = ("key", "title", "source", "speaker", "thread", "author")
    details = [f"{name} {_code(value)}" for name in names if (value := getattr(memory, name))]
    details += [f"tag {_code(tag)}" for tag in memory.tags]
    if memory.metadata:
        details.append(f"metadata {_code(json.dumps(memory.metadata, ensure_ascii=False, sort_keys=True))}")
    marks = ("pinned" if memory.pinned else "", memory.status, memory.trust)
    details += [word for word in marks if word not in ("", "active", "trusted")]
    if details:
        yield from (", ".join(details), "")
    fence = _ticks(memory.text, least=3)
    yield from (f"{fence}text", memory.text, fence)


def _code(text: str) -> str:
    """In a code span or fence, stored text cannot become a heading, a link or an image."""
    ticks, pad = _ticks(text, least=1), " " if "`" in text else ""
    return f"{ticks}{pad}{' '.join(text.split())}{pad}{ticks}"


def _ticks(text: str, least: int) -> str:
    return "`" * max(least, *(len(run) + 1 for run in re.findall("`*", text)))
