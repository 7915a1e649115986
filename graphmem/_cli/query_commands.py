"""Commands for the graph's schema, and for path queries."""

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.drawing import draw_recall
from graphmem._cli.filter_flags import json_object
from graphmem._cli.output import print_json, say
from graphmem.types import Plan, Schema


def register(commands: Commands) -> None:
    commands.add("schema", schema)

    parser = commands.add("plan", plan)
    parser.add_argument("question", metavar="QUESTION")
    parser.add_argument("--as-of", metavar="DATE")

    parser = commands.add("query", query)
    parser.add_argument("path", type=json_object, metavar="JSON", help="a path query, as `plan` prints it")
    parser.add_argument("--as-of", metavar="DATE")


def schema(call: Invocation) -> None:
    """List the types and predicates that the facts use."""
    call.show(call.client.schema(), _draw_schema)


def plan(call: Invocation) -> None:
    """Show how a question would be read, and its path query."""
    call.show(call.client.plan(call.arguments.question, as_of=call.arguments.as_of), _draw_plan)


def query(call: Invocation) -> int:
    """Run a path query."""
    result = call.client.query(call.arguments.path, as_of=call.arguments.as_of)
    call.show(result, draw_recall)
    return 1 if result.unknown else 0


def _draw_schema(found: Schema) -> None:
    say("Types: " + (", ".join(f"{name} ({count:,})" for name, count in found.types.items()) or "none"))
    for each in found.relations:
        example = f" {each.predicate} ".join(each.example)
        say(f"{each.facts:>7,}  {each.subject_type} {each.predicate} {each.object_type}, as in {example}")


def _draw_plan(found: Plan) -> None:
    say(found.why)
    if found.query:
        print_json(found.query)
