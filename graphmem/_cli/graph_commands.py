"""Commands that read and correct the graph."""

from functools import partial

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.drawing import draw_facts, draw_recall, listed_attributes
from graphmem._cli.output import counted, say
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.types import Entity, MergeSuggestion, Recall


def register(commands: Commands) -> None:
    parser = commands.add("impact", impact)
    parser.add_argument("entity", metavar="ENTITY")
    parser.add_argument("--as-of", metavar="DATE")

    parser = commands.add("path", path)
    parser.add_argument("start", metavar="FROM")
    parser.add_argument("end", metavar="TO")
    parser.add_argument("--as-of", metavar="DATE")

    parser = commands.add("history", history)
    parser.add_argument("entity", metavar="ENTITY")
    parser.add_argument("--predicate")

    parser = commands.add("facts", facts)
    for name in ("subject", "predicate", "object"):
        parser.add_argument(f"--{name}")
    parser.add_argument("--as-of", metavar="DATE")
    parser.add_argument("--history", action="store_true", help="also the facts of other times")

    parser = commands.add("entities", entities)
    parser.add_argument("query", nargs="?", metavar="NAME", help="or a part of one")
    parser.add_argument("--type")

    parser = commands.add("alias", alias)
    parser.add_argument("name", nargs="?", metavar="NAME")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--of", metavar="ENTITY", help="what NAME is another name of")
    action.add_argument("--undo", action="store_true", help="let NAME stand for itself again")
    action.add_argument("--suggest", action="store_true", help="list names that may be one entity")

    parser = commands.add("retract", retract)
    for name in ("subject", "predicate", "object"):
        parser.add_argument(name, metavar=name.upper())
    parser.add_argument("--undo", action="store_true")

    commands.add("retractions", retractions)


def impact(call: Invocation) -> int:
    """Show all that breaks when an entity goes down."""
    return _show_paths(call, call.client.impact(call.arguments.entity, as_of=call.arguments.as_of))


def path(call: Invocation) -> int:
    """Show how two entities are connected."""
    return _show_paths(call, call.client.path(call.arguments.start, call.arguments.end, as_of=call.arguments.as_of))


def history(call: Invocation) -> None:
    """Show every fact that ever held about an entity, in order."""
    name, query = call.arguments.entity, partial(call.client.facts, predicate=call.arguments.predicate, history=True)
    found = dict.fromkeys([*query(subject=name), *query(object=name)])
    if not found and (known := call.client.impact(name)).unknown:
        raise NotFoundError(str(known.note))
    call.show(sorted(found, key=lambda fact: (fact.valid_from is not None, fact.valid_from)), draw_facts)


def facts(call: Invocation) -> None:
    """List facts, each with its source sentence."""
    options = {name: getattr(call.arguments, name) for name in ("subject", "predicate", "object", "as_of", "history")}
    call.show(list(call.client.facts(**options)), draw_facts)


def entities(call: Invocation) -> None:
    """List entities, with their types and aliases."""
    call.show(list(call.client.entities(call.arguments.query, type=call.arguments.type)), _draw_entities)


def alias(call: Invocation) -> None:
    """Declare two names to be one entity, or undo that."""
    given = call.arguments
    if given.suggest:
        call.show(call.client.suggest_merges(), _draw_suggestions)
        return
    if given.name is None:
        raise InvalidArgumentError("Name the alias, as in `graphmem alias NAME --of ENTITY`.")
    call.client.alias(given.name, of=given.of)
    outcome = f"{given.name} now stands for {given.of or 'itself'}."
    call.show({"name": given.name, "of": given.of}, lambda _: say(outcome))


def retract(call: Invocation) -> None:
    """Declare a fact to be wrong, or undo that."""
    given = call.arguments
    changed = call.client.retract(given.subject, given.predicate, given.object, undo=given.undo)
    call.show(changed, lambda _: say(f"{'Restored' if given.undo else 'Retracted'} {counted(len(changed), 'fact')}."))


def retractions(call: Invocation) -> None:
    """List the facts that were declared to be wrong."""
    listed = call.client.retractions()
    call.show(
        listed, lambda _: say("\n".join(f"{r.subject} {r.predicate} {r.object}" for r in listed) or "No retractions.")
    )


def _show_paths(call: Invocation, result: Recall) -> int:
    call.show(result, partial(draw_recall, with_hits=False))
    return 1 if result.unknown else 0


def _draw_entities(listed: list[Entity]) -> None:
    for entity in listed:
        say(f"{entity.type:<12}  {entity.name}" + (f"  (also {', '.join(entity.aliases)})" if entity.aliases else ""))
        if entity.attributes:
            say(f"{'':<14}{listed_attributes(entity.attributes)}", "dim")


def _draw_suggestions(suggestions: list[MergeSuggestion]) -> None:
    for each in suggestions:
        say(f"{each.name} may be {each.of}: {each.why}.")
    if not suggestions:
        say("No names look like one entity.")
