"""One chunk for each row, with `remember`'s options as its columns."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, fields
from datetime import datetime
from typing import Any

from graphmem._documents.parsed import Chunk, Parsed
from graphmem._documents.rows.columns import Roles, Row, broken, is_blank, plain_name, several
from graphmem._documents.rows.dates import Dates
from graphmem._wire import limits
from graphmem._wire.chats import text_of
from graphmem._wire.times import utc_offset_minutes
from graphmem.types import Claim

SURE_TEXT = "text observation content message body memory"  # the other names are also a catalogue's remarks
ROLES = Roles(
    text=f"{SURE_TEXT} msg fact note notes description comment comments summary details",
    occurred_at="occurredat at timestamp datetime date when ts observedat occurred createdat created time",
    expires_at="expiresat expires expiry",
    title="title",
    kind="kind",
    key="key",
    source="source",
    speaker="speaker",
    thread="thread threadid",
    author="author",
    tags="tags tag labels",
    importance="importance",
    trust="trust",
    metadata="metadata",
    claims="claims",
)
_NAMES = ("title", "kind", "key", "source", "speaker", "thread", "author")
_STRUCTURED = ("tags", "metadata", "claims")
_NOT_FOR_FILES = ("pinned", "derivedfrom", "ifversion")
_CLAIM_FIELDS = tuple(field.name for field in fields(Claim))
_CLAIM_TIMES = ("valid_from", "valid_to")
_CLOCK = re.compile(r"\d{1,2}:\d\d")


def as_turn(row: Row) -> Row:
    """A chat message's role is its speaker, and its content may come in parts."""
    values = row.values
    if isinstance(values.get("role"), str) and "content" in values:
        with suppress(TypeError, AttributeError):
            speaker = values.get("name") if values["role"] == "user" else None
            values = {"speaker": speaker or values["role"], **values, "content": text_of(values["content"])}
    return Row(row.line, values)


def has_text(row: Row) -> bool:
    return "text" in _columns(row)


def read_observations(rows: Sequence[Row]) -> Parsed:
    split = [(row.line, *_split(row)) for row in rows]
    dates = Dates((line, value) for line, options, _ in split for value in _dates_of(options))
    chunks = [_chunk(line, options, rest, dates) for line, options, rest in split if options["text"]]
    if rows and not chunks:
        raise broken(rows[0].line, "this row and all the others have no text; fill it in, or export the file again")
    warnings = [] if rows else ["has no rows"]
    if empty := [line for line, options, _ in split if not options["text"]]:
        warnings.append(f"left out {len(empty):,} of its rows for having no text, the first on line {empty[0]}")
    for column in dict.fromkeys(name for *_, rest in split for name in rest if plain_name(name) in _NOT_FOR_FILES):
        warnings.append(f"a file cannot set {column}, so it is kept as metadata; use remember for that")
    return Parsed(chunks, warnings=tuple(warnings))


def _columns(row: Row) -> dict[str, str]:
    """An object or a list under a name such as `source` is somebody else's field, and so metadata."""
    usable = {
        column: value
        for column, value in row.values.items()
        if not isinstance(value, dict | list | bool) or ROLES.of(column) in _STRUCTURED
    }
    # A row with no description may still have a summary.
    return ROLES.choose(usable) | ROLES.choose(column for column, value in usable.items() if value not in ("", None))


