"""Picks what is durable out of a thread's messages. Tool output is never taken for something that a person said."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from graphmem._core.records import Extraction, digest
from graphmem._core.summary import sentences_of
from graphmem._ledger.ledger import Session
from graphmem._write.admission import Draft, admit
from graphmem._write.threads import existing_thread
from graphmem._write.writer import Writer
from graphmem.errors import InvalidArgumentError
from graphmem.types import Event, Observation, Remembered
from graphmem_extractors._linking import link, settle, unpacked
from graphmem_extractors._records import Name

_EVENTS_PER_CALL = 100
_SENTENCE_CHARS = 1_000
_ADVERB = r"(?:(?:really|usually|generally|much|strongly|also|do|always|absolutely) )*"
_CUES = {
    "decision": r"\b(?:decided|agreed|decision is|settled on|we chose|(?:let's|we'll|we will) (?:go with|use|keep))\b",
    "preference": rf"\b(?:(?:I|we) {_ADVERB}(?:prefer|like|love|enjoy|hate|dislike|avoid|never|always|"
    r"(?:don't|do not) (?:like|eat|drink|want you)|can't stand|want (?:all |your )?(?:answers|replies|responses))|"
    r"I(?:'d| would) (?:rather|prefer)|prefers|my (?:favou?rite|preferred)|from now on|(?:don't|do not) ever|"
    r"(?:^|please )(?:always|never)|^please (?:use|answer in|reply in)|^use \S+ (?:not|instead of|rather than))\b",
    "semantic": r"\b(?:my (?:[\w-]+ ){0,2}(?:name|birthday|address|email|number|role|title|job|manager|team|time ?zone|"
    r"pronouns|wife|husband|partner|son|daughter)(?:'s| is| are)|my \w+ is (?:called|named)|call me (?!back|when|if)|"
    r"(?:remember|note|keep in mind) that|I (?:work|live|study|speak|use)\b|"
    r"I have (?:[\w-]+ ){1,2}(?:allerg|kids?\b|child|sons?\b|daughter|dogs?\b|cats?\b)|"
    r"I(?:'m| am) (?:an? (?!bit|little|lot)|allergic|based|from|vegan|vegetarian|(?!sorry)(?-i:[A-Z][a-z]+)))",
}
# These have a cue, but mean nothing outside their conversation.
_PASSING = re.compile(
    r"\b(?:never (?:mind|said|meant|asked)|(?:like|love|hate|prefer) (?:it|that|this)(?: one| idea)?(?: *[,.!]|$))",
    re.I,
)
_PATTERNS = {kind: re.compile(cue, re.IGNORECASE) for kind, cue in _CUES.items()}
_UNSETTLED = re.compile(
    r"\?\W*$|\b(?:maybe|perhaps|might|not sure|what if|(?:haven't|have not|not yet) decided)\b", re.I
)
_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_REQUEST = re.compile(r"[,;] (?:and |so |but )?(?:can|could|would|will) you\b.*", re.I)  # "I'm Noor, can you help?"


def reflect(writer: Writer, namespace: str, thread: str) -> tuple[list[Remembered], bool]:
    """Returns what was remembered, and whether more events are left."""
    with writer.ledger.read(namespace) as session:
        state = existing_thread(session, thread)
        events = session.threads.events(thread, state.reflected, _EVENTS_PER_CALL)
    candidates = list(_candidates(events, thread))
    now = writer.clock()
    drafts = [_admitted(observation, event, namespace, now, writer) for observation, _, event in candidates]
    # A sentence with no cue is still durable if it states a fact.
    unsure = [draft for draft, (_, is_cued, _) in zip(drafts, candidates, strict=True) if not is_cued]
    extractions = [extraction for extraction, _ in writer.analyser.extract(unsure)]
    with writer.ledger.read(namespace) as session:
        idle = [
            d for d, found in zip(unsure, extractions, strict=True) if not _states_a_fact(d, found, session, writer)
        ]
    results = writer.store(namespace, [draft for draft in drafts if draft not in idle])
    reflected = state.reflected + len(events)
    with writer.ledger.write(namespace) as session:
        if (current := session.threads.get(thread)).length >= reflected > current.reflected:
            session.threads.put(replace(current, reflected=reflected))
    return results, reflected < state.length


def _candidates(events: Sequence[Event], thread: str) -> Iterator[tuple[Observation, bool, Event]]:
    for event in events:
        role = (event.role or "").casefold()
        if event.type != "message" or role in ("system", "developer", "tool", "function"):
            continue
        for place, whole in enumerate(sentences_of(_CODE.sub("\n", event.text))):
            sentence = _REQUEST.sub(".", whole)
            if len(sentence) > _SENTENCE_CHARS or _UNSETTLED.search(sentence) or _PASSING.search(sentence):
                continue
            kind = next((kind for kind, cue in _PATTERNS.items() if cue.search(sentence.replace("’", "'"))), None)
            # An assistant mostly repeats what it was told or has recalled, so only its decisions are news.
            if role not in ("assistant", "ai") or kind == "decision":
                observation = Observation(
                    sentence,
                    kind=kind or "semantic",
                    speaker=event.name or event.role,
                    thread=thread,
                    occurred_at=event.at,
                    # A call that is repeated after a crash, or races another, must not count as a sighting.
                    request_id=digest("reflect", thread, event, place, sentence),
                )
                yield observation, kind is not None, event


def _admitted(observation: Observation, event: Event, namespace: str, now: datetime, writer: Writer) -> Draft:
    try:
        writer.kinds.check_state(observation.kind or "", {})
    except InvalidArgumentError:  # a sentence has no state to satisfy its kind's schema with
        observation = replace(observation, kind="episodic")
    draft = admit(observation, namespace, now, writer.kinds)
    return replace(draft, record=replace(draft.record, memory=replace(draft.record.memory, event=event.position)))


def _states_a_fact(draft: Draft, extraction: Extraction, session: Session, writer: Writer) -> bool:
    def names(key: str) -> Name | None:
        known = session.names.get(key)
        own = [vote for vote in extraction.reading.votes if vote.key == key]
        return known if (known and known.established) or not own else settle(key, own)

    record, body = draft.record, extraction.reading.body
    return bool(
        extraction.stated
        or (body and link(record.passage, unpacked(body), names, record.memory.occurred_at, writer.vocabulary).claims)
    )
