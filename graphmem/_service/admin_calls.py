"""AdminService."""

from dataclasses import replace
from importlib.metadata import version
from typing import Any

from graphmem._ledger.records import WRITE_MODES
from graphmem._ledger.schema import FORMAT_VERSION
from graphmem._ledger.selection import EVERYTHING_SEARCHABLE, Selection
from graphmem._read import snapshot
from graphmem._service.handler import Call, handler
from graphmem._upkeep import maintenance
from graphmem._wire.codec import encode, field
from graphmem._wire.paging import PAGE_ITEMS, key_in, page_token
from graphmem._write import restoring
from graphmem.errors import InvalidArgumentError
from graphmem.v1 import admin_pb2 as pb


@handler
def status(call: Call, request: pb.StatusRequest) -> pb.StatusResponse:
    call.upkeep.usage.flush()
    with call.store.ledger.whole() as store:
        is_paused = store.is_paused()
    with call.view() as view:
        counters, policy = view.session.upkeep.counters(), view.session.upkeep.policy()
        reports, recalls = counters["helped"] + counters["failed"], counters["recalls"]
        return pb.StatusResponse(
            namespace=call.namespace,
            memories=view.session.memories.count(EVERYTHING_SEARCHABLE),
            documents=view.session.documents.count(),
            entities=view.session.entities.count(),
            facts=view.session.facts.count(view.now),
            embedder=call.store.embedder,
            format_version=FORMAT_VERSION,
            version=version("graphmem"),
            pending=view.session.memories.count(Selection(statuses=("pending",))),
            archived=view.session.memories.count(Selection(statuses=("archived",))),
            threads=view.session.threads.count(),
            write_mode="paused" if is_paused else policy.write_mode,
            quarantined=view.session.memories.count(Selection(statuses=("quarantined",))),
            size_budget=policy.size_budget,
            recalls=recalls,
            helpful_share=counters["helped"] / reports if reports else None,
            stale_hits=counters["stale_hits"],
            tokens_per_recall=counters["tokens"] / recalls if recalls else None,
            repeats=counters["repeats"],
            troubles=call.upkeep.troubles(),
        )


@handler
def list_namespaces(call: Call, request: pb.ListNamespacesRequest) -> pb.ListNamespacesResponse:
    (after,) = key_in(request.page_token, "")
    page: list[str] = []
    # The token names the last one shown, so it never gives away one that the caller may not read.
    while len(page) < PAGE_ITEMS and (names := call.store.ledger.namespaces(after, PAGE_ITEMS - len(page))):
        page += [name for name in names if call.principal.may("read", name)]
        after = names[-1]
    token = page_token(page[-1]) if len(page) == PAGE_ITEMS else ""
    return pb.ListNamespacesResponse(namespaces=page, next_page_token=token)


@handler
def reextract(call: Call, request: pb.ReextractRequest) -> pb.ReextractResponse:
    (after,) = key_in(request.page_token, 0)
    numbers, warnings = call.writer.reextract(call.namespace, after)
    token = page_token(numbers[-1]) if numbers else ""
    return pb.ReextractResponse(memories=len(numbers), warnings=warnings, next_page_token=token)


@handler
def set_write_mode(call: Call, request: pb.SetWriteModeRequest) -> pb.SetWriteModeResponse:
    if request.mode not in WRITE_MODES:
        raise InvalidArgumentError(f"mode must be one of {', '.join(WRITE_MODES)}.")
    if not request.everywhere:
        _change_policy(call, write_mode=request.mode, allow_kinds=tuple(request.allow_kinds))
    elif request.mode == "review":
        raise InvalidArgumentError("Review is set for one namespace at a time. Leave out everywhere.")
    else:
        with call.store.ledger.whole(write=True) as store:
            store.set_paused(request.mode == "paused")
    return pb.SetWriteModeResponse()


@handler
def set_size_budget(call: Call, request: pb.SetSizeBudgetRequest) -> pb.SetSizeBudgetResponse:
    if request.HasField("memories") and request.memories < 1:
        raise InvalidArgumentError("A size budget must be at least 1. Leave it out to have none.")
    _change_policy(call, size_budget=field(request, "memories"))
    return pb.SetSizeBudgetResponse()


@handler
def maintain(call: Call, request: pb.MaintainRequest) -> pb.MaintainResponse:
    call.upkeep.usage.flush()
    result = maintenance.maintain(call.writer, call.namespace, dry_run=request.dry_run)
    if not request.dry_run:
        call.store.purge(only_if_due=True)
    return encode(pb.MaintainResponse, maintenance=result)


@handler
def revert(call: Call, request: pb.RevertRequest) -> pb.RevertResponse:
    with call.revising() as revision:
        result = maintenance.revert(revision, field(request, "run_id"), call.store.clock())
    return encode(pb.RevertResponse, maintenance=result)


@handler
def export(call: Call, request: pb.ExportRequest) -> pb.ExportResponse:
    if request.format not in ("", "jsonl", "markdown"):
        raise InvalidArgumentError('format must be "jsonl" or "markdown".')
    id_, number = key_in(request.page_token, "", 0)
    if not id_:
        call.upkeep.usage.flush()
        with call.view() as view:
            lines = snapshot.markdown_of(view) if request.format == "markdown" else snapshot.lines_of(view.session)
            id_ = call.store.exports.add(call.namespace, lines)
    page, has_more = call.store.exports.page(call.namespace, id_, number)
    return pb.ExportResponse(lines=page, next_page_token=page_token(id_, number + 1) if has_more else "")


@handler
def restore(call: Call, request: pb.RestoreRequest) -> pb.RestoreResponse:
    restoring.restore(call.writer, call.namespace, request.lines, dry_run=request.dry_run)
    return pb.RestoreResponse()


def _change_policy(call: Call, **changes: Any) -> None:
    with call.revising() as revision:
        revision.session.upkeep.set_policy(replace(revision.session.upkeep.policy(), **changes))
