"""Builds the path query for one clause."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from graphmem._read.planner._clauses import Clause
from graphmem._read.planner._depth import with_depth
from graphmem._read.planner._grammar import parse
from graphmem._read.planner._guessing import with_guessed_verb
from graphmem._read.planner._handovers import with_change_resolved
from graphmem._read.planner._idioms import simplified
from graphmem._read.planner._links import Link
from graphmem._read.planner._outage import with_outage_resolved, without_failures
from graphmem._read.planner._pairs import between_two, is_yes_or_no
from graphmem._read.planner._query import Kind, PathQuery, Route
from graphmem._read.planner._routes import Reading, readings
from graphmem._read.planner._terms import (
    GUESSES,
    IMPACT,
    NOMINALS,
    Tag,
    Term,
    Terms,
    UnreadableError,
    has,
    index_of,
    means,
    not_recorded,
    only,
    tag_at,
    without,
)
from graphmem._read.planner._timing import Timing, timed, timing_of
from graphmem_extractors._vocabulary import Vocabulary

_SILENT = (Tag.FILLER, Tag.DATE, Tag.BOTH, Tag.IF)
_EVERYDAY_TYPES = frozenset({"person", "organisation", "place"})
_TECHNICAL = frozenset({"depends_on", "owns", "runs_on", "member_of"})


class _Subject(NamedTuple):
    """What a question starts from: a name, and the links that lead from it to what a pronoun stands for."""

    name: Term
    links: tuple[Link, ...] = ()


def plan(clause: Clause, vocabulary: Vocabulary, present: datetime) -> PathQuery:
    """Raises UnreadableError when the clause does not ask for a set of entities."""
    if foreign := only(clause.terms, Tag.FOREIGN):
        raise not_recorded(foreign[0])
    query = _query(with_change_resolved(simplified(clause)), vocabulary, present)
    # Of people and places almost anything may be asked, so there every word has to be understood.
    unknown = only([*clause.terms, *(clause.asides if clause.conditional else ())], Tag.WORD)
    if unknown and not query.guessed and any(_is_everyday(route) for route in query.routes[:1]):
        raise not_recorded(unknown[0])
    return query


def _is_everyday(route: Route) -> bool:
    """What has dependents is a system, whatever type it was given."""
    return any(start.type in _EVERYDAY_TYPES for start in route.starts) and "depends_on" not in route.hops[0].predicates


def _query(clause: Clause, vocabulary: Vocabulary, present: datetime) -> PathQuery:
    terms = _spoken(with_outage_resolved(clause))
    if has(terms, Tag.NOT):
        raise UnreadableError("it asks what is not so, and the graph records only what is")
    if has(terms, Tag.HOW, Tag.CONNECTION) or (not has(terms, Tag.ASK) and is_yes_or_no(terms)):
        return between_two(terms, clause, vocabulary, present)
    if succession := only(terms, Tag.SUCCESSION):
        raise not_recorded(succession[0])
    dated = bool(clause.sequence) or has([*clause.terms, *clause.asides], Tag.DATE, Tag.TIME)
    if not any(means(term, IMPACT) for term in terms) and (glossed := with_guessed_verb(terms, dated=dated)):
        with suppress(UnreadableError):
            guess = next(term.text for term in glossed if term.value in GUESSES)
            return replace(_open_query(glossed, clause, vocabulary, present), guessed=guess)
    return _open_query(terms, clause, vocabulary, present)


def _open_query(terms: Terms, clause: Clause, vocabulary: Vocabulary, present: datetime) -> PathQuery:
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
        at = _speaking_team(terms, clause) if at == len(terms) else at
        before, after = list(terms[:at]), list(terms[at + 1 :])
    for subject in _subjects(clause):
        yield [*before, subject.name, *after], subject


def _speaking_team(terms: Terms, clause: Clause) -> int:
    """Where the "we" of "I have joined Elm. What do we own?" is, or else the length."""
    types = {entity.type for part in clause.context for term in part for entity in term.entities}
    return next((i for i, term in enumerate(terms) if term.text.lower() == "we" and types == {"team"}), len(terms))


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
    # In "X is changing its API" and "X's API is slow", the API is X's own and no other service.
    is_own = any(not link.senses and link.kind == Kind(frozenset({"service"})) for link in chain.links)
    is_clear = all(link.kind for link in chain.links) and not has(read, Tag.WORD) and not is_own
    return tuple(chain.links) if is_clear else ()


def _routes(
    terms: Terms, subject: _Subject, clause: Clause, vocabulary: Vocabulary, present: datetime
) -> tuple[int, tuple[Route, ...]]:
    """The readings of a clause as routes, after how doubtful the best of them is."""
    chain = parse(terms, index_of(terms, Tag.NAME))
    links = with_depth([*subject.links, *chain.links], [*chain.unread, *clause.asides])
    unread: Terms = chain.unread
    if not has(unread, Tag.NAME):
        links, unread = _with_complement(links, unread)
    starts = subject.name.entities
    found = readings(starts, links, vocabulary)
    timing = timing_of(clause, starts, present)
    if has(unread, Tag.NAME):
        found = _restricted(found, unread, vocabulary, timing)
    else:
        _check_rest(unread, terms, found[0], vocabulary)
    shared = len(starts) > 1 and (has(clause.terms, Tag.BOTH) or any(t.value == "share" for t in clause.terms))
    return found[0].doubts, tuple(Route(starts, timed(reading.steps, timing), shared) for reading in found)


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
    conditions = readings(starts, with_depth(chain.links, chain.unread), vocabulary)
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
    if number := next((word for word in unknown if word.text.isdigit()), None):
        raise not_recorded(number)  # perhaps a date that could be read two ways
    follows_name = tag_at(terms, index_of(terms, Tag.NAME) + 1) is Tag.WORD and unread[:1] == unknown[:1]
    is_typed = last.kind is not None and not last.kind.loose
    is_guess = "guessed" in reading.steps[-1].marks
    narrows = not is_typed and not last.transitive and vocabulary.root(last.predicates[0]) == "depends_on"
    is_predicate = tag_at(without(unread, Tag.AUXILIARY, Tag.TIME, Tag.DEPTH), 0) is Tag.WORD and not last.transitive
    is_asked = has(terms, Tag.ASK) or (unread[0].text == "for" and has(terms, Tag.ROLE)) if unread else False
    if not technical or not is_asked or narrows or ((follows_name or is_predicate) and not is_guess):
        raise not_recorded(unknown[0])


def _listing(terms: Terms, clause: Clause, refusal: UnreadableError) -> PathQuery:
    """Reads "list all teams" and "which databases do we have"."""
    rest = without(terms, Tag.ASK, Tag.ARTICLE, Tag.AUXILIARY, Tag.SPEAKER)
    rest = [term for term in rest if term.text.lower() not in ("have", "there")]
    kind = rest[0].kind if len(rest) == 1 and rest[0].tag is Tag.HEAD else None
    if kind and kind.plural and not kind.loose and len(clause.terms) > 1 and not clause.context:
        return PathQuery(listing=kind)
    raise refusal
