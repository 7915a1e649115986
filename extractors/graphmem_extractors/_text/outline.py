"""What reading keeps of a passage, and its stored form."""

import json
import zlib
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple


@dataclass(slots=True)
class Token:
    """A word, or a whole candidate name.

    `shape` is empty for a word. For a name it is "code" (in backticks), "identifier" (fare-rules, FareRules),
    "proper" (capitalised) or "initial" (capitalised, but perhaps only because it opens a sentence).
    """

    text: str
    start: int
    shape: str = ""
    lemma: str = ""
    tag: str = ""
    dep: str = ""
    head: int = 0
    # The form to match cue words against, which a name lacks. It is read far too often to be a property.
    word: str = field(init=False)

    def __post_init__(self) -> None:
        self.word = "" if self.shape else self.text.lower()

    def but(self, **changes: Any) -> "Token":
        """A copy with these changes. Tokens are shared, so none is ever changed in place."""
        token = Token(*_stored(self))
        for name, value in changes.items():
            setattr(token, name, value)
        token.__post_init__()
        return token


_stored = attrgetter("text", "start", "shape", "lemma", "tag", "dep", "head")


class Part(NamedTuple):
    """A stretch that is parsed alone: up to a semicolon, or inside brackets."""

    tokens: list[Token]
    after: str = ""  # the name that a bracket follows
    aside: bool = False


class Sentence(NamedTuple):
    start: int
    end: int
    parts: list[Part]
    about: str = ""  # the name that leads its table row or list item
    parsed: bool = False  # if not, only its names are kept


class Heading(NamedTuple):
    level: int
    text: str
    names: list[str]


class Entry(NamedTuple):
    """A field, a table cell, a list item or a diagram's edge. With no holder it is about the page's topic."""

    start: int
    end: int
    holder: str
    role: str
    values: list[str]


Item = Sentence | Heading | Entry


def pack(items: list[Item]) -> bytes:
    rows = [[type(item).__name__[0], *item] for item in items]
    return zlib.compress(json.dumps(rows, separators=(",", ":"), default=_stored).encode())


def unpack(body: bytes) -> list[Item]:
    return [_item(*row) for row in json.loads(zlib.decompress(body))] if body else []


def _item(kind: str, *fields: Any) -> Item:
    if kind != "S":
        return Heading(*fields) if kind == "H" else Entry(*fields)
    start, end, parts, about, parsed = fields
    parts = [Part([Token(*token) for token in tokens], after, aside) for tokens, after, aside in parts]
    return Sentence(start, end, parts, about, parsed)
