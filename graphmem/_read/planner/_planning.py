"""Builds the path query for one clause."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from graphmem._core.graph import Period
from graphmem._read.planner._clauses import Clause
from graphmem._read.planner._grammar import Link, parse
from graphmem._read.planner._idioms import simplified
from graphmem._read.planner._outage import with_outage_resolved, without_failures
from graphmem._read.planner._query import PathQuery, Route, connection_query
from graphmem._read.planner._routes import Reading, readings
from graphmem._read.planner._terms import (
    IMPACT,
    NOMINALS,
    Tag,
    Term,
    Terms,
    UnreadableError,
    has,
    index_of,
    means,
    only,
    tag_at,
    without,
)
from graphmem._read.planner._timing import Timing, timed, timing_of
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import Vocabulary

_SILENT = (Tag.FILLER, Tag.DATE, Tag.BOTH, Tag.IF)
_TECHNICAL = frozenset({"depends_on", "owns", "runs_on", "member_of"})


class _Subject(NamedTuple):
    """What a question starts from: a name, and the links that lead from it to what a pronoun stands for."""

    name: Term
    links: tuple[Link, ...] = ()


def plan(clause: Clause, vocabulary: Vocabulary, present: datetime) -> PathQuery:
    """Raises UnreadableError when the clause does not ask for a set of entities."""
    if foreign := only(clause.terms, Tag.FOREIGN):
        raise UnreadableError(f"it is about “{foreign[0].text}”, which no fact records")
    clause = simplified(clause)
    terms = _spoken(with_outage_resolved(clause))
    if has(terms, Tag.NOT):
        raise UnreadableError("it asks what is not so, and the graph records only what is")
    if has(terms, Tag.HOW, Tag.CONNECTION) or (not has(terms, Tag.ASK) and _is_yes_or_no(terms)):
        return _between_two(terms, clause, vocabulary, present)
    excluded = tuple(entity for term in clause.excepted for entity in term.entities)
    options: list[tuple[int, tuple[Route, ...]]] = []
    refusal = UnreadableError("it names nothing to start from")
    for placed, subject in _anchored(terms, clause):
        try:
            options.append(_routes(placed, subject, clause, vocabulary, present))
        except UnreadableError as error:
            refusal = error
    if options:
        return PathQuery(min(options, key=lambda option: option[0])[1], excluded=excluded)
    return _listing(terms, clause, refusal)


def _spoken(terms: Terms) -> list[Term]:
    """Drops what the grammar need not see, and joins "A, B and C" into one name."""
    kept: list[Term] = []
    for i, term in enumerate(terms):
        introduces_date = term.tag in (Tag.PREPOSITION, Tag.AND) and Tag.DATE in (
            tag_at(terms, i + 1),
            tag_at(terms, i + 1 + (tag_at(terms, i + 1) is Tag.PREPOSITION)) if term.text.lower() == "as" else None,
        )
        if term.tag in _SILENT or introduces_date:
            continue
        before = without(kept[-3:], Tag.ARTICLE)
        if (
            term.tag is Tag.NAME
            and [t.tag for t in before[-2:]] == [Tag.NAME, Tag.AND]
            and not has(terms, Tag.CONNECTION)
        ):
            del kept[max(j for j, t in enumerate(kept) if t.tag is Tag.NAME) :]
            kept.append(replace(before[-2], entities=before[-2].entities + term.entities))
        else:
            kept.append(term)
    return kept


def _anchored(terms: Terms, clause: Clause) -> Iterator[tuple[list[Term], _Subject]]:
    """The clause with its subject in place. One that names nothing is about something in the clauses around it."""
    if names := only(terms, Tag.NAME):
        yield list(terms), _Subject(names[0])
        return
    at = index_of(terms, Tag.PRONOUN)
    effect = next((i for i, term in enumerate(terms) if means(term, IMPACT)), None)
    if effect is not None and (at == len(terms) or not has(terms[effect + 1 : at], Tag.VERB)):
        before, after = (
            without(side, Tag.PRONOUN, Tag.POSSESSIVE) for side in (terms[: effect + 1], terms[effect + 1 :])
        )
    else:
        before, after = list(terms[:at]), list(terms[at + 1 :])
    for subject in _subjects(clause):
        yield [*before, subject.name, *after], subject


def _subjects(clause: Clause) -> Iterator[_Subject]:
    for part in clause.context:
        part = _spoken(without_failures(part))
        names = [name for name in only(part, Tag.NAME) if name.entities]
        if len(names) == 1 and (links := _description(part, part.index(names[0]))):
            yield _Subject(names[0], links)
        for name in sorted(names, key=lambda name: name.value == "plain"):
            yield _Subject(name)
        if names:
            return


def _description(part: Terms, anchor: int) -> tuple[Link, ...]:
    """The links of "the host that X runs on", or of "X writes to a database"; none for a remark about X itself."""
    if not has(part[:anchor], *NOMINALS) and not any(t.tag is Tag.POSSESSIVE or t.text in ("a", "an") for t in part):
        return ()
    opening = max((i + 1 for i in range(index_of(part[:anchor], *NOMINALS)) if part[i].tag is not Tag.TIME), default=0)
    try:
        chain = parse(part[opening:], anchor - opening)
    except UnreadableError:
        return ()
    read = part[opening : len(part) - len(chain.unread)]
    return tuple(chain.links) if all(link.kind for link in chain.links) and not has(read, Tag.WORD) else ()


def _routes(
    terms: Terms, subject: _Subject, clause: Clause, vocabulary: Vocabulary, present: datetime
) -> tuple[int, tuple[Route, ...]]:
    """The readings of a clause as routes, after how doubtful the best of them is."""
    chain = parse(terms, index_of(terms, Tag.NAME))
    links = _with_depth([*subject.links, *chain.links], [*chain.unread, *clause.asides])
    unread: Terms = chain.unread
    if not has(unread, Tag.NAME):
        links, unread = _with_complement(links, unread)
    starts = subject.name.entities
    found = _readings(starts, links, vocabulary)
    timing = timing_of(clause, starts, present)
    if has(unread, Tag.NAME):
        found = _restricted(found, unread, vocabulary, timing)
    else:
        _check_rest(unread, terms, found[0], vocabulary)
    shared = len(starts) > 1 and (has(clause.terms, Tag.BOTH) or any(t.value == "share" for t in clause.terms))
    return found[0].doubts, tuple(Route(starts, timed(reading.steps, timing), shared) for reading in found)


def _readings(starts: Sequence[Referent], links: Sequence[Link], vocabulary: Vocabulary) -> list[Reading]:
    found = readings(frozenset(entity.type for entity in starts), links, vocabulary)
    if not found:
        raise UnreadableError("it names no relation that the graph records")
    return found


def _with_depth(links: Sequence[Link], elsewhere: Terms) -> list[Link]:
    """Applies a "directly" or "all the way down" that stands apart from its verb, and settles those that clash."""
    depths = {term.value for term in only(elsewhere, Tag.DEPTH)}
    if _goes_on(elsewhere):
        depths.add("indirect")
    spread = []
    for link in links:
        marks = link.marks | depths
        if "direct" in marks and "indirect" not in marks:
            marks -= {"all"}
        elif "indirect" in marks or ("complete" in marks and any(s.predicate == "depends_on" for s in link.senses)):
            marks |= {"all"}
        spread.append(replace(link, marks=marks))
    return spread


def _goes_on(terms: Terms) -> bool:
    """Whether `terms` say something like "including whatever those need"."""
    at = next(
        (i for i, t in enumerate(terms) if t.text.lower() in ("including", "counting", "plus", "and")), len(terms)
    )
    return any(means(term, "depends_on", "calls") for term in terms[at:]) and not has(terms[at:], Tag.NAME, Tag.SPEAKER)


def _with_complement(links: list[Link], unread: Terms) -> tuple[list[Link], Terms]:
    """Reads the ending of "which of X's dependencies are databases"."""
    words = without(unread, Tag.ARTICLE, Tag.RELATIVE, Tag.DEPTH, Tag.TIME)
    if len(words) > 1 and words[0].value == "be" and not without(words[1:], Tag.HEAD):
        return [*links, Link(kind=words[1].kind)], ()
    return links, unread


def _restricted(found: Sequence[Reading], unread: Terms, vocabulary: Vocabulary, timing: Timing) -> list[Reading]:
    """Reads the second condition of "which services on X call Y", and puts it on the first step that it can fit."""
    terms = [Term(Tag.HEAD), *unread]
    anchor = index_of(terms, Tag.NAME)
    chain = parse(terms, anchor)
    if has(chain.unread, Tag.NAME, Tag.WORD):
        raise UnreadableError("it has more conditions than the planner can follow")
    starts = terms[anchor].entities
    conditions = _readings(starts, _with_depth(chain.links, chain.unread), vocabulary)
    within = tuple(Route(starts, timed(c.steps, timing._replace(mark="", sequence=None))) for c in conditions)
    restricted = []
    for reading in found:
        for i, step in enumerate(reading.steps):
            if not step.types or not conditions[0].types or step.types & conditions[0].types:
                step = step._replace(hop=replace(step.hop, within=within))
                restricted.append(reading._replace(steps=(*reading.steps[:i], step, *reading.steps[i + 1 :])))
                break
    if not restricted:
        raise UnreadableError("it has more conditions than the planner can follow")
    return restricted


def _check_rest(unread: Terms, terms: Terms, reading: Reading, vocabulary: Vocabulary) -> None:
    """Words left over may be chatter. They are not when they could narrow or change what is asked."""
    last = reading.steps[-1].hop
    technical = all(vocabulary.root(step.hop.predicates[0]) in _TECHNICAL for step in reading.steps)
    unknown = only(unread if technical else terms, Tag.WORD)
    if not technical:
        unknown += only(unread, Tag.VERB, *NOMINALS)
    if not unknown:
        return
    follows_name = tag_at(terms, index_of(terms, Tag.NAME) + 1) is Tag.WORD and unread[:1] == unknown[:1]
    is_typed = last.kind is not None and not last.kind.loose
    is_guess = "guessed" in reading.steps[-1].marks
    narrows = not is_typed and not last.transitive and vocabulary.root(last.predicates[0]) == "depends_on"
    is_predicate = tag_at(without(unread, Tag.AUXILIARY, Tag.TIME, Tag.DEPTH), 0) is Tag.WORD and not last.transitive
    is_asked = has(terms, Tag.ASK) or (unread[0].text == "for" and has(terms, Tag.ROLE)) if unread else False
    if not technical or not is_asked or narrows or ((follows_name or is_predicate) and not is_guess):
        raise UnreadableError(f"it is about “{unknown[0].text}”, which no fact records")


def _is_yes_or_no(terms: Terms) -> bool:
    return tag_at(terms, 0) is Tag.AUXILIARY and len(only(terms, Tag.NAME)) == 2


def _between_two(terms: Terms, clause: Clause, vocabulary: Vocabulary, present: datetime) -> PathQuery:
    """ "How are A and B connected", "how does A depend on B" and "does A call B" all answer B, with the path."""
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
    links = _with_depth(chain.links, [*chain.unread, *clause.asides, *terms[:first]])
    links = [link if "direct" in link.marks or not _is_dependence(link) else _deepened(link) for link in links]
    found = _readings(b, links, vocabulary)
    routes = (Route(a, tuple(hop.reversed() for hop in timed(reading.steps, timing)[::-1])) for reading in found)
    query = PathQuery(tuple(routes), targets=b)
    return _as_open_question(query) if any(term.text.lower() == "still" for term in terms) else query


def _as_open_question(query: PathQuery) -> PathQuery:
    """The useful answer to "is X still owned by Elm" is whoever owns it now."""
    route = query.routes[0]
    towards_holder = {("owns",): "in", ("runs_on",): "out", ("member_of",): "out"}.get(route.hops[0].predicates)
    if len(route.hops) > 1 or towards_holder is None:
        return query
    if route.hops[0].direction == towards_holder:
        return PathQuery((route,))
    return PathQuery((Route(query.targets, (route.hops[0].reversed(),)),))


def _is_dependence(link: Link) -> bool:
    return [sense.predicate for sense in link.senses] == ["depends_on"]


def _deepened(link: Link) -> Link:
    return replace(link, marks=link.marks | {"all"})


def _listing(terms: Terms, clause: Clause, refusal: UnreadableError) -> PathQuery:
    """ "List all teams" and "which databases do we have"."""
    rest = without(terms, Tag.ASK, Tag.ARTICLE, Tag.AUXILIARY, Tag.SPEAKER)
    rest = [term for term in rest if term.text.lower() not in ("have", "there")]
    kind = rest[0].kind if len(rest) == 1 and rest[0].tag is Tag.HEAD else None
    if kind and kind.plural and not kind.loose and len(clause.terms) > 1 and not clause.context:
        return PathQuery(listing=kind)
    raise refusal
