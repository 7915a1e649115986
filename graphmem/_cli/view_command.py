"""`graphmem view`."""

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.output import say


def register(commands: Commands) -> None:
    parser = commands.add("view", view)
    parser.add_argument("entity", nargs="?", metavar="ENTITY", help="open on its neighbourhood")
    parser.add_argument("--question", help="highlight the paths to its answers")
    parser.add_argument("--as-of", metavar="DATE")
    parser.add_argument("--hops", type=int, default=2, metavar="N", help="how far the neighbourhood goes (default: 2)")
    parser.add_argument("--output", default="graph.html", metavar="FILE", help="(default: graph.html)")
    parser.add_argument("--overwrite", action="store_true", help="replace FILE even if it is not an earlier view")


def view(call: Invocation) -> None:
    """Write an interactive picture of the graph, as one HTML file."""
    from graphmem.explore._view import view as draw  # no other command pays for importing it

    given = call.arguments
    picture = draw(call.client, around=given.entity, hops=given.hops, highlight=given.question, as_of=given.as_of)
    path = picture.save(given.output, overwrite=given.overwrite)
    call.show({"path": str(path)}, lambda _: say(f"Wrote {path}. Open it in a browser."))
