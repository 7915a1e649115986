"""The transport to several servers on one ledger. It stays with one until that fails, and repeats only what is safe."""

import copy
import secrets
from collections.abc import Sequence
from typing import Any

from google.protobuf.message import Message

from graphmem._client.remote import RemoteTransport, Tls, split_address
from graphmem._client.transport import Transport
from graphmem._wire.access import RULES
from graphmem._wire.methods import METHODS
from graphmem.errors import DeadlineExceededError, GraphmemError, InvalidArgumentError, UnavailableError

# A call that is in none of these is sent once, since a repeat would act again or report that it had nothing to do.
_READS = {name for name, rule in RULES.items() if rule.role == "read"} | {"Export", "ListAudit", "ListTokens"}
_WITH_REQUEST_IDS = {"Remember", "Feedback", "AppendEvents"}
_SAME_TWICE = {
    *("UpdateMemory", "PutDocuments", "DeleteDocuments", "Alias", "SetScratch", "DeleteThread", "RememberChat"),
    *("SetWriteMode", "SetSizeBudget", "Reextract", "Purge", "Doctor", "RevokeToken"),
}
_REPEATABLE = _READS | _WITH_REQUEST_IDS | _SAME_TWICE

# The reasons for which another server may do better.
_NOT_DONE = {"QUEUE_FULL", "LEDGER_UNREACHABLE"}
_PERHAPS_DONE = {"UNAVAILABLE", "CANCELLED", "COMMIT_UNKNOWN", "INDEX_FAILED"}


def transport_to(address: str | Sequence[str], token: str | None, tls: Tls, timeout: float | None) -> Transport:
    listed = [each.strip() for each in address.split(",")] if isinstance(address, str) else address
    if not isinstance(listed, Sequence) or not listed:
        raise InvalidArgumentError("Give an address, such as 127.0.0.1:7717, or a list of them.")
    for each in listed:
        split_address(each)
    servers = {each: RemoteTransport(each, token, tls, timeout) for each in dict.fromkeys(listed)}
    return FailoverTransport(servers) if len(servers) > 1 else servers[listed[0]]


class FailoverTransport(Transport):
    def __init__(self, servers: dict[str, RemoteTransport]) -> None:
        self._addresses = ", ".join(servers)
        self._servers = list(servers.values())
        self._current = 0

    def call(self, request: Message) -> Any:
        name = METHODS[request.DESCRIPTOR.full_name].name
        request, is_repeatable = made_repeatable(request)
        first, count, told = self._current, len(self._servers), None
        for place in ((first + step) % count for step in range(count)):
            server = self._servers[place]
            try:
                if is_repeatable:
                    return server.watched_call(request)
                if server.is_up():  # asked first, because afterwards nobody can tell whether the call arrived
                    return server.call(request)
            except DeadlineExceededError:
                if not server.is_up():
                    self._leave(place)
                raise
            except GraphmemError as error:
                if error.reason not in _NOT_DONE | _PERHAPS_DONE:
                    raise
                if error.reason in _PERHAPS_DONE and not is_repeatable:
                    self._leave(place)
                    raise UnavailableError(
                        f"A server failed during {name}, which may or may not have taken effect, so it was not sent "
                        "to another. Check, and retry.",
                        "COMMIT_UNKNOWN",
                    ) from error
                # That a write may be stored matters more than why a later server failed.
                if error.reason != "UNAVAILABLE" and (told is None or told.reason != "COMMIT_UNKNOWN"):
                    told = error
            self._leave(place)
        raise told or UnavailableError(
            f"Cannot reach any of the servers at {self._addresses}. Check the addresses and whether they use TLS, "
            "or start one with `graphmem serve`."
        )

    def close(self) -> None:
        for server in self._servers:
            server.close()

    def _leave(self, place: int) -> None:
        if self._current == place:  # another thread may have moved on already
            self._current = (place + 1) % len(self._servers)


def made_repeatable(request: Message) -> tuple[Message, bool]:
    """With whether it is safe to send twice."""
    name = METHODS[request.DESCRIPTOR.full_name].name
    is_repeatable = name in _REPEATABLE or getattr(request, "dry_run", False)
    return _identified(request) if name in _WITH_REQUEST_IDS else request, is_repeatable


def _identified(request: Any) -> Any:
    request = copy.deepcopy(request)
    for write in getattr(request, "observations", [request]):
        write.request_id = write.request_id or secrets.token_hex(16)
    return request
