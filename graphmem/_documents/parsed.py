"""What a reader makes of a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from graphmem.types import Claim

CONFIGURED, TRACED = "configured", "traced"  # the tags of entries that tell what is deployed, and what was seen


class UnreadableFileError(Exception):
    """One file cannot be used. The message is the reason that the report gives, and quotes none of its text."""


class OtherContentError(UnreadableFileError):
    """A sound file that holds something else, such as a YAML file that is no catalogue. In a folder, no failure."""


@dataclass(frozen=True, kw_only=True)
class Chunk:
    text: str
    title: str | None = None
    headings: tuple[str, ...] = ()
    subject: str | None = None  # the system that the page says it is about
    line: int | None = None
    page: int | None = None
    is_converted: bool = False  # its text does not follow the lines of its file, so all of it is cited at `line`
    is_entry: bool = False  # a row, or an entry of a catalogue
    claims: tuple[Claim, ...] = ()  # exact facts, which take the place of extracted ones
    skip_extraction: bool = False

    # A row of observations may set these, as `remember` would.
    kind: str | None = None
    key: str | None = None
    source: str | None = None
    speaker: str | None = None
    thread: str | None = None
    author: str | None = None
    tags: tuple[str, ...] = ()
    metadata: Mapping[str, Any] | None = field(default=None, hash=False)
    importance: float | None = None
    trust: str | None = None
    occurred_at: datetime | None = None
    expires_at: datetime | None = None
    utc_offset_minutes: int = 0


@dataclass(frozen=True)
class Parsed:
    chunks: list[Chunk]
    date: datetime | None = None  # aware; the date that its front matter gives
    warnings: tuple[str, ...] = ()  # what was left out of a file that was otherwise read
    drawn_from: tuple[str, ...] = ()  # the paths of the files that its facts also rest on
