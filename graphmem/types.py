"""What callers pass in and get back. Results may gain fields; scores, order and explanations are not stable."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import date, datetime
from typing import Any

from graphmem import _rendering

__all__ = [
    "Answer",
    "Attribute",
    "AuditEntry",
    "Change",
    "Claim",
    "Context",
    "Entity",
    "Event",
    "Evidence",
    "Excerpt",
    "Fact",
    "Filter",
    "Forgotten",
    "Hit",
    "IngestProgress",
    "IngestReport",
    "IngestedFile",
    "Lead",
    "Maintenance",
    "Memory",
    "MergeSuggestion",
    "Observation",
    "PathQuery",
    "Plan",
    "Profile",
    "ProfileLine",
    "ReadClaim",
    "ReadName",
    "ReadingProgress",
    "Recall",
    "Reextracted",
    "Relation",
    "Remembered",
    "Retraction",
    "Route",
    "Schema",
    "Snapshot",
    "Status",
    "Step",
    "Subgraph",
    "Submitted",
    "Thread",
    "ThreadInfo",
    "Token",
    "When",
    "Work",
]

When = datetime | date | str
"""An aware datetime, or a date or ISO 8601 string, which counts as UTC unless it has an offset."""


class _Displayed:
    """A result that Jupyter shows as a table."""

    def _repr_html_(self) -> str:
        from graphmem._rendering.notebook import display  # only notebooks pay for importing it

        return display(self)


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A fact stated outright. Without `valid_from` it holds from the time of its memory."""

    subject: str
    predicate: str
    object: str
    subject_type: str | None = None
    object_type: str | None = None
    valid_from: When | None = None
    valid_to: When | None = None


