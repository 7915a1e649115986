"""What the ledger keeps about a memory, beyond the `Memory` that callers see."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from graphmem._wire.digests import digest
from graphmem.types import Memory
from graphmem_extractors._linking.packing import READING_VERSION, unpacked
from graphmem_extractors._records import LOCAL, ExtractedClaim, Findings, Passage, Reading, Topic

SEARCHABLE = ("active", "superseded")
IN_GRAPH = (*SEARCHABLE, "archived", "replaced")
HELD = ("pending", "quarantined")  # stored, but in neither search nor the graph
STATUSES = (*IN_GRAPH, *HELD)
_KEPT_SINCE = 5  # the first reading version whose body holds findings
WRITE_MODES = ("open", "review", "paused")


@dataclass(frozen=True, kw_only=True)
class Record:
    memory: Memory
    number: int = 0  # its place in the namespace, given when it is stored
    fingerprint: str  # equal for duplicates
    document: str | None = None
    subject: str | None = None
    is_converted: bool = False  # its text does not follow the lines of its file
    recalls: int = 0
    recalled_at: datetime | None = None
    withdrawn_at: datetime | None = None  # when a newer version of its key or page took over
    if_version: int | None = None  # the precondition of a write that is held for review
    utc_offset: int = 0  # of its speaker, in minutes

    @property
    def passage(self) -> Passage:
        memory = self.memory
        return Passage(
            text=memory.text, title=memory.title, headings=memory.headings, subject=self.subject, speaker=memory.speaker
        )

    @property
    def labels(self) -> set[str]:
        return labels_of(self.memory.tags, self.memory.metadata)


class Window(NamedTuple):
    """As much of a text as the embedder sees at once."""

    vector: bytes  # float32, of unit length
    terms: str  # separated by spaces


@dataclass(frozen=True, kw_only=True)
class Extraction:
    reading: Reading
    reading_version: int
    stated: tuple[ExtractedClaim, ...] = ()
    explicit: bool = False  # the caller's claims, which take the place of extracted ones
    priority: float = 0.0  # how likely a language model is to find facts in it
    is_by_model: bool = False
    has_failed: bool = False  # a reader or a plugin did, so it is to be read again
    topic: Topic | None = None  # of a note, when it has just been read; the ledger keeps it apart

    def findings(self) -> Findings | None:
        """None if nothing read the text, or another release did."""
        return unpacked(self.reading.body) if self.reading.body and self.reading_version == READING_VERSION else None


class Analysis(NamedTuple):
    """All that the models make of a text."""

    windows: tuple[Window, ...]
    extraction: Extraction
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Policy:
    """How a namespace is run."""

    write_mode: str = "open"
    allow_kinds: tuple[str, ...] = ()
    size_budget: int | None = None

    def holds(self, kind: str) -> bool:
        return self.write_mode == "review" and kind not in self.allow_kinds


@dataclass(frozen=True, kw_only=True)
class ThreadState:
    id: str
    length: int = 0
    updated_at: datetime | None = None
    summary: str | None = None
    summarised: int = 0  # how many events the summary stands for
    reflected: int = 0
    scratch: Mapping[str, Any] = field(default_factory=dict)


def labels_of(tags: Iterable[str], metadata: Mapping[str, Any] | None) -> set[str]:
    """Tags and metadata as opaque tokens, which any engine can match without quoting a user's text."""
    return {digest("tag", tag) for tag in tags} | {
        digest("metadata", name, _by_value(value)) for name, value in (metadata or {}).items()
    }


def _by_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _by_value(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_by_value, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def kept_findings(record: Record, extraction: Extraction) -> Findings | None:
    """Those that cannot be made again: a language model's, and those of text that survives only in part."""
    if not extraction.reading.body or extraction.reading_version < _KEPT_SINCE:
        return None
    findings = unpacked(extraction.reading.body)
    return findings if findings.reader != LOCAL or (record.withdrawn_at and record.document) else None
