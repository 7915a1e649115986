"""MemoryService."""

from dataclasses import replace
from itertools import accumulate

from graphmem._client.codec import decode, encode, field
from graphmem._core.records import STATUSES
from graphmem._core.selection import Selection
from graphmem._core.times import checked_time
from graphmem._read import recall as reading
from graphmem._read.directory import LedgerDirectory
from graphmem._read.filters import select
from graphmem._service.handler import Call, handler
from graphmem._service.paging import PAGE_BYTES, PAGE_ITEMS, key_in, page_token
from graphmem._write import forgetting
from graphmem._write.admission import IncomingDocument
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.types import Filter, Observation
from graphmem.v1 import memory_pb2 as pb


@handler
def remember(call: Call, request: pb.RememberRequest) -> pb.RememberResponse:
    observations = [
        decode(Observation, each)
        if each.claims or each.skip_extraction
        else replace(decode(Observation, each), claims=None)
        for each in request.observations
    ]
    return encode(pb.RememberResponse, results=call.store.writer.remember(call.namespace, observations))


@handler
def recall(call: Call, request: pb.RecallRequest) -> pb.RecallResponse:
    with call.view() as view:
        result = reading.recall(
            replace(view, selection=select(decode(Filter, request.filter), view.directory)),
            request.query,
            limit=request.limit if request.HasField("limit") else reading.DEFAULT_LIMIT,
            strategy=request.strategy or "auto",
            as_of=checked_time(field(request, "as_of"), "as_of"),
            explain=request.explain,
        )
    return encode(pb.RecallResponse, recall=result)


@handler
def get_memory(call: Call, request: pb.GetMemoryRequest) -> pb.GetMemoryResponse:
    if request.HasField("id") == request.HasField("key"):
        raise InvalidArgumentError("Give either an id or a key.")
    with call.view() as view:
        if request.HasField("id"):
            found = view.session.memories.by_ids([request.id])
        else:
            found = [each for each in view.session.memories.versions(request.key) if each.memory.status == "active"]
    if not found:
        what = "id" if request.HasField("id") else "key"
        raise NotFoundError(f"No memory in namespace {call.namespace} has that {what}. Check both.", "MEMORY_NOT_FOUND")
    return encode(pb.GetMemoryResponse, memory=found[0].memory)


@handler
def list_memories(call: Call, request: pb.ListMemoriesRequest) -> pb.ListMemoriesResponse:
    (after,) = key_in(request.page_token, 0)
    with call.view() as view:
        records = view.session.memories.page(select(decode(Filter, request.filter), view.directory), after, PAGE_ITEMS)
    sizes = accumulate(len(record.memory.text.encode()) + len(str(record.memory.metadata)) for record in records)
    page = records[: max(1, sum(size <= PAGE_BYTES for size in sizes))]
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
            forgetting.drop_corrections(revision)
        numbers = [r.number for r in memories.by_ids(request.ids)] if request.ids else memories.matching(selection)
        return encode(pb.ForgetResponse, forgetting.forget(revision, numbers, call.store.clock()))


@handler
def put_documents(call: Call, request: pb.PutDocumentsRequest) -> pb.PutDocumentsResponse:
    documents = [decode(IncomingDocument, document) for document in request.documents]
    return pb.PutDocumentsResponse(warnings=call.store.writer.put_documents(call.namespace, documents))


@handler
def list_documents(call: Call, request: pb.ListDocumentsRequest) -> pb.ListDocumentsResponse:
    (after,) = key_in(request.page_token, "")
    with call.view() as view:
        page = view.session.documents.page(after, PAGE_ITEMS)
    return pb.ListDocumentsResponse(
        documents=[pb.StoredDocument(**document._asdict()) for document in page],
        next_page_token=page_token(page[-1].id) if len(page) == PAGE_ITEMS else "",
    )


@handler
def delete_documents(call: Call, request: pb.DeleteDocumentsRequest) -> pb.DeleteDocumentsResponse:
    with call.revising() as revision:
        forgetting.forget_documents(revision, request.ids, call.store.clock())
    return pb.DeleteDocumentsResponse()