def _split(row: Row) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the options that a row sets, and its other values."""
    columns = _columns(row)
    if "text" not in columns:
        raise broken(row.line, 'the row has no text; give it a "text", or remove it')
    rest = dict(row.values)
    options = {role: rest.pop(column) for role, column in columns.items()}
    if "title" not in options and (summary := next((c for c in rest if plain_name(c) == "summary"), None)):
        is_brief = isinstance(rest[summary], str) and len(rest[summary]) <= limits.NAME_CHARS
        options |= {"title": rest.pop(summary)} if is_brief else {}
    options["text"] = "" if options["text"] is None else str(options["text"]).strip()
    options = {role: value for role, value in options.items() if role == "text" or not is_blank(value)}
    for role in ("metadata", "claims"):
        if isinstance(options.get(role), str):
            with suppress(ValueError):  # a cell holds these as JSON
                options[role] = json.loads(options[role])
    clock = next((column for column in rest if plain_name(column) == "time"), None)
    if clock and _CLOCK.match(str(rest[clock])) and ":" not in str(options.get("occurred_at", ":")):
        options["occurred_at"] = f"{options['occurred_at']} {rest.pop(clock)}"
    return options, {column: value for column, value in rest.items() if value not in ("", None)}


def _dates_of(options: Mapping[str, Any]) -> Iterator[str]:
    claims = options.get("claims")
    for holder in (options, *(claims if isinstance(claims, list) else ())):
        if isinstance(holder, dict):
            yield from (str(holder[name]) for name in ("occurred_at", "expires_at", *_CLAIM_TIMES) if name in holder)


def _chunk(line: int, options: Mapping[str, Any], rest: dict[str, Any], dates: Dates) -> Chunk:
    names: dict[str, Any] = {role: str(options[role]).strip() for role in _NAMES if role in options}
    given = options.get("metadata", {})
    chunk = Chunk(
        text=options["text"],
        line=line,
        **names,
        tags=_tags(options.get("tags", []), line),
        metadata=(rest | (given if isinstance(given, dict) else {"metadata": given})) or None,
        importance=_importance(options["importance"], line) if "importance" in options else None,
        trust=_trust(options["trust"], line) if "trust" in options else None,
        occurred_at=(occurred_at := _time(options, "occurred_at", line, dates)),
        utc_offset_minutes=utc_offset_minutes(occurred_at),
        expires_at=_time(options, "expires_at", line, dates),
        claims=_claims(options.get("claims", []), line, dates),
        skip_extraction="claims" in options,
    )
    _check_storable(chunk, [*names.values(), *chunk.tags], line)
    return chunk


def _time(holder: Mapping[str, Any], name: str, line: int, dates: Dates) -> datetime | None:
    what = "the date" if name == "occurred_at" else name
    return None if is_blank(holder.get(name)) else dates.read(str(holder[name]), line, what)


def _tags(value: object, line: int) -> tuple[str, ...]:
    tags = value if isinstance(value, list) else several(value) if isinstance(value, str) else [value]
    if any(isinstance(tag, dict | list) for tag in tags):
        raise broken(line, 'tags must be words; write them like ["a", "b"], or rename the field')
    return tuple(dict.fromkeys(str(tag).strip() for tag in tags if not is_blank(tag)))


def _importance(value: object, line: int) -> float:
    text = unicodedata.normalize("NFKC", str(value)).strip().replace(",", ".")
    with suppress(ValueError):
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if 0 <= number <= 1:
            return number
    raise broken(line, "importance must be a number from 0 to 1; correct it, or rename the column")


def _trust(value: object, line: int) -> str:
    trust = str(value).strip().lower()
    if trust not in ("trusted", "untrusted"):
        raise broken(line, "trust must be trusted or untrusted; correct it, or rename the column")
    return trust


def _claims(value: object, line: int, dates: Dates) -> tuple[Claim, ...]:
    return tuple(_claim(given, line, dates) for given in (value if isinstance(value, list) else [value]))


def _claim(given: object, line: int, dates: Dates) -> Claim:
    required = _CLAIM_FIELDS[:3]
    if not isinstance(given, dict) or not all(isinstance(given.get(n), str) and given[n].strip() for n in required):
        raise broken(line, "each claim must be a JSON object with a subject, a predicate and an object; correct it")
    if given.keys() - _CLAIM_FIELDS:
        raise broken(line, f"a claim has an unknown field; use only {', '.join(_CLAIM_FIELDS)}")
    start, stop = (_time(given, name, line, dates) for name in _CLAIM_TIMES)
    if start and stop and stop <= start:
        raise broken(line, "a claim's valid_to must be after its valid_from; correct the dates")
    names = {name: str(value).strip() for name, value in given.items() if value and name not in _CLAIM_TIMES}
    return Claim(**names, valid_from=start, valid_to=stop)


def _check_storable(chunk: Chunk, names: Sequence[str], line: int) -> None:
    """The store would refuse these too, but could not name the line."""
    try:
        claims = [asdict(claim) for claim in chunk.claims]
        json.dumps(
            [chunk.text, names, chunk.metadata, claims], ensure_ascii=False, allow_nan=False, default=str
        ).encode()
    except UnicodeEncodeError:
        raise broken(line, "a \\u escape holds half of a character; complete or remove it") from None
    except ValueError:
        raise broken(line, "a number is infinite or not a number; correct it, or put it in quotes") from None
    if "\0" in chunk.text:
        raise broken(line, "the text holds a NUL character; remove it")
    for size, limit, what in (
        (len(chunk.text.encode()), limits.TEXT_BYTES, "bytes of text"),
        (len(json.dumps(chunk.metadata)), limits.METADATA_BYTES, "bytes of metadata"),
        (max(map(len, names), default=0), limits.NAME_CHARS, "characters in a title, key, source, name or tag"),
        (len(chunk.tags), limits.TAGS, "tags"),
        (len(chunk.claims), limits.CLAIMS, "claims"),
    ):
        if size > limit:
            raise broken(line, f"the row has {size:,} {what}, over the limit of {limit:,}; shorten or split it")
