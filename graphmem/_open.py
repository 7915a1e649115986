"""The two ways to get a `Client`."""

import os
from collections.abc import Sequence
from importlib.util import find_spec

from graphmem._client.caller import Caller
from graphmem._client.client import Client
from graphmem._client.failover import transport_to
from graphmem._client.remote import Tls
from graphmem._client.transport import Transport
from graphmem._settings.loading import Config, load_settings
from graphmem._settings.schema import Settings
from graphmem._wire.namespaces import checked_namespace
from graphmem.errors import FailedPreconditionError


def open(path: str | os.PathLike[str], *, namespace: str = "default", config: Config = None) -> Client:
    """Open the store in a folder, or make one there, and run it in this process or in yours that has it already.

    `config` is a TOML file of settings, or a dict of the same shape.
    """
    checked_namespace(namespace)
    return Client(Caller(embedded(path, load_settings(config)), namespace))


def embedded(path: str | os.PathLike[str], settings: Settings) -> Transport:
    if find_spec("kuzu") is None:
        raise only_a_client()
    from graphmem._embedded.sharing import open_shared  # keeps the stores out of a process that only connects

    return open_shared(path, settings)


def only_a_client() -> FailedPreconditionError:
    return FailedPreconditionError(
        "This is the client-only install. Connect to a server, add the extra `documents` to read files, or install "
        "graphmem in place of graphmem-client.",
        "EXTRA_MISSING",
    )


def connect(
    address: str | Sequence[str],
    *,
    namespace: str = "default",
    token: str | None = None,
    tls: Tls = None,
    timeout: float | None = 30,
) -> Client:
    """Use the server at HOST:PORT. Nothing is sent until the first call, and `timeout` is in seconds for each.

    Given several servers on one ledger, as a list or with commas, it uses the first that answers and stays with it.
    `tls` is True for the system's authorities, the path of a PEM certificate to trust, or `grpc.ChannelCredentials`.
    """
    checked_namespace(namespace)
    return Client(Caller(transport_to(address, token, tls, timeout), namespace))
