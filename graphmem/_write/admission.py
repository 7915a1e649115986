"""Checks what a caller sent, and fills in its defaults."""

import json
import re
import secrets
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from graphmem._ledger.records import Record
from graphmem._running.scope import current_scope
from graphmem._screening.injection import injection_reason
from graphmem._wire import limits
from graphmem._wire.digests import digest
from graphmem._wire.times import checked_time, utc_offset_minutes
from graphmem._write.kinds import Kinds
from graphmem.errors import InvalidArgumentError
from graphmem.types import Claim, Memory, Observation
from graphmem_extractors._keys import name_key
from graphmem_extractors._records import ExtractedClaim, Findings

_TRUST = ("trusted", "untrusted")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n")
_SENTENCE_CHARS = 1_000


@dataclass(frozen=True)
class Draft:
    """A memory that is fit to store."""

    record: Record
    claims: tuple[ExtractedClaim, ...] | None = None  # None: extract them
    is_dated: bool = True
    if_version: int | None = None
    request_id: str | None = None
    suspicion: str | None = None  # why it is quarantined
    findings: Findings | None = None  # a reading to keep, in place of the local reader's
    replaces: tuple[str, ...] = ()  # the ids of memories that it makes untrue
    replaced_words: str = ""  # all of those, if empty


def admit(given: Observation, namespace: str, now: datetime, kinds: Kinds) -> Draft:
    _check_observation(given)
    kind = given.kind or "episodic"
    kinds.check_state(kind, given.metadata or {})
    occurred_at = checked_time(given.occurred_at, "occurred_at") or now
    memory = replace(
        _new_memory(given.text, kind, namespace, occurred_at, now),
        key=given.key,
        title=given.title or None,
        source=given.source or None,
        speaker=given.speaker or None,
        thread=given.thread or None,
        author=current_scope().who or given.author or None,
        run=given.run or None,
        pinned=given.pinned,
        tags=tuple(dict.fromkeys(given.tags)),
        metadata=given.metadata or {},
        importance=0.5 if given.importance is None else given.importance,
        trust=given.trust or "trusted",
        expires_at=checked_time(given.expires_at, "expires_at") or (None if given.pinned else kinds.expiry(kind, now)),
        derived_from=tuple(dict.fromkeys(given.derived_from)),
    )
    reason = _suspicion(memory, given.claims or ())
    if reason:
        memory = replace(memory, status="quarantined")
    claims = None if given.claims is None else _admit_claims(given.claims, given.text)
    fingerprint = digest(
        (memory.text.strip(), memory.kind, memory.key, memory.title, memory.source, memory.speaker, memory.thread),
        (sorted(memory.tags), memory.metadata, memory.trust, sorted(memory.derived_from)),
        claims and [asdict(claim) for claim in claims],
    )
    record = Record(memory=memory, fingerprint=fingerprint, utc_offset=utc_offset_minutes(given.occurred_at))
    return Draft(
        record,
        claims,
        given.occurred_at is not None,
        given.if_version,
        given.request_id or None,
        reason,
        replaces=tuple(given.replaces),
    )


def checked_name(name: str, argument: str) -> str:
    if not name_key(name):
        raise InvalidArgumentError(f"{argument} is blank. Give the name of an entity.")
    limits.at_most(len(name), limits.NAME_CHARS, f"The length of {argument}", "Shorten it.")
    return " ".join(name.split())


def checked_predicate(predicate: str) -> str:
    if not re.fullmatch(r"\w[\w .:/-]{0,99}", predicate):
        raise InvalidArgumentError("A predicate is a word or a few, such as depends_on. Correct it.")
    return predicate


def _new_memory(text: str, kind: str, namespace: str, occurred_at: datetime, now: datetime) -> Memory:
    return Memory(
        id=secrets.token_hex(8),
        namespace=namespace,
        text=text,
        kind=kind,
        status="active",
        author=current_scope().who,
        occurred_at=occurred_at,
        last_seen_at=occurred_at,
        recorded_at=now,
    )


