"""The plain data that passes between extraction and its caller.

Extraction has two steps. *Reading* runs a model and knows nothing of any store: whichever reader it is, it yields
`Findings`, and from those come votes about names. *Linking* runs no model: it turns findings into mentions and claims,
given what the votes of a whole namespace say about each name. So a name learnt later needs only a second linking.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

LOCAL, STATED = "local", "stated"  # who made a claim, where it was not a language model

FULL_STANDING = 7


@dataclass(frozen=True, kw_only=True)
class Passage:
    """An observation, or one chunk of a page with its Markdown intact."""

    text: str
    title: str | None = None
    headings: tuple[str, ...] = ()  # outermost first
    subject: str | None = None  # what the page's front matter says that it is about
    speaker: str | None = None


@dataclass(frozen=True, kw_only=True)
class ExtractedClaim:
    """A claim with its names as written, from a plugin or stated outright by a caller."""

    subject: str
    predicate: str
    object: str
    sentence: str
    subject_type: str | None = None
    object_type: str | None = None
    confidence: float = 1.0
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    ended: bool = False  # the sentence says that this no longer holds


class Extractor(Protocol):
    """What a `graphmem.extractors` entry point builds."""

    def extract(self, passages: Sequence[Passage]) -> Sequence[Sequence[ExtractedClaim]]:
        """Return the claims of each passage, in order."""
        ...


Status = Literal["holds", "moved", "ended", "denied", "unreal"]  # "moved" holds, and ends any earlier object


class FoundName(NamedTuple):
    """Words that may be a name. Of those whose places overlap, linking takes one."""

    spelling: str
    type: str  # empty if the reader cannot tell
    score: float  # 1 where the text leaves no doubt
    first: int = 0  # its place, on a scale of the reader's own; 0 overlaps nothing
    last: int = 0


class FoundClaim(NamedTuple):
    subject: int  # among the names
    predicate: str
    object: int
    status: Status
    confidence: float
    start: int  # of its sentence in the passage
    end: int
    at: int = 0  # where in the passage its later name stands
    day: str | None = None  # as YYYY-MM-DD, where the reader has dated it
    reader: str | None = None  # the language model whose claim this is, carried over from before an edit
    is_told: bool = False  # the chat reader's, whose confidence needs no correction
    is_dated: bool = True  # a date in its sentence may be when it began or ended


class Findings(NamedTuple):
    """What a reader makes of one passage."""

    reader: str
    names: Sequence[FoundName] = ()
    claims: Sequence[FoundClaim] = ()
    aliases: Sequence[tuple[str, str]] = ()  # a spelling, and the name that it stands for


class Topic(NamedTuple):
    """What a note bears on."""

    vector: bytes  # float16, of unit length
    tells: float  # the chance that it tells of a person
    changes: float  # that it makes something earlier untrue
    lasts: float  # that it will be needed again


class Vote(NamedTuple):
    """Evidence about a name. The store sums `weight` over equal (key, facet, value), and subtracts it on forget."""

    key: str
    facet: str
    value: str
    weight: int


class Reading(NamedTuple):
    votes: tuple[Vote, ...]
    body: bytes  # the findings, packed


class Name(NamedTuple):
    """What the summed votes say about one key. When it changes, every text that looked it up is linked again."""

    spelling: str
    type: str | None
    established: bool  # some text used it unmistakably as a name
    alias_of: str | None = None  # the key that it stands for
    short_for: tuple[str, ...] = ()  # keys that it could abbreviate, such as a first name's people
    is_given: bool = False  # by a caller, a catalogue or a language model, so it is never taken for a short form
    standing: int = 0  # from 0 to FULL_STANDING: the log of the odds that all passages together give it of being a name
    is_rumoured: bool = False  # only untrusted text knows it


Names = Callable[[str], Name | None]


class Referent(NamedTuple):
    """An entity. Its key is a name's key, plus "#" and a type where incompatible types split that name."""

    key: str
    name: str
    type: str


class Mention(NamedTuple):
    referent: Referent
    spelling: str
    is_alias: bool = False  # a lasting other name, not a passing description


class LinkedClaim(NamedTuple):
    """A claim between entity keys. In an ending, "*" as the subject, predicate or object stands for any."""

    subject: str
    predicate: str
    object: str
    sentence: str
    offset: int  # of the sentence in the passage's text
    confidence: float
    valid_from: datetime | None = None  # None: when it was said. For an ending, the moment that it ends
    valid_to: datetime | None = None
    ended: bool = False
    replaces: bool = False  # a move: also ends the subject's other objects for this predicate
    reader: str = STATED


class Lead(NamedTuple):
    """A claim that the reader is too unsure of for it to be a fact."""

    subject: Referent
    predicate: str
    object: Referent
    sentence: str
    offset: int
    confidence: float
    ended: bool


class Linked(NamedTuple):
    mentions: tuple[Mention, ...]
    claims: tuple[LinkedClaim, ...]
    leads: tuple[Lead, ...] = ()
