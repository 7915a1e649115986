"""AdminService."""

from importlib.metadata import version

from graphmem._core.selection import EVERYTHING_SEARCHABLE
from graphmem._ledger.schema import FORMAT_VERSION
from graphmem._service.handler import Call, handler
from graphmem._service.paging import PAGE_ITEMS, key_in, page_token
from graphmem.v1 import admin_pb2 as pb


@handler
def status(call: Call, request: pb.StatusRequest) -> pb.StatusResponse:
    with call.view() as view:
        return pb.StatusResponse(
            namespace=call.namespace,
            memories=view.session.memories.count(EVERYTHING_SEARCHABLE),
            documents=view.session.documents.count(),
            entities=view.session.entities.count(),
            facts=view.session.facts.count(view.now),
            embedder=call.store.embedder,
            format_version=FORMAT_VERSION,
            version=version("graphmem"),
        )


@handler
def list_namespaces(call: Call, request: pb.ListNamespacesRequest) -> pb.ListNamespacesResponse:
    (after,) = key_in(request.page_token, "")
    page = call.store.ledger.namespaces(after, PAGE_ITEMS)
    token = page_token(page[-1]) if len(page) == PAGE_ITEMS else ""
    return pb.ListNamespacesResponse(namespaces=page, next_page_token=token)


@handler
def reextract(call: Call, request: pb.ReextractRequest) -> pb.ReextractResponse:
    (after,) = key_in(request.page_token, 0)
    numbers, warnings = call.store.writer.reextract(call.namespace, after)
    token = page_token(numbers[-1]) if numbers else ""
    return pb.ReextractResponse(memories=len(numbers), warnings=warnings, next_page_token=token)
