"""The calls of MemoryService that keep documents in step with their files."""

from graphmem._running.precedence import giving_way
from graphmem._service.handler import Call, handler
from graphmem._wire.codec import decode, field
from graphmem._wire.paging import PAGE_ITEMS, key_in, page_token
from graphmem._wire.times import checked_time
from graphmem._write import forgetting
from graphmem._write.documents import IncomingDocument, move_document
from graphmem._write.history import prune_document, retire_documents
from graphmem._write.review import refuse_unreviewed
from graphmem.v1 import memory_pb2 as pb


@handler
def put_documents(call: Call, request: pb.PutDocumentsRequest) -> pb.PutDocumentsResponse:
    documents = [decode(IncomingDocument, document) for document in giving_way(request.documents)]
    warnings = call.writer.put_documents(call.namespace, documents, call.prepared, revive=request.revive)
    for document, kinds in zip(documents, call.redacted, strict=True):
        warnings += [f"Redacted from {document.source}: {', '.join(dict.fromkeys(kinds))}."] if kinds else []
    return pb.PutDocumentsResponse(warnings=warnings)


@handler
def list_documents(call: Call, request: pb.ListDocumentsRequest) -> pb.ListDocumentsResponse:
    (after,) = key_in(request.page_token, "")
    with call.view() as view:
        page = view.session.documents.page(after, PAGE_ITEMS)
    return pb.ListDocumentsResponse(
        documents=[
            pb.StoredDocument(**{**document._asdict(), "forgotten": len(document.forgotten)}) for document in page
        ],
        next_page_token=page_token(page[-1].id) if len(page) == PAGE_ITEMS else "",
    )


@handler
def move_documents(call: Call, request: pb.MoveDocumentsRequest) -> pb.MoveDocumentsResponse:
    with call.revising() as revision:
        for move in request.moves:
            move_document(revision.session, move.id, move.new_id, move.source)
    return pb.MoveDocumentsResponse()


@handler
def delete_documents(call: Call, request: pb.DeleteDocumentsRequest) -> pb.DeleteDocumentsResponse:
    retire_at = checked_time(field(request, "retire_at"), "retire_at")
    with call.revising() as revision:
        if retire_at:
            revision.session.refuse_if_paused()
            refuse_unreviewed(revision.session, "document", "Documents")
            retire_documents(revision, request.ids, retire_at)
            for id_ in request.ids if request.trim else ():
                prune_document(revision, id_, call.store.clock())
        else:
            forgetting.forget_documents(revision, request.ids, call.store.clock())
    return pb.DeleteDocumentsResponse()
