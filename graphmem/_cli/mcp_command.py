"""`graphmem mcp`."""

from graphmem._cli.command import Commands, Invocation
from graphmem.errors import FailedPreconditionError


def register(commands: Commands) -> None:
    commands.add("mcp", mcp).add_argument(
        "--allow-writes", action="store_true", help="let the model remember, forget and give feedback"
    )


def mcp(call: Invocation) -> None:
    """Offer a namespace to an MCP client, on standard input and output."""
    try:
        from graphmem._mcp.server import build_server
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("mcp", "pydantic"):
            raise
        raise FailedPreconditionError(
            "This needs version 2 of the MCP SDK. Run: pip install 'graphmem[mcp]'", "EXTRA_MISSING"
        ) from None
    # A reader that made a store would hide a mistyped --store behind empty results.
    call.arguments.creates_store = call.arguments.allow_writes
    # While it runs, the SDK sends whatever else is printed to standard error.
    client = call.client
    build_server(lambda _: client, allow_writes=call.arguments.allow_writes).run("stdio")
