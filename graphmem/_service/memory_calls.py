"""The calls of MemoryService that store, read and change single memories."""

from dataclasses import replace

from graphmem._ledger.records import STATUSES
from graphmem._ledger.selection import Selection
from graphmem._read.directory import LedgerDirectory
from graphmem._read.filters import select
from graphmem._running.precedence import giving_way
from graphmem._service.handler import Call, handler
from graphmem._wire.codec import decode, encode, field
from graphmem._wire.paging import PAGE_ITEMS, fitting, key_in, page_token
from graphmem._wire.times import in_zone
from graphmem._write import forgetting, review, updates
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.types import Filter, Observation
from graphmem.v1 import memory_pb2 as pb


def observations_in(request: pb.RememberRequest) -> list[Observation]:
    return [
        replace(
            given := decode(Observation, each),
            claims=given.claims if each.claims or each.skip_extraction else None,
            occurred_at=in_zone(given.occurred_at, each.utc_offset_minutes),
        )
        for each in giving_way(request.observations)
    ]


@handler
def remember(call: Call, request: pb.RememberRequest) -> pb.RememberResponse:
    results = call.writer.remember(call.namespace, observations_in(request), call.prepared)
    stored = zip(results, call.redacted, strict=True)
    return encode(pb.RememberResponse, results=[replace(result, redacted=tuple(kinds)) for result, kinds in stored])


@handler
def get_memory(call: Call, request: pb.GetMemoryRequest) -> pb.GetMemoryResponse:
    if request.HasField("id") == request.HasField("key"):
        raise InvalidArgumentError("Give either an id or a key.")
    with call.view() as view:
        if request.HasField("id"):
            found = view.session.memories.by_ids([request.id])
        else:
            current = view.session.memories.version_before(request.key)
            found = [current] if current and current.memory.status == "active" else []
    if not found:
        what = "id" if request.HasField("id") else "key"
        raise NotFoundError(f"No memory in namespace {call.namespace} has that {what}. Check both.", "MEMORY_NOT_FOUND")
    return encode(pb.GetMemoryResponse, memory=found[0].memory)


@handler
def get_page(call: Call, request: pb.GetPageRequest) -> pb.GetPageResponse:
    (start,) = key_in(request.page_token, 0)
    with call.view() as view:
        record = review.stored_record(view.session, request.id)
        numbers = view.session.memories.around(record)
        numbers = numbers[numbers.index(record.number) + 1 :] if request.after else numbers
        records = view.session.memories.by_numbers(some := numbers[max(0, start) :][:PAGE_ITEMS])
    page = fitting([records[number].memory for number in some], lambda memory: memory.text + str(memory.metadata))
    token = page_token(start + len(page)) if start + len(page) < len(numbers) else ""
    return encode(pb.GetPageResponse, memories=page, next_page_token=token)


@handler
def list_memories(call: Call, request: pb.ListMemoriesRequest) -> pb.ListMemoriesResponse:
    (after,) = key_in(request.page_token, 0)
    with call.view() as view:
        records = view.session.memories.page(select(decode(Filter, request.filter), view.directory), after, PAGE_ITEMS)
    page = fitting(records, lambda record: record.memory.text + str(record.memory.metadata))
    token = page_token(page[-1].number) if len(page) < len(records) or len(page) == PAGE_ITEMS else ""
    return encode(pb.ListMemoriesResponse, memories=[record.memory for record in page], next_page_token=token)


@handler
def forget(call: Call, request: pb.ForgetRequest) -> pb.ForgetResponse:
    if bool(request.ids) + request.HasField("filter") + request.everything != 1:
        raise InvalidArgumentError("Give exactly one of ids, filter and everything.")
    with call.revising(dry_run=request.dry_run) as revision:
        memories = revision.session.memories
        given = decode(Filter, request.filter)
        selection = select(given, LedgerDirectory(revision.session, revision.vocabulary), STATUSES)
        if request.HasField("filter") and selection == Selection(statuses=STATUSES):
            raise InvalidArgumentError("This filter matches every memory. Narrow it, or say everything=True.")
        if request.everything:
            forgetting.drop_all_but_memories(revision)
        numbers = [r.number for r in memories.by_ids(request.ids)] if request.ids else memories.matching(selection)
        return encode(pb.ForgetResponse, forgetting.forget(revision, numbers, call.store.clock()))


@handler
def update_memory(call: Call, request: pb.UpdateMemoryRequest) -> pb.UpdateMemoryResponse:
    wanted = decode(updates.Update, request)
    if not request.HasField("metadata"):
        wanted = replace(wanted, metadata=None)
    if not call.principal.may("review", call.namespace):
        # A pin or an archive steers later runs as much as new text does.
        with call.view() as view:
            review.refuse_unreviewed(
                view.session, review.stored_record(view.session, wanted.id).memory.kind, "A change"
            )
    return encode(pb.UpdateMemoryResponse, memory=updates.update(call.writer, call.namespace, wanted))


@handler
def feedback(call: Call, request: pb.FeedbackRequest) -> pb.FeedbackResponse:
    with call.revising() as revision:
        memory = updates.take_feedback(revision, request.id, request.helped, field(request, "request_id"))
    return encode(pb.FeedbackResponse, memory=memory)


@handler
def review_memory(call: Call, request: pb.ReviewRequest) -> pb.ReviewResponse:
    if not request.HasField("approve"):
        raise InvalidArgumentError("Set approve to true, or to false to delete the memory.")
    reviewer = call.principal.name or field(request, "reviewer")
    with call.revising() as revision:
        memory = review.decide(revision, request.id, request.approve, reviewer, call.store.clock())
    return encode(pb.ReviewResponse, memory=memory)
