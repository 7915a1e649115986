"""GraphService."""

from datetime import datetime
from itertools import islice

from google.protobuf.message import Message

from graphmem._read import browse, merges, recall
from graphmem._read.attributes import described
from graphmem._service.handler import Call, handler
from graphmem._wire.codec import decode, encode, field
from graphmem._wire.paging import PAGE_ITEMS, key_in, page_token
from graphmem._wire.times import BEGINNING, checked_time, from_micros, to_micros
from graphmem._write import corrections
from graphmem._write.review import refuse_unreviewed
from graphmem.types import PathQuery, Retraction
from graphmem.v1 import graph_pb2 as pb

_DEFAULT_HOPS = 3
_SUGGESTIONS = 200
_SUGGEST_AMONG = 10_000  # entities; every pair is compared


@handler
def list_facts(call: Call, request: pb.ListFactsRequest) -> pb.ListFactsResponse:
    start, id_ = key_in(request.page_token, to_micros(BEGINNING), "")
    subject, predicate, object_ = (field(request, name) for name in ("subject", "predicate", "object"))
    with call.view() as view:
        query = browse.fact_query(view, subject, predicate, object_, _as_of(request), request.history)
        page = view.session.facts.page(query, (start, id_), PAGE_ITEMS)
        facts = view.session.facts.describe([id_ for _, id_ in page])
    token = page_token(*page[-1]) if len(page) == PAGE_ITEMS else ""
    return encode(pb.ListFactsResponse, facts=[facts[id_] for _, id_ in page], next_page_token=token)


@handler
def traverse(call: Call, request: pb.TraverseRequest) -> pb.TraverseResponse:
    hops = request.hops if request.HasField("hops") else _DEFAULT_HOPS
    walk = request.start, request.predicates, request.direction or "out", hops, _as_of(request)
    return encode(pb.TraverseResponse, call.search(lambda view: browse.traverse(view, *walk)))


@handler
def impact(call: Call, request: pb.ImpactRequest) -> pb.ImpactResponse:
    found = call.search(lambda view: recall.impact(view, request.entity, _as_of(request)))
    return encode(pb.ImpactResponse, recall=found)


@handler
def path(call: Call, request: pb.PathRequest) -> pb.PathResponse:
    asked = request.start, request.end, _as_of(request)
    return encode(pb.PathResponse, recall=call.search(lambda view: recall.connection(view, *asked)))


@handler
def get_schema(call: Call, request: pb.GetSchemaRequest) -> pb.GetSchemaResponse:
    with call.view() as view:
        return encode(pb.GetSchemaResponse, browse.schema_of(view))


@handler
def plan_question(call: Call, request: pb.PlanQuestionRequest) -> pb.PlanQuestionResponse:
    with call.view() as view:
        return encode(pb.PlanQuestionResponse, plan=recall.plan(view, request.query, _as_of(request)))


@handler
def query(call: Call, request: pb.QueryRequest) -> pb.QueryResponse:
    limit = request.limit if request.HasField("limit") else recall.DEFAULT_LIMIT
    lacking = [request.path.lacking] if request.path.HasField("lacking") else []
    for step in (*lacking, *(step for route in request.path.routes for step in route.steps)):
        step.direction = step.direction or "out"
    asked = decode(PathQuery, request.path), _as_of(request), limit
    return encode(pb.QueryResponse, recall=call.search(lambda view: recall.run_query(view, *asked)))


@handler
def list_retractions(call: Call, request: pb.ListRetractionsRequest) -> pb.ListRetractionsResponse:
    with call.view() as view:
        listed = sorted(view.session.corrections.retractions())
    shown = [
        Retraction(subject=each.subject, predicate=each.predicate, object=each.object, at=from_micros(each.at))
        for each in listed
    ]
    return encode(pb.ListRetractionsResponse, retractions=shown)


@handler
def list_entities(call: Call, request: pb.ListEntitiesRequest) -> pb.ListEntitiesResponse:
    (after,) = key_in(request.page_token, "")
    with call.view() as view:
        page = browse.entity_page(view, field(request, "query"), field(request, "type"), after, PAGE_ITEMS)
        token = page_token(page[-1].key) if len(page) == PAGE_ITEMS else ""
        return encode(pb.ListEntitiesResponse, entities=described(page, view), next_page_token=token)


@handler
def alias(call: Call, request: pb.AliasRequest) -> pb.AliasResponse:
    with call.revising() as revision:
        refuse_unreviewed(revision.session, "correction", "A correction")
        corrections.set_alias(revision, request.name, field(request, "of"))
    return pb.AliasResponse()


@handler
def retract(call: Call, request: pb.RetractRequest) -> pb.RetractResponse:
    with call.revising() as revision:
        refuse_unreviewed(revision.session, "correction", "A correction")
        triple = request.subject, request.predicate, request.object
        facts = corrections.retract(revision, *triple, call.store.clock(), undo=request.undo)
    return encode(pb.RetractResponse, facts=facts)


@handler
def suggest_merges(call: Call, request: pb.SuggestMergesRequest) -> pb.SuggestMergesResponse:
    with call.view() as view:
        entities = view.session.entities.in_facts(_SUGGEST_AMONG)
    return encode(pb.SuggestMergesResponse, suggestions=islice(merges.suggest_merges(entities), _SUGGESTIONS))


def _as_of(request: Message) -> datetime | None:
    return checked_time(field(request, "as_of"), "as_of")
