"""Commands that run and look after a store."""

import signal
import threading

from graphmem._cli.command import Commands, Invocation, add_endpoint_flags
from graphmem._cli.output import counted, say, warn
from graphmem.errors import InvalidArgumentError
from graphmem.types import Reextracted


def register(commands: Commands) -> None:
    commands.add("status", status)
    parser = commands.add("serve", serve)
    parser.add_argument("--listen", metavar="HOST:PORT", help="default: 127.0.0.1:7717")
    parser.add_argument("--http", metavar="HOST:PORT", help="also serve JSON calls, MCP, A2A and the live page")
    add_endpoint_flags(parser)
    commands.add("reextract", reextract)
    commands.group("models", "Manage the models.").add("pull", pull)


def status(call: Invocation) -> None:
    """Count what a namespace holds."""
    call.show(call.client.admin.status(), draw_fields)


def serve(call: Invocation) -> None:
    """Serve the store over gRPC, and perhaps HTTP, until interrupted."""
    from graphmem._models.warm_up import warm_up
    from graphmem._server.monitoring import log_as_json
    from graphmem._server.server import Server

    if call.arguments.server:
        raise InvalidArgumentError("serve takes --store and --listen, not --server.")
    log_as_json(call.settings.server.log_level)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    server = Server(call.settings)
    try:
        warm_up(call.settings)
        print(f"Serving {call.settings.store} on {server.address}", flush=True)
        if server.http_url:
            print(f"The page, JSON calls, MCP and A2A are at {server.http_url}", flush=True)
        while not stopping.wait(1):  # on Windows, a wait without a timeout hears no signal
            pass
    finally:
        server.stop()


def reextract(call: Invocation) -> None:
    """Run today's extractors and settings over all that is stored."""
    result = call.client.admin.reextract()
    for warning in result.warnings:
        warn(warning)
    call.show(result, _draw_reextracted)


def pull(call: Invocation) -> None:
    """Fetch the models now, so that everything works offline."""
    from graphmem._models.warm_up import warm_up

    call.show(warm_up(call.settings), lambda names: say(f"Ready: {', '.join(names)}."))


def draw_fields(result: object) -> None:
    for name, value in vars(result).items():
        shown = " ".join(value) or None if isinstance(value, tuple) else value
        say(f"{name.replace('_', ' '):<20}{'-' if shown is None else shown}")


def _draw_reextracted(result: Reextracted) -> None:
    read = counted(result.memories, "memory", "memories")
    say(f"Read {read} again: {result.facts_before} facts held before, and {result.facts_after} hold now.")
