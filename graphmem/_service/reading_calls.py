"""ReadingService."""

from graphmem._read.leads import lead_page
from graphmem._service.handler import Call, handler
from graphmem._wire.codec import decode, encode, field
from graphmem._wire.paging import PAGE_ITEMS, key_in, page_token
from graphmem._write import queue
from graphmem._write.review import refuse_unreviewed
from graphmem.types import ReadClaim, ReadName
from graphmem.v1 import reading_pb2 as pb


@handler
def take_work(call: Call, request: pb.TakeWorkRequest) -> pb.TakeWorkResponse:
    with call.revising() as revision:
        refuse_unreviewed(revision.session, "reading", "A reading")
        work = queue.take(revision.session, revision.vocabulary, call.store.clock())
        revision.session.memories.touched |= dict.fromkeys(work.memory_ids if work else ())
    return encode(pb.TakeWorkResponse, work=work)


@handler
def submit_work(call: Call, request: pb.SubmitWorkRequest) -> pb.SubmitWorkResponse:
    names, claims = [decode(ReadName, n) for n in request.names], [decode(ReadClaim, c) for c in request.claims]
    with call.revising() as revision:
        refuse_unreviewed(revision.session, "reading", "A reading")
        return encode(
            pb.SubmitWorkResponse, queue.submit(revision, request.id, names, claims, request.reader or "agent")
        )


@handler
def get_progress(call: Call, request: pb.GetReadingProgressRequest) -> pb.GetReadingProgressResponse:
    model = call.upkeep.model_reader
    with call.view() as view:
        counts, failure = view.session.readings.counts(), view.session.readings.problem()
    return encode(
        pb.GetReadingProgressResponse,
        **counts,
        endpoint=model and model.name,
        tokens_today=model and model.tokens_today(),
        problem=(model and model.problem) or failure,
    )


@handler
def retry_reading(call: Call, request: pb.RetryReadingRequest) -> pb.RetryReadingResponse:
    with call.revising() as revision:
        revision.session.readings.retry()
    return pb.RetryReadingResponse()


@handler
def list_leads(call: Call, request: pb.ListLeadsRequest) -> pb.ListLeadsResponse:
    with call.view() as view:
        leads, last = lead_page(view, field(request, "about"), key_in(request.page_token, 0, 0), PAGE_ITEMS)
    return encode(pb.ListLeadsResponse, leads=leads, next_page_token=page_token(*last) if last else "")
