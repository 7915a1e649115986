"""Every labelled organisation, and its pages as the passages that graphmem would make of them."""

import importlib
from collections.abc import Iterator
from pathlib import Path

from labels import HERE, Organisation, Page, load

from graphmem._documents.formats import format_of
from graphmem_extractors import Passage

# Models and thresholds are chosen on these, which a run with --hold-out does not see.
HELD_OUT = frozenset(
    {"archlinux", "armada", "caldata", "hachyderm", "harbor", "jenkins-infra", "milvus", "openfaas", "temporal", "tts"}
    | {"marchland", "tessaline", "wrenfield"}
)


def organisations(pages: Path) -> dict[str, list[Organisation]]:
    """By kind of text."""
    real = [*sorted(pages.glob("orgs/*/labels.txt")), *sorted(HERE.glob("labels/*.txt"))]
    files = {
        "real": real,
        "companies": sorted(HERE.glob("companies/*/labels.txt")),
        "written": sorted(HERE.glob("written/*.txt")),
    }
    return {kind: [load(file, pages) for file in found] for kind, found in files.items()}


def passages(page: Page) -> Iterator[tuple[int, Passage]]:
    """Each with its first line."""
    text = "\n".join(page.lines).strip("\n") if page.name == "note" else "\n".join(page.lines)
    if page.name == "note":
        yield 1, Passage(text=text, speaker=page.speaker)
        return
    name = Path(page.name).name
    format_ = format_of(name) or format_of("page.md")
    assert format_ is not None
    for chunk in importlib.import_module(f"graphmem._documents.{format_.reader}").read(text, name).chunks:
        yield (
            chunk.line or 1,
            Passage(text=chunk.text, title=chunk.title, headings=chunk.headings, subject=chunk.subject),
        )
