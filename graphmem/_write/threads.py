"""Appends to threads, and compacts them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from graphmem._ledger.ledger import Session
from graphmem._ledger.records import ThreadState
from graphmem._text.summary import summarise
from graphmem._wire import limits
from graphmem._wire.times import checked_time
from graphmem._write.admission import check_text
from graphmem.errors import ConflictError, InvalidArgumentError, NotFoundError
from graphmem.types import Event

_TYPE = re.compile(r"(?!(?:memory|thread|summary|fact|item)$)[a-z][a-z0-9_]{0,39}")  # it becomes a tag in prompts
_SUMMARY_SENTENCES = 8
_EVENTS_SUMMARISED = 5_000


def checked_thread(id_: str) -> str:
    if not id_.strip():
        raise InvalidArgumentError("The thread's id is empty. Give one.")
    limits.at_most(len(id_), limits.NAME_CHARS, "The length of the thread's id", "Shorten it.")
    return id_


def admit_event(event: Event, position: int, now: datetime) -> Event:
    if not _TYPE.fullmatch(event.type or "message"):
        raise InvalidArgumentError(
            "An event's type is a lower-case word such as message, tool_call or error. Correct it."
        )
    if event.text.strip() or event.type in ("", "message"):  # a tool may well return nothing
        check_text(event.text)
    limits.at_most(max(len(event.role or ""), len(event.name or "")), limits.NAME_CHARS, "The length of a role or name")
    limits.at_most(len(json.dumps(event.metadata)), limits.TEXT_BYTES, "The metadata's size in bytes")
    return replace(event, type=event.type or "message", at=checked_time(event.at, "at") or now, position=position)


def append(
    session: Session, id_: str, events: Sequence[Event], if_length: int | None, request_id: str | None, now: datetime
) -> ThreadState:
    limits.at_most(len(events), limits.BATCH, "The number of events", "Append them in several calls.")
    state = session.threads.get(checked_thread(id_))
    admitted = [admit_event(event, position, now) for position, event in enumerate(events, state.length)]
    if request_id and (earlier := session.threads.appended_by(id_, request_id)):
        if [text for _, text in earlier] != [event.text for event in admitted]:
            raise InvalidArgumentError(
                "This request_id was used for another write. Use a new one.", "REQUEST_ID_REUSED"
            )
        return replace(state, length=earlier[-1][0] + 1)
    _check_length(state, if_length)
    session.threads.add_events(id_, admitted, request_id)
    state = replace(state, length=state.length + len(admitted), updated_at=now)
    session.threads.put(state)
    return state


def compact(session: Session, id_: str, keep: int, summary: str | None, if_length: int | None) -> None:
    state = existing_thread(session, id_)
    _check_length(state, if_length)
    if keep < 0:
        raise InvalidArgumentError("keep must be 0 or more.")
    through = max(state.summarised, state.length - keep)
    if summary is not None:
        check_text(summary)
    elif through > state.summarised:
        # From the events themselves, not from the last summary, which would lose a little more each time.
        start = max(0, through - _EVENTS_SUMMARISED)
        events = session.threads.events(id_, start, through - start)
        spoken = [event for event in events if event.type in ("message", "error")] or events
        summary = summarise([(e.name or e.role, e.text) for e in spoken], _SUMMARY_SENTENCES)
    session.threads.put(replace(state, summary=summary or state.summary, summarised=through))


def set_scratch(session: Session, id_: str, values: Mapping[str, Any], now: datetime) -> None:
    state = session.threads.get(checked_thread(id_))
    scratch = {name: value for name, value in {**state.scratch, **values}.items() if value is not None}
    limits.at_most(len(json.dumps(scratch)), limits.TEXT_BYTES, "The scratch values' size in bytes", "Remove some.")
    session.threads.put(replace(state, scratch=scratch, updated_at=now))


def existing_thread(session: Session, id_: str) -> ThreadState:
    state = session.threads.get(checked_thread(id_))
    if state.updated_at is None:
        raise NotFoundError(f"No thread in namespace {session.namespace} has that id. Check both.", "THREAD_NOT_FOUND")
    return state


def _check_length(state: ThreadState, expected: int | None) -> None:
    if expected is not None and expected != state.length:
        raise ConflictError(
            f"The thread has {state.length} events, not {expected}. Read it again, and retry.", "LENGTH_MISMATCH"
        )