def check_text(text: str) -> None:
    if not text.strip():
        raise InvalidArgumentError("The text is empty. Give something to remember.", "EMPTY_TEXT")
    if "\0" in text:
        raise InvalidArgumentError("The text holds a NUL character. Remove it, or decode the data first.")
    limits.at_most(
        len(text.encode()), limits.TEXT_BYTES, "The text's size in bytes", "Split it, or ingest it as a file."
    )


def _suspicion(memory: Memory, claims: Sequence[Claim]) -> str | None:
    """Every field that can reach a prompt is screened."""
    if memory.trust == "trusted":
        return None
    fields = [memory.text, memory.title, memory.source, memory.speaker, memory.kind, memory.key, *memory.tags]
    fields += [part for claim in claims for part in (claim.subject, claim.predicate, claim.object)]
    fields += [type_ for claim in claims for type_ in (claim.subject_type, claim.object_type)]
    fields += [json.dumps(memory.metadata, ensure_ascii=False)] if memory.metadata else []
    return injection_reason("\n".join(filter(None, fields)))


def _check_observation(given: Observation) -> None:
    check_text(given.text)
    for name in ("kind", "key", "title", "source", "speaker", "thread", "author", "run", "request_id"):
        limits.at_most(len(getattr(given, name) or ""), limits.NAME_CHARS, f"The length of {name}", "Shorten it.")
    limits.at_most(len(given.tags), limits.TAGS, "The number of tags")
    limits.at_most(max(map(len, given.tags), default=0), limits.NAME_CHARS, "The length of a tag", "Shorten it.")
    limits.at_most(len(json.dumps(given.metadata)), limits.METADATA_BYTES, "The metadata's size in bytes")
    if given.importance is not None and not 0 <= given.importance <= 1:
        raise InvalidArgumentError("importance must be from 0 to 1.")
    if given.trust not in (None, *_TRUST):
        raise InvalidArgumentError(f"trust must be {' or '.join(_TRUST)}.")
    if given.key == "":
        raise InvalidArgumentError("key is empty. Give one, or leave it out.")
    if given.if_version is not None and given.key is None:
        raise InvalidArgumentError("if_version needs a key. Give one, or leave both out.")


def _admit_claims(claims: Sequence[Claim], text: str) -> tuple[ExtractedClaim, ...]:
    limits.at_most(len(claims), limits.CLAIMS, "The number of claims")
    sentences = [(sentence, sentence.casefold()) for sentence in _SENTENCE_BREAK.split(text)]
    admitted = []
    for claim in claims:
        start, stop = checked_time(claim.valid_from, "valid_from"), checked_time(claim.valid_to, "valid_to")
        if start and stop and stop <= start:
            raise InvalidArgumentError("A claim's valid_to must be after its valid_from. Correct the dates.")
        subject, object_ = checked_name(claim.subject, "subject"), checked_name(claim.object, "object")
        left, right = subject.casefold(), object_.casefold()
        holding = [(each, folded) for each, folded in sentences if left in folded and right in folded] or [(text, "")]
        whole = (each for each, folded in holding if _names(folded, left) and _names(folded, right))
        sentence = next(whole, holding[0][0]) if len(holding) > 1 else holding[0][0]
        admitted.append(
            ExtractedClaim(
                subject=subject,
                predicate=checked_predicate(claim.predicate),
                object=object_,
                sentence=sentence.strip()[:_SENTENCE_CHARS],
                subject_type=claim.subject_type or None,
                object_type=claim.object_type or None,
                valid_from=start,
                valid_to=stop,
            )
        )
    return tuple(admitted)


def _names(sentence: str, name: str) -> bool:
    """Whether the name stands whole, and not as `ad` does in `load-generator`."""
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", sentence) is not None