@dataclass(frozen=True)
class Observation:
    """One item for `remember_many`. `Client.remember` describes the options."""

    text: str
    _: KW_ONLY
    kind: str | None = None
    key: str | None = None
    title: str | None = None
    source: str | None = None
    speaker: str | None = None
    thread: str | None = None
    author: str | None = None
    run: str | None = None
    tags: Sequence[str] = ()
    metadata: Mapping[str, Any] | None = None
    importance: float | None = None
    pinned: bool = False
    trust: str | None = None
    occurred_at: When | None = None
    expires_at: When | None = None
    claims: Sequence[Claim] | None = None
    derived_from: Sequence[str] = ()
    if_version: int | None = None
    request_id: str | None = None
    replaces: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Narrows a call to the memories that meet every condition given."""

    kind: str | None = None
    tags: Sequence[str] = ()  # all of them
    source: str | None = None
    author: str | None = None
    thread: str | None = None
    entity: str | None = None  # mentions it, under any of its names
    since: When | None = None  # occurred at or after
    until: When | None = None  # occurred before
    metadata: Mapping[str, Any] | None = None  # top-level keys, each with a value or operators such as "$in"
    key: str | None = None
    status: str | None = None  # by default, whatever recall can find


@dataclass(frozen=True, kw_only=True)
class Memory(_Displayed):
    id: str
    namespace: str
    text: str
    kind: str
    status: str  # active, pending, quarantined, archived, superseded (in a key) or replaced (in a page)
    occurred_at: datetime
    recorded_at: datetime
    last_seen_at: datetime
    sightings: int = 1
    key: str | None = None
    version: int = 1
    title: str | None = None
    source: str | None = None
    headings: tuple[str, ...] = ()
    line: int | None = None
    page: int | None = None  # of a PDF
    speaker: str | None = None
    thread: str | None = None
    author: str | None = None
    tags: tuple[str, ...] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)
    importance: float = 0.5
    trust: str = "trusted"
    expires_at: datetime | None = None
    derived_from: tuple[str, ...] = ()
    run: str | None = None
    pinned: bool = False
    confirmed_at: datetime | None = None
    helped: int = 0  # how often `feedback` said so
    failed: int = 0
    archived_because: str | None = None  # expired, over_budget, merged, file_removed or asked
    event: int | None = None  # the position, in its thread, of the event that it was reflected from


@dataclass(frozen=True, kw_only=True)
class Excerpt:
    """The opening of a memory."""

    memory_id: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Remembered:
    id: str
    outcome: str  # stored, duplicate, pending or quarantined; or forgotten, with no id, for a turn of a chat
    version: int = 1
    warnings: tuple[str, ...] = ()
    redacted: tuple[str, ...] = ()  # the kind of each secret that was taken out
    replaced: tuple[Excerpt, ...] = ()  # what it has made untrue
    conflicts: tuple[Excerpt, ...] = ()  # what it may contradict, though both still stand


@dataclass(frozen=True, kw_only=True)
class Evidence:
    memory_id: str
    source: str | None
    line: int | None
    sentence: str
    page: int | None = None  # of a PDF, in place of the line
    reader: str = "stated"  # or "local", or the language model that read it
    trust: str = "trusted"


@dataclass(frozen=True, kw_only=True)
class Fact(_Displayed):
    """Holds from `valid_from` up to, but not at, `valid_to`. None is an unknown start, or no end yet."""

    subject: str
    predicate: str
    object: str
    subject_type: str
    object_type: str
    valid_from: datetime | None
    valid_to: datetime | None
    recorded_at: datetime
    confidence: float
    contested: bool = False
    evidence: tuple[Evidence, ...] = ()
    ended_by: tuple[Evidence, ...] = ()
    trust: str = "trusted"  # "untrusted" when no trusted text states it


@dataclass(frozen=True, kw_only=True)
class ProfileLine:
    id: str
    group: str  # such as "home" or "health and diet"
    text: str
    subject: str  # the person, or one of their family or pets
    predicate: str  # or a preference's key
    value: str
    evidence: Evidence  # the latest text that states it
    since: datetime | None = None
    until: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class Profile:
    subject: str
    lines: tuple[ProfileLine, ...] = ()  # what holds now, group by group
    history: tuple[ProfileLine, ...] = ()  # what no longer does, if it was asked for

    @property
    def groups(self) -> dict[str, list[ProfileLine]]:
        return {line.group: [each for each in self.lines if each.group == line.group] for line in self.lines}


@dataclass(frozen=True, kw_only=True)
class Attribute:
    name: str  # in lower case, with underscores
    value: str
    since: datetime  # the date of its entry or page
    memory_id: str
    source: str | None = None
    line: int | None = None


@dataclass(frozen=True, kw_only=True)
class Entity:
    name: str
    type: str
    aliases: tuple[str, ...] = ()
    attributes: tuple[Attribute, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Subgraph(_Displayed):
    entities: tuple[Entity, ...] = ()
    facts: tuple[Fact, ...] = ()
    truncated: bool = False


@dataclass(frozen=True, kw_only=True)
class MergeSuggestion:
    """Two names that may be one entity. `alias(name, of=of)` accepts it."""

    name: str
    of: str
    why: str


@dataclass(frozen=True, kw_only=True)
class Answer(_Displayed):
    entity: str
    type: str
    path: tuple[Fact, ...]  # from the entity asked about to this one
    trust: str = "trusted"  # "untrusted" when any fact of its path is
    attributes: tuple[Attribute, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Hit(_Displayed):
    memory: Memory
    score: float
    snippet: str
    relevance: float = 1.0  # from 0 to 1, on one scale for every question
    superseded: bool = False
    stale: bool = False  # nobody has seen or confirmed it for longer than its kind allows
    retracted: tuple[str, ...] = ()  # its sentences that state a fact which was retracted
    path: tuple[Fact, ...] = ()  # how the graph reached it, if it did
    signals: Mapping[str, float] = field(default_factory=dict, hash=False)  # with `explain`; they sum to `score`


@dataclass(frozen=True, kw_only=True)
class Step:
    predicates: Sequence[str] = ()  # each with its narrower kinds; none for any
    direction: str = "out"  # from subject to object; or "in", or "both"
    repeat: bool = False  # again and again, keeping all that it reaches
    type: str | None = None  # keeps only entities of this type
    when: str | None = None  # now, previous, former, first, ever or next; or before or after
    relative_to: str | None = None  # the entity that "before" or "after" refers to


@dataclass(frozen=True, kw_only=True)
class Route:
    start: Sequence[str]  # names
    steps: Sequence[Step]
    start_type: str | None = None  # chooses between entities that share a name


@dataclass(frozen=True, kw_only=True)
class PathQuery:
    """What every route reaches; or every entity of a `type`, perhaps only those `lacking` a step."""

    routes: Sequence[Route] = ()
    type: str | None = None
    lacking: Step | None = None
    targets: Sequence[str] = ()  # makes it a question of yes or no: are all of these reached?
    excluding: Sequence[str] = ()
    since: When | None = None  # a path must hold at some moment from `since` to `until`; with neither, now
    until: When | None = None
    counts: bool = False
    then_search: str | None = None  # in place of answers, search for this among the text about what is reached
    where: Mapping[str, str] = field(default_factory=dict, hash=False)  # attributes that an answer must have
    with_owners: bool = False  # each answer's attributes include its owners, and theirs


@dataclass(frozen=True, kw_only=True)
class Relation:
    """The facts, of any time, that join two types by one predicate."""

    subject_type: str
    predicate: str
    object_type: str
    facts: int
    example: tuple[str, ...] = ()  # a subject and an object
    parent: str | None = None  # the broader predicate that it counts as


@dataclass(frozen=True, kw_only=True)
class Schema:
    types: Mapping[str, int] = field(default_factory=dict, hash=False)  # with their numbers of entities
    relations: tuple[Relation, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Plan:
    strategy: str  # graph, semantic or hybrid
    why: str
    steps: tuple[str, ...] = ()
    query: PathQuery | None = None  # where the graph can answer; `Client.query` takes it
    not_understood: tuple[str, ...] = ()  # the words that no path accounts for


@dataclass(frozen=True, kw_only=True)
class Recall(_Displayed):
    plan: Plan
    answers: tuple[Answer, ...] = ()
    hits: tuple[Hit, ...] = ()
    truncated: bool = False  # a cap cut `answers` short
    incomplete: bool = False  # passages that name the subject are unread or hold leads, and are among the hits
    count: int | None = None  # for "how many"
    verdict: str | None = None  # "yes", "no" or "not recorded", for a question of yes or no
    note: str | None = None  # why a question for the graph has no answers, or what its answers leave out
    unknown: tuple[str, ...] = ()  # names in such a question that the graph does not know
    suggestions: tuple[str, ...] = ()  # known names near those


@dataclass(frozen=True, kw_only=True)
class Forgotten:
    count: int
    ids: tuple[str, ...] = ()
    restored: tuple[Fact, ...] = ()  # older facts that hold again


@dataclass(frozen=True, kw_only=True)
class Reextracted:
    memories: int
    facts_before: int
    facts_after: int
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class IngestedFile:
    source: str
    chunks: int = 0
    reason: str | None = None  # why it was skipped


@dataclass(frozen=True, kw_only=True)
class IngestReport(_Displayed):
    added: tuple[IngestedFile, ...] = ()
    updated: tuple[IngestedFile, ...] = ()
    unchanged: tuple[IngestedFile, ...] = ()
    removed: tuple[IngestedFile, ...] = ()
    skipped: tuple[IngestedFile, ...] = ()  # files of a supported type that could not be read
    passed_over: int = 0  # files of other types
    passed_over_types: Mapping[str, int] = field(default_factory=dict, compare=False)  # by extension, commonest first
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class IngestProgress:
    done: int
    total: int


@dataclass(frozen=True, kw_only=True)
class Status(_Displayed):
    namespace: str
    memories: int
    documents: int
    entities: int
    facts: int  # that hold now
    embedder: str
    format_version: int
    version: str  # of graphmem
    pending: int = 0
    quarantined: int = 0
    archived: int = 0
    threads: int = 0
    write_mode: str = "open"
    size_budget: int | None = None
    recalls: int = 0
    helpful_share: float | None = None  # of the feedback given
    stale_hits: int = 0
    tokens_per_recall: float | None = None
    repeats: int = 0  # writes of what was already known
    troubles: tuple[str, ...] = ()  # background work that is failing, and is being tried again


@dataclass(frozen=True, kw_only=True)
class Context:
    text: str
    tokens: int
    memories: tuple[Memory, ...] = ()  # those that the text cites


@dataclass(frozen=True)
class Event:
    """One step of a thread. `position` and, if it is left out, `at` are filled in when it is appended."""

    text: str
    _: KW_ONLY
    type: str = "message"  # or tool_call, tool_result, error, or a word of your own
    role: str | None = None  # such as user or assistant
    name: str | None = None  # of the speaker or the tool
    metadata: Mapping[str, Any] | None = field(default=None, hash=False)
    at: When | None = None
    position: int | None = None


@dataclass(frozen=True, kw_only=True)
class ThreadInfo:
    id: str
    length: int
    updated_at: datetime | None = None
    redacted: tuple[str, ...] = ()  # after an append: the kind of each secret that was taken out


@dataclass(frozen=True, kw_only=True)
class Thread:
    id: str
    length: int  # of the whole thread, compacted events included
    events: tuple[Event, ...] = ()
    summary: str | None = None  # stands for the events before these
    scratch: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def render(self, format: str = "xml") -> str:
        """The summary and events for a prompt, as compact "xml" or as "json"."""
        return _rendering.render_thread(self, format)


@dataclass(frozen=True, kw_only=True)
class Change:
    action: str  # expire, trim, merge, promote or summarise
    memory_id: str | None  # None for a summary that a dry run would write
    related: tuple[str, ...] = ()  # what it was merged into, or what it summarises


@dataclass(frozen=True, kw_only=True)
class Maintenance:
    run_id: str | None  # None after a dry run, or when nothing changed
    at: datetime
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    memories: int
    threads: int


@dataclass(frozen=True, kw_only=True)
class Token:
    id: str
    name: str
    grants: tuple[str, ...]  # each "role:prefix"
    created_at: datetime
    revoked_at: datetime | None = None
    secret: str | None = field(default=None, repr=False)  # only when it is made


@dataclass(frozen=True, kw_only=True)
class AuditEntry:
    at: datetime
    who: str | None  # None without authentication
    namespace: str  # "*" for a call on the whole store
    call: str
    outcome: str  # "ok", or an error's reason
    ids: tuple[str, ...] = ()  # of the memories that were shown or changed
    fact: str | None = None  # that it retracted, while the retraction stands


@dataclass(frozen=True, kw_only=True)
class Retraction:
    subject: str
    predicate: str
    object: str
    at: datetime | None = field(default=None, compare=False)


@dataclass(frozen=True, kw_only=True)
class Work:
    """A page, a thread or some notes for a language model to read."""

    id: str
    instructions: str  # what to do, with the vocabulary and the form of the answer
    text: str  # the names already known and then the page, as a block of data for a prompt
    source: str | None = None
    memory_ids: tuple[str, ...] = ()  # those that wait to be read in it


@dataclass(frozen=True, kw_only=True)
class ReadName:
    name: str
    type: str | None = None
    aliases: Sequence[str] = ()  # its other spellings in the page


@dataclass(frozen=True, kw_only=True)
class ReadClaim:
    subject: str
    predicate: str
    object: str
    sentence: str  # copied from the page
    status: str | None = None  # holds (the default), ended, unreal, or arguable, which makes a lead
    since: str | None = None  # YYYY-MM-DD: when it began or ended, if the page says so


@dataclass(frozen=True, kw_only=True)
class Submitted:
    accepted: int
    rejected: tuple[str, ...] = ()  # each claim that the text does not bear out, with the reason
    waiting: int = 0  # passages


@dataclass(frozen=True, kw_only=True)
class ReadingProgress:
    """Counts of passages."""

    read: int  # by a language model
    waiting: int  # for one
    failed: int  # the endpoint has given up on these
    unread: int  # even by the local reader
    endpoint: str | None = None  # its model, if one is configured
    tokens_today: int = 0  # that the endpoint has cost, in all namespaces
    problem: str | None = None  # why it is not reading just now, or else why passages failed


@dataclass(frozen=True, kw_only=True)
class Lead:
    """A claim that the local reader is too unsure of for it to be a fact."""

    subject: str
    predicate: str
    object: str
    subject_type: str
    object_type: str
    confidence: float
    ended: bool  # the sentence may say that this no longer holds
    evidence: Evidence
    said_at: datetime
