"""The calls of MemoryService that answer questions."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem._facts.ageing import is_stale
from graphmem._read import recall as reading
from graphmem._read.context import build_context
from graphmem._read.filters import select
from graphmem._read.skills import find_skills
from graphmem._read.spanning import joined, on_common_scale
from graphmem._read.view import View
from graphmem._service.handler import Call, handler
from graphmem._upkeep.usage import Use
from graphmem._wire import limits
from graphmem._wire.codec import decode, encode, field
from graphmem._wire.namespaces import checked_namespace
from graphmem._wire.times import checked_time
from graphmem.types import Context, Filter, Hit, Recall
from graphmem.v1 import memory_pb2 as pb

_DEFAULT_SKILLS = 5


@handler
def recall(call: Call, request: pb.RecallRequest) -> pb.RecallResponse:
    limits.at_most(len(request.namespaces), limits.NAMESPACES, "The number of further namespaces")
    namespaces = list(dict.fromkeys([call.namespace, *map(checked_namespace, request.namespaces)]))
    limit = request.limit if request.HasField("limit") else reading.DEFAULT_LIMIT
    as_of, strategy = checked_time(field(request, "as_of"), "as_of"), request.strategy or "auto"
    written_to = set()

    def read(whole: View) -> Recall:
        view = _filtered(whole, request)
        written_to.update([] if view.is_empty else [view.session.namespace])
        result = reading.recall(
            view, request.query, limit=limit, strategy=strategy, as_of=as_of, explain=request.explain
        )
        return on_common_scale(result) if len(namespaces) > 1 else result

    result = joined([call.search(read, namespace) for namespace in namespaces], limit)
    for namespace in written_to:
        _note(call, namespace, [hit for hit in result.hits if hit.memory.namespace == namespace])
    return encode(pb.RecallResponse, recall=result)


@handler
def skills(call: Call, request: pb.FindSkillsRequest) -> pb.FindSkillsResponse:
    limit = limits.within(request.limit if request.HasField("limit") else _DEFAULT_SKILLS, 1, limits.HITS, "limit")
    hits, is_empty = call.search(lambda view: (find_skills(view, request.task, limit), view.is_empty))
    if not is_empty:
        _note(call, call.namespace, hits)
    return encode(pb.FindSkillsResponse, hits=hits)


@handler
def context(call: Call, request: pb.GetContextRequest) -> pb.GetContextResponse:
    budget = limits.within(request.budget, 1, limits.BUDGET, "budget")
    query = request.query if request.query.strip() else None

    def read(view: View) -> tuple[Context, bool]:
        return build_context(_filtered(view, request), query, budget, field(request, "thread")), view.is_empty

    block, is_empty = call.search(read)
    if not is_empty:
        now = call.store.clock()
        stale = sum(is_stale(memory, call.store.settings, now) for memory in block.memories)
        call.upkeep.usage.add(Use(call.namespace, [memory.id for memory in block.memories], now, [block.text], stale))
    return encode(pb.GetContextResponse, block)


def _filtered(view: View, request: pb.RecallRequest | pb.GetContextRequest) -> View:
    return replace(view, selection=select(decode(Filter, request.filter), view.directory))


def _note(call: Call, namespace: str, hits: Sequence[Hit]) -> None:
    stale = sum(hit.stale or hit.superseded for hit in hits)
    ids = [hit.memory.id for hit in hits]
    call.upkeep.usage.add(Use(namespace, ids, call.store.clock(), [hit.snippet for hit in hits], stale))
