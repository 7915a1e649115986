"""Finds out who is calling."""

import ipaddress
import socket
import ssl
from pathlib import Path

import grpc

from graphmem._ledger.ledger import Ledger
from graphmem._settings.schema import ServerSettings
from graphmem._wire.access import OWNER, Principal
from graphmem.errors import FailedPreconditionError, InvalidArgumentError, UnauthenticatedError


def authenticate(ledger: Ledger, authorization: str, certified: str | None) -> Principal:
    """Once a store has had a token, every call needs one. It is looked up each time, so revoking works at once."""
    scheme, _, secret = authorization.partition(" ")
    with ledger.whole() as store:
        if scheme.lower() == "bearer" and (token := store.tokens.holder(secret.strip())):
            return Principal(token.name, token.grants, token.id)
        if scheme or store.tokens.any_ever():
            problem = "The token is unknown or revoked." if scheme else "This server needs a token."
            raise UnauthenticatedError(f"{problem} Pass one from `graphmem tokens create` as token= or GRAPHMEM_TOKEN.")
    return Principal(certified, OWNER.grants) if certified else OWNER


def check_exposure(host: str, settings: ServerSettings, ledger: Ledger) -> None:
    if is_loopback(host):
        return
    with ledger.whole() as store:
        if not settings.client_ca and not store.tokens.any_ever():
            raise FailedPreconditionError(
                f"Refusing to listen on {host} without authentication. Run `graphmem tokens create` first, "
                "or set server.client_ca.",
                "AUTHENTICATION_REQUIRED",
            )
    if not settings.tls_cert and not settings.behind_tls_proxy:
        raise FailedPreconditionError(
            f"Refusing to send tokens and text over {host} in the clear. Set server.tls_cert and server.tls_key, or "
            "server.behind_tls_proxy if something else encrypts the traffic.",
            "TLS_REQUIRED",
        )


def is_loopback(host: str) -> bool:
    try:
        return all(
            ipaddress.ip_address(found[4][0]).is_loopback for found in socket.getaddrinfo(host.strip("[]"), None)
        )
    except (OSError, ValueError):
        return False


def server_credentials(settings: ServerSettings) -> grpc.ServerCredentials | None:
    if not (settings.tls_cert or settings.tls_key or settings.client_ca):
        return None
    if not (settings.tls_cert and settings.tls_key):
        raise InvalidArgumentError("TLS needs both server.tls_cert and server.tls_key. Set them.", "BAD_SETTING")
    cert, key = Path(settings.tls_cert).expanduser(), Path(settings.tls_key).expanduser()
    authority = Path(settings.client_ca).expanduser() if settings.client_ca else None
    try:
        # gRPC would only log a bad file, and then fail to bind.
        checker = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        checker.load_cert_chain(cert, key, password=b"")
        if authority:
            checker.load_verify_locations(authority)
    except OSError as error:
        raise InvalidArgumentError(
            f"Cannot use server.tls_cert, tls_key or client_ca ({error.strerror}). They must be PEM files, with a key "
            "that matches and has no passphrase.",
            "BAD_SETTING",
        ) from None
    pair, roots = (key.read_bytes(), cert.read_bytes()), authority.read_bytes() if authority else None
    return grpc.ssl_server_credentials([pair], roots, require_client_auth=roots is not None)
