"""Builds the query for a question about two entities: whether, or how, one is related to the other."""

from dataclasses import replace
from datetime import datetime

from graphmem._core.graph import Period
from graphmem._read.planner._clauses import Clause
from graphmem._read.planner._depth import with_depth
from graphmem._read.planner._grammar import parse
from graphmem._read.planner._links import Link
from graphmem._read.planner._query import PathQuery, Route, connection_query
from graphmem._read.planner._routes import readings
from graphmem._read.planner._terms import (
    IMPACT,
    Tag,
    Term,
    Terms,
    UnreadableError,
    has,
    index_of,
    means,
    only,
    tag_at,
)
from graphmem._read.planner._timing import timed, timing_of
from graphmem_extractors._vocabulary import Vocabulary


def is_yes_or_no(terms: Terms) -> bool:
    return tag_at(terms, 0) is Tag.AUXILIARY and len(only(terms, Tag.NAME)) == 2


def between_two(terms: Terms, clause: Clause, vocabulary: Vocabulary, present: datetime) -> PathQuery:
    """For "how are A and B connected" and "does A call B", the answer is B with the path to it."""
    names = only(terms, Tag.NAME)
    if len(names) == 1 and len(names[0].entities) == 2 and any(means(term, "depends_on") for term in terms):
        names = [replace(names[0], entities=(entity,)) for entity in names[0].entities]
        terms = [Term(Tag.CONNECTION)]
    if len(names) != 2 or has(terms, Tag.WORD):
        raise UnreadableError("it asks for an explanation, not for entities")
    a, b = names[0].entities, names[1].entities
    timing = timing_of(clause, a, present)
    if has(terms, Tag.CONNECTION) or (has(terms, Tag.HOW) and any(t.text.startswith("connect") for t in terms)):
        return connection_query(a[0], b[0], timing.period or Period.instant(present))
    if has(terms, Tag.HOW) and not any(means(term, "depends_on", IMPACT) for term in terms):
        raise UnreadableError("it asks for an explanation, not for entities")
    first, second = terms.index(names[0]), index_of(terms, Tag.NAME, start=terms.index(names[0]) + 1)
    # Ask what the rest of the clause is true of, then look for the first name among the answers.
    rest = [Term(Tag.HEAD), *terms[first + 1 :]]
    chain = parse(rest, second - first)
    links = with_depth(chain.links, [*chain.unread, *clause.asides, *terms[:first]])
    links = [link if "direct" in link.marks or not _is_dependence(link) else _deepened(link) for link in links]
    found = readings(b, links, vocabulary)
    routes = (Route(a, tuple(hop.reversed() for hop in timed(reading.steps, timing)[::-1])) for reading in found)
    query = PathQuery(tuple(routes), targets=b)
    return _as_open_question(query) if any(term.text.lower() == "still" for term in terms) else query


def _as_open_question(query: PathQuery) -> PathQuery:
    """The useful answer to "is X still owned by Elm" is whoever owns it now."""
    route = query.routes[0]
    towards_holder = {"owns": "in", "runs_on": "out", "member_of": "out"}.get(route.hops[0].predicates[0])
    if len(route.hops) > 1 or towards_holder is None:
        return query
    if route.hops[0].direction == towards_holder:
        return PathQuery((route,))
    return PathQuery((Route(query.targets, (route.hops[0].reversed(),)),))


def _is_dependence(link: Link) -> bool:
    return [sense.predicate for sense in link.senses] == ["depends_on"]


def _deepened(link: Link) -> Link:
    return replace(link, marks=link.marks | {"all"})
