"""Refuses a request for its shape alone, before the redactor or a model spends any time on it."""

from google.protobuf.message import Message

from graphmem._running.precedence import giving_way
from graphmem._wire import limits
from graphmem._wire.access import Rule
from graphmem.errors import InvalidArgumentError

_SMALL_BATCH = 16
_SMALL_BYTES = 32_000  # about a second of model time

# Each table is keyed by "Message.field", or by "field" for that field of any message.
_ITEMS = {
    **dict.fromkeys(("observations", "events", "documents", "moves"), limits.BATCH),
    **dict.fromkeys(("tags", "predicates", "allow_kinds", "grants", "replaces"), limits.TAGS),
    **dict.fromkeys(("claims", "names"), limits.CLAIMS),
    **dict.fromkeys(("aliases", "start", "targets", "excluding", "routes", "steps", "where"), limits.TAGS),
    "namespaces": limits.NAMESPACES,
}
_BYTES = {
    **dict.fromkeys(("text", "summary", "scratch", "Event.metadata"), limits.TEXT_BYTES),
    **dict.fromkeys(("Chunk.title", "Chunk.headings", "Chunk.subject"), limits.TEXT_BYTES),  # as the file has them
    **dict.fromkeys(("lines", "page_token"), limits.MESSAGE_BYTES),  # the server wrote these
    "metadata": limits.METADATA_BYTES,
}
_CHARS = {  # and any other string is a name
    **dict.fromkeys(("query", "task", "then_search", "sentence"), limits.QUERY_CHARS),
    **dict.fromkeys(
        ("Document.id", "Document.source", "DeleteDocumentsRequest.ids", "Filter.source"), 4 * limits.NAME_CHARS
    ),
    **dict.fromkeys(("DocumentMove.id", "DocumentMove.new_id", "DocumentMove.source"), 4 * limits.NAME_CHARS),
}


def is_bulk(request: Message, rule: Rule) -> bool:
    observations = len(getattr(request, "observations", ()))
    return rule.is_bulk or observations > _SMALL_BATCH or (observations > 0 and request.ByteSize() > _SMALL_BYTES)


def check_request(request: Message) -> None:
    size = request.ByteSize()
    request.DiscardUnknownFields()
    if request.ByteSize() != size:  # a server that ignored a newer client's filter field would widen its Forget
        raise InvalidArgumentError(
            "The request has a field that this server does not know. Upgrade the server.", "UNKNOWN_FIELD"
        )
    limits.at_most(size, limits.MESSAGE_BYTES, "The request's size in bytes")
    _check_fields(request)


def _check_fields(message: Message) -> None:
    for descriptor, value in message.ListFields():
        if isinstance(value, int | float):
            continue
        name = descriptor.name
        items = [value] if isinstance(value, str | Message) else value
        limits.at_most(len(items), _ITEMS.get(name, len(items)), f"The number of {name}", "Send fewer at a time.")
        for place, item in enumerate(giving_way(items), 1):
            try:
                if isinstance(item, str):
                    _check_string(item, message.DESCRIPTOR.name, name)
                else:
                    _check_fields(item)
            except InvalidArgumentError as error:
                if name != "observations" or len(items) == 1:
                    raise
                raise InvalidArgumentError(f"Item {place} of this batch: {error}", error.reason) from None


def _check_string(text: str, owner: str, name: str) -> None:
    if most := _BYTES.get(f"{owner}.{name}") or _BYTES.get(name):
        fix = "Split it, or ingest it as a file." if name == "text" else "Send less."
        limits.at_most(len(text.encode()), most, f"The {name}'s size in bytes", fix)
    else:
        most = _CHARS.get(f"{owner}.{name}") or _CHARS.get(name, limits.NAME_CHARS)
        limits.at_most(len(text), most, f"The length of {'a tag' if name == 'tags' else name}", "Shorten it.")
