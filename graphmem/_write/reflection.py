"""Picks what is durable out of a thread's messages. Tool output is never taken for something that a person said."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from graphmem._ledger.ledger import Session
from graphmem._ledger.records import Extraction
from graphmem._text.summary import sentences_of
from graphmem._wire.digests import digest
from graphmem._write.admission import Draft, admit
from graphmem._write.threads import existing_thread
from graphmem._write.writer import Writer
from graphmem.errors import InvalidArgumentError
from graphmem.types import Event, Observation, Remembered
from graphmem_extractors._linking import link, settle
from graphmem_extractors._people import INSTRUCTS, USER, is_machine
from graphmem_extractors._records import ExtractedClaim, LinkedClaim, Name, Topic

Claimed = ExtractedClaim | LinkedClaim

_EVENTS_PER_CALL = 100
_SENTENCE_CHARS, _MESSAGE_CHARS = 1_000, 20_000
_SURE, _PLAIN = 0.6, 0.9
_PREFERENCES = ("prefers", "dislikes", INSTRUCTS)
_DECIDED = re.compile(
    r"(?i)\b(?:decided|agreed|decision is|settled on|we chose|(?:let's|we'll|we will) (?:go with|use|keep))\b"
)
_ASKED_FOR = re.compile(r"(?i)\b(?:remember|note|keep in mind) that\b")
_UNSETTLED = re.compile(r"(?i)\?\W*$|\b(?:maybe|perhaps|might|not sure|what if|(?:haven't|have not|not yet) decided)\b")
_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)


def reflect(writer: Writer, namespace: str, thread: str) -> tuple[list[Remembered], bool]:
    """Returns what was remembered, and whether more events are left."""
    now = writer.store.clock()
    with writer.store.reading(namespace) as session:
        state = existing_thread(session, thread)
        events = session.threads.events(thread, state.reflected, _EVENTS_PER_CALL)
    said = [(event, whole) for event in events if (whole := _spoken(event, thread))]
    # Each message is read whole, since one sentence may show another to be a draft or a story.
    wholes = [_admitted(whole, event, namespace, now, writer) for event, whole in said]
    extractions = [extraction for extraction, _ in writer.analyser.extract(wholes)]
    with writer.store.reading(namespace) as session:
        claims = [_claims(draft, found, session, writer) for draft, found in zip(wholes, extractions, strict=True)]
    drafts = [
        _admitted(observation, event, namespace, now, writer)
        for (event, whole), extraction, own in zip(said, extractions, claims, strict=True)
        for observation in _durable(whole, event, own, extraction.topic)
    ]
    results = writer.keep(namespace, drafts)
    reflected = state.reflected + len(events)
    with writer.store.revising(namespace) as revision:
        if (current := revision.session.threads.get(thread)).length >= reflected > current.reflected:
            revision.session.threads.put(replace(current, reflected=reflected))
    return results, reflected < state.length


def _spoken(event: Event, thread: str) -> Observation | None:
    role, text = (event.role or "").casefold(), _CODE.sub("\n", event.text)[:_MESSAGE_CHARS]
    if event.type != "message" or role in ("system", "developer", "tool", "function") or not text.strip():
        return None
    speaker = event.role if is_machine(event.role) else event.name or event.role or USER
    return Observation(text, speaker=speaker, thread=thread, occurred_at=event.at)


def _durable(whole: Observation, event: Event, claims: Sequence[Claimed], topic: Topic | None) -> Iterator[Observation]:
    sentences = sentences_of(whole.text)
    # The tagger may find no fact in a message that plainly changes or tells something, which is then kept whole.
    tells = topic.tells if topic and not _UNSETTLED.search(whole.text) else 0.0
    is_whole = not claims and topic is not None and topic.lasts >= _SURE and (topic.changes >= _SURE or tells >= _PLAIN)
    for place, sentence in enumerate([whole.text.strip()] if is_whole else sentences):
        own = [claim.predicate for claim in claims if sentence in claim.sentence or claim.sentence in sentence]
        is_settled = not _UNSETTLED.search(sentence)
        kind = "preference" if any(each in _PREFERENCES for each in own) else "semantic"
        kind = "decision" if is_settled and _DECIDED.search(sentence.replace("’", "'")) else kind
        is_wanted = own or is_whole or (is_settled and _ASKED_FOR.search(sentence))
        # An assistant mostly repeats what it was told or has recalled, so only its decisions are news.
        if len(sentence) <= _SENTENCE_CHARS and (kind == "decision" or (is_wanted and not is_machine(event.role))):
            # A call that is repeated after a crash, or races another, must not count as a sighting.
            request_id = digest("reflect", whole.thread, event, place, sentence)
            yield replace(whole, text=sentence, kind=kind, speaker=event.name or event.role, request_id=request_id)


def _admitted(observation: Observation, event: Event, namespace: str, now: datetime, writer: Writer) -> Draft:
    try:
        writer.kinds.check_state(observation.kind or "", {})
    except InvalidArgumentError:  # a sentence has no state to satisfy its kind's schema with
        observation = replace(observation, kind="episodic")
    draft = admit(observation, namespace, now, writer.kinds)
    return replace(draft, record=replace(draft.record, memory=replace(draft.record.memory, event=event.position)))


def _claims(draft: Draft, extraction: Extraction, session: Session, writer: Writer) -> list[Claimed]:
    def names(key: str) -> Name | None:
        known = session.names.get(key)
        own = [vote for vote in extraction.reading.votes if vote.key == key]
        return known if (known and known.established) or not own else settle(key, own)

    record, findings = draft.record, extraction.findings()
    linked = findings and link(record.passage, findings, names, record.memory.occurred_at, writer.store.vocabulary)
    return [*extraction.stated, *(linked.claims if linked else ())]
