"""The calls of AdminService for tokens, audit, erasure and repair."""

from dataclasses import replace

from graphmem._ledger.audit import AuditQuery
from graphmem._read.checking import check_indexes
from graphmem._service.handler import Call, handler
from graphmem._wire.access import checked_grant
from graphmem._wire.codec import encode, field
from graphmem._wire.paging import PAGE_ITEMS, fitting, key_in, page_token
from graphmem._wire.times import BEGINNING, checked_time, to_micros
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.types import AuditEntry
from graphmem.v1 import admin_pb2 as pb


@handler
def create_token(call: Call, request: pb.CreateTokenRequest) -> pb.CreateTokenResponse:
    if not request.name.strip() or not request.name.isprintable() or not request.grants:
        raise InvalidArgumentError("A token needs a printable name and at least one grant, such as read:acme.")
    with call.store.ledger.whole(write=True) as store:
        token = store.tokens.create(request.name, list(map(checked_grant, request.grants)), call.store.clock())
    return encode(pb.CreateTokenResponse, token=token)


@handler
def list_tokens(call: Call, request: pb.ListTokensRequest) -> pb.ListTokensResponse:
    with call.store.ledger.whole() as store:
        return encode(pb.ListTokensResponse, tokens=store.tokens.all())


@handler
def revoke_token(call: Call, request: pb.RevokeTokenRequest) -> pb.RevokeTokenResponse:
    with call.store.ledger.whole(write=True) as store:
        token = store.tokens.revoke(request.id, call.store.clock())
    if token is None:
        raise NotFoundError("No token has that id. `graphmem tokens list` shows them.", "TOKEN_NOT_FOUND")
    return encode(pb.RevokeTokenResponse, token=token)


@handler
def list_audit(call: Call, request: pb.ListAuditRequest) -> pb.ListAuditResponse:
    after = key_in(request.page_token, to_micros(BEGINNING), 0)
    since, until = (checked_time(field(request, name), name) for name in ("since", "until"))
    namespace = None if request.everywhere else call.namespace
    query = AuditQuery(namespace, field(request, "who"), field(request, "memory_id"), since, until)
    call.audit.flush()
    with call.store.ledger.whole() as store:
        found = store.audit.page(query, after, PAGE_ITEMS)
    found = [(place, _with_fact(call, entry) if entry.call == "Retract" else entry) for place, entry in found]
    page = fitting(found, lambda row: " ".join(row[1].ids))
    token = page_token(*page[-1][0]) if len(page) < len(found) or len(page) == PAGE_ITEMS else ""
    return encode(pb.ListAuditResponse, entries=[entry for _, entry in page], next_page_token=token)


def _with_fact(call: Call, entry: AuditEntry) -> AuditEntry:
    """The audit holds only the retraction's id, so that forgetting everything leaves no name behind in it."""
    with call.store.ledger.read(entry.namespace) as session:
        standing = [each for each in session.corrections.retractions() if each.id in entry.ids]
    return replace(entry, fact=" ".join(standing[0][:3])) if standing else entry


@handler
def purge(call: Call, request: pb.PurgeRequest) -> pb.PurgeResponse:
    call.store.purge()
    return pb.PurgeResponse()


@handler
def doctor(call: Call, request: pb.DoctorRequest) -> pb.DoctorResponse:
    call.store.ledger.check_integrity()
    with call.view() as view:
        return pb.DoctorResponse(repaired=check_indexes(view))
