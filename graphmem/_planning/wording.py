"""A path query as one plain sentence."""

from collections.abc import Sequence
from datetime import timedelta

from graphmem._planning.choices import spelt_out
from graphmem._wire.times import checked_time
from graphmem.types import PathQuery, Route, Step
from graphmem_extractors._vocabulary import OUTAGE, Vocabulary

_WHEN = {
    "previous": "previously",
    "former": "formerly",
    "first": "at first",
    "ever": "at any time",
    "next": "in future",
    "now": "now",
}


def sentence_for(query: PathQuery, vocabulary: Vocabulary) -> str:
    reached = " that is also ".join(phrase_for(route, vocabulary) for route in query.routes)
    reached = reached or f"every {spelt_out(query.type or 'entity')}"
    if query.lacking:
        reached += f" with no record of {phrase_for(Route(start=('it',), steps=(query.lacking,)), vocabulary)}"
    reached += f", apart from {listed(query.excluding)}" if query.excluding else ""
    reached += "".join(f", whose {spelt_out(name)} is {value}" for name, value in query.where.items())
    reached += period_of(query)
    if query.targets and is_connection(query):
        return f"It asks how {listed(query.routes[0].start)} is connected to {listed(query.targets)}{period_of(query)}."
    if query.targets:
        return f"It asks whether {listed(query.targets)} {'is' if len(query.targets) == 1 else 'are'} among {reached}."
    return f"It asks for {'text about ' if query.then_search else 'a count of ' * query.counts}{reached}."


def is_connection(query: PathQuery) -> bool:
    return any(step.direction == "both" and not step.predicates for route in query.routes for step in route.steps)


def phrase_for(route: Route, vocabulary: Vocabulary) -> str:
    phrase = listed(route.start, "or")
    for step in route.steps:
        phrase = _after(phrase, step, vocabulary)
    return phrase


def _after(phrase: str, step: Step, vocabulary: Vocabulary) -> str:
    known = [vocabulary.get(name) for name in step.predicates]
    verb = " or ".join(each.phrases[0] if each.phrases else _verb(each.name) for each in known) or "is linked to"
    is_party = step.direction == "in" and known and known[0].subject_types[:1] in (("team",), ("person",))
    head = f"each {spelt_out(step.type)} that" if step.type else "who" if is_party else "what"
    if tuple(step.predicates) == OUTAGE and step.repeat and step.direction == "in":
        said = f"{head} an outage of {phrase} reaches"
    else:
        said = f"{head} {verb} {phrase}" if step.direction == "in" else f"{head} {phrase} {verb}"
        said += " at any depth" * step.repeat
    return f"{said} {_WHEN.get(step.when, f'{step.when} {step.relative_to}')}" if step.when else said


def _verb(predicate: str) -> str:
    words = spelt_out(predicate)
    first = words.split()[0]
    return (
        words
        if first.endswith("s") or first in ("can", "may", "must")
        else f"is {words}"
        if " " in words
        else f"has as {words}"
    )


def period_of(query: PathQuery) -> str:
    since, until = checked_time(query.since, "since"), checked_time(query.until, "until")
    last = until and until - timedelta(microseconds=1)
    if since and last:
        return f" on {last:%Y-%m-%d}" if since.date() == last.date() else f" from {since:%Y-%m-%d} to {last:%Y-%m-%d}"
    return f" since {since:%Y-%m-%d}" if since else f" up to {last:%Y-%m-%d}" if last else ""


def listed(names: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
