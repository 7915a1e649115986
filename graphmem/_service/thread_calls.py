"""ThreadService."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from graphmem._ledger.records import STATUSES, ThreadState
from graphmem._ledger.selection import Selection
from graphmem._service.handler import Call, handler
from graphmem._wire.codec import decode, encode, field
from graphmem._wire.paging import PAGE_ITEMS, fitting, key_in, page_token
from graphmem._write import forgetting, reflection, threads
from graphmem.types import Event, Thread, ThreadInfo
from graphmem.v1 import thread_pb2 as pb

_DEFAULT_KEEP = 10


@dataclass(frozen=True)
class _Scratch:
    scratch: Mapping[str, Any]


@handler
def append_events(call: Call, request: pb.AppendEventsRequest) -> pb.AppendEventsResponse:
    events = [decode(Event, event) for event in request.events]
    conditions = field(request, "if_length"), field(request, "request_id")
    with call.revising() as revision:
        state = threads.append(revision.session, request.thread, events, *conditions, call.store.clock())
    return encode(pb.AppendEventsResponse, thread=replace(_info(state), redacted=tuple(call.redacted[0])))


@handler
def read_thread(call: Call, request: pb.ReadThreadRequest) -> pb.ReadThreadResponse:
    with call.view() as view:
        state = view.session.threads.get(threads.checked_thread(request.thread))
        (start,) = key_in(request.page_token, 0 if request.originals else state.summarised)
        events = fitting(view.session.threads.events(state.id, start, PAGE_ITEMS), lambda e: e.text + str(e.metadata))
    summary = None if request.originals else state.summary
    thread = Thread(id=state.id, length=state.length, events=tuple(events), summary=summary, scratch=state.scratch)
    token = page_token(start + len(events)) if events and start + len(events) < state.length else ""
    return encode(pb.ReadThreadResponse, thread=thread, next_page_token=token)


@handler
def list_threads(call: Call, request: pb.ListThreadsRequest) -> pb.ListThreadsResponse:
    (after,) = key_in(request.page_token, "")
    with call.view() as view:
        page = view.session.threads.page(after, PAGE_ITEMS)
    token = page_token(page[-1].id) if len(page) == PAGE_ITEMS else ""
    return encode(pb.ListThreadsResponse, threads=map(_info, page), next_page_token=token)


@handler
def delete_thread(call: Call, request: pb.DeleteThreadRequest) -> pb.DeleteThreadResponse:
    with call.revising() as revision:
        revision.session.threads.delete(threads.checked_thread(request.thread))
        revision.session.ask_for_erasure()
        if request.with_memories:
            of_thread = Selection(statuses=STATUSES, equal={"thread": request.thread})
            forgetting.forget(revision, revision.session.memories.matching(of_thread), call.store.clock())
    return pb.DeleteThreadResponse()


@handler
def compact_thread(call: Call, request: pb.CompactThreadRequest) -> pb.CompactThreadResponse:
    keep = request.keep if request.HasField("keep") else _DEFAULT_KEEP
    with call.revising() as revision:
        threads.compact(revision.session, request.thread, keep, field(request, "summary"), field(request, "if_length"))
    return pb.CompactThreadResponse()


@handler
def reflect_thread(call: Call, request: pb.ReflectThreadRequest) -> pb.ReflectThreadResponse:
    results, more = reflection.reflect(call.writer, call.namespace, request.thread)
    return encode(pb.ReflectThreadResponse, results=results, more=more)


@handler
def set_scratch(call: Call, request: pb.SetScratchRequest) -> pb.SetScratchResponse:
    with call.revising() as revision:
        threads.set_scratch(revision.session, request.thread, decode(_Scratch, request).scratch, call.store.clock())
    return pb.SetScratchResponse()


def _info(state: ThreadState) -> ThreadInfo:
    return ThreadInfo(id=state.id, length=state.length, updated_at=state.updated_at)
