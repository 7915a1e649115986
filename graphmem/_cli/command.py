"""What every command shares: its flags, its settings and its client."""

import argparse
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

from graphmem._cli.output import print_json, warn
from graphmem._client.caller import Caller
from graphmem._client.client import Client
from graphmem._client.remote import credentials_from
from graphmem._embedded.lock import holder_of
from graphmem._open import connect, embedded
from graphmem._settings.loading import load_settings
from graphmem._settings.schema import FOLLOWED_FILE, LEDGER_FILE
from graphmem._wire.namespaces import checked_namespace
from graphmem.errors import NotFoundError

T = TypeVar("T")

_TIMEOUT_SECONDS = 600  # a person can press Ctrl-C, and a batch job would rather wait


class Invocation:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        flags = {"store": arguments.store, "address": arguments.server, "namespace": arguments.namespace}
        overrides: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
        if arguments.store:
            overrides["address"] = None
        if where := {name: value for name in ("listen", "http") if (value := getattr(arguments, name, None))}:
            overrides["server"] = where
        if getattr(arguments, "endpoint", None):
            model = {"model": arguments.model} if arguments.model else {}
            overrides["extraction"] = {"endpoint": {"url": arguments.endpoint, **model}}
        self.settings = load_settings(arguments.config, overrides)
        self._cleanup = ExitStack()
        self.is_embedded = False

    @cached_property
    def client(self) -> Client:
        return self._cleanup.enter_context(self._new_client())

    def show(self, result: T, draw: Callable[[T], None]) -> None:
        if self.arguments.json:
            print_json(result)
        else:
            draw(result)

    def _new_client(self) -> Client:
        settings, folder = self.settings, Path(self.settings.store).expanduser()
        address = settings.address
        if address is None and (holder := holder_of(folder)) and holder.address:
            address = holder.address
            warn(f"Going through the server at {address} (process {holder.pid}), which holds {folder}.")
        if address:
            tls = settings.tls
            credentials = credentials_from(tls.ca, tls.key, tls.cert) if any(vars(tls).values()) else None
            return connect(
                address, namespace=settings.namespace, token=settings.token, tls=credentials, timeout=_TIMEOUT_SECONDS
            )
        is_there = settings.ledger.url or any((folder / name).exists() for name in (LEDGER_FILE, FOLLOWED_FILE))
        if not self.arguments.creates_store and not is_there:
            raise NotFoundError(
                f"There is no store in {folder}. Name one with --store, or run `graphmem ingest` first."
            )
        namespace, self.is_embedded = checked_namespace(settings.namespace), True
        return Client(Caller(embedded(folder, settings), namespace))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self._cleanup.close()


def add_endpoint_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--endpoint", metavar="URL", help="have the language model at this OpenAI-compatible URL read")
    parser.add_argument("--model", metavar="NAME", help="its name, if the endpoint needs one")


Run = Callable[[Invocation], int | None]


class Commands:
    """A level of subcommands."""

    def __init__(self, parser: argparse.ArgumentParser) -> None:
        parser.set_defaults(run=None)
        self._subparsers = parser.add_subparsers(metavar="COMMAND")

    def add(self, name: str, run: Run, *, creates_store: bool = False) -> argparse.ArgumentParser:
        """The function's docstring is the command's help."""
        # No abbreviations: one that works today would break when a flag is added.
        parser = self._subparsers.add_parser(name, help=run.__doc__, description=run.__doc__, allow_abbrev=False)
        parser.set_defaults(run=run, creates_store=creates_store)
        shared = parser.add_argument_group("options of every command")
        where = shared.add_mutually_exclusive_group()
        where.add_argument("--store", metavar="DIR", help="the store's folder (default: .graphmem)")
        where.add_argument(
            "--server", metavar="HOST:PORT", help="use a running server, or one of several: A:PORT,B:PORT"
        )
        shared.add_argument("--namespace", metavar="NAME")
        shared.add_argument("--config", metavar="FILE", help="the settings (default: graphmem.toml, if it exists)")
        shared.add_argument("--json", action="store_true", help="print the result as JSON")
        return parser

    def group(self, name: str, help_: str) -> "Commands":
        return Commands(self._subparsers.add_parser(name, help=help_, description=help_, allow_abbrev=False))
