"""From a question to one path query, or to the reason why the graph should not answer it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby, pairwise

from graphmem._facts.edges import Period
from graphmem._planning.choices import Choice, meet
from graphmem._planning.encoding import ROLES
from graphmem._planning.narrowing import unaccounted
from graphmem._planning.scoring import ScoredStep, Scorer, Scores
from graphmem._planning.timing import moment_for, named_period
from graphmem._planning.words import Finder, Term, terms_in
from graphmem.types import PathQuery, Route, Step
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import OUTAGE, Vocabulary

# Chosen on domains that the scorer was not trained on: see docs/graph-quality.md.
_FOR_THE_GRAPH, _CLEAR_PATH, _MARKED = 0.3, 0.5, 0.5
# People mostly ask what has an answer. So a path with no results wins only where it is five times as likely.
_IF_EMPTY, _BEYOND_DOUBT = 0.2, 0.85
_HEAD, _TAIL = 1000, 3000  # characters read from each end of a long text, which is where its question is
_MOST_TERMS = 48
_ASKS_OF_NOW = re.compile(r"(?i)\W*(?:\w+\W+){1,3}(?:is|are|does|do|s)\b")
_AMBIGUOUS_DATE = re.compile(r"\b\d{1,2}/\d{1,2}/\d{2,4}\b")


@dataclass(frozen=True, kw_only=True)
class Question:
    entities: tuple[Referent, ...]  # every known name in it
    period: Period  # the time that it asks about
    query: PathQuery | None = None  # None unless the graph answers it
    doubt: str = "It does not ask for a set of related entities."  # why there is no query
    not_understood: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()  # in a question for the graph, the names that it does not know


Probe = Callable[[Route], bool]  # whether it reaches anything, at any time


class _UnclearError(Exception):
    pass


def understand(
    text: str,
    finder: Finder,
    choices: list[Choice],
    scorer: Callable[[], Scorer],
    vocabulary: Vocabulary,
    present: datetime,
    probe: Probe = lambda _: True,
) -> Question:
    """Reads any text. Relative dates count from `present`, and a date in the text outranks it."""
    text = text if len(text) <= _HEAD + _TAIL else f"{text[:_HEAD]}\n{text[-_TAIL:]}"
    every = terms_in(text, finder, present)
    entities = tuple(dict.fromkeys(entity for term in every for entity in term.senses))
    read = Question(entities=entities, period=named_period(every, present) or Period.instant(present))
    if not choices or not (terms := _asking(every)) or _asks_for_a_definition(terms):
        return read
    scores = scorer().score([term.token() for term in terms], choices, vocabulary)
    is_for_the_graph = 1 - scores.asks["none"] >= _FOR_THE_GRAPH
    marked = {*scores.marked("left out", _MARKED), *(unaccounted(terms, scores.choices) if is_for_the_graph else ())}
    left_out = _runs(terms, sorted(marked), text)
    left_out += tuple(term.text for term in terms if not term.date and _AMBIGUOUS_DATE.fullmatch(term.text))
    if left_out:
        return replace(read, not_understood=left_out, doubt=f"The graph has nothing for “{'”, “'.join(left_out)}”.")
    if not is_for_the_graph:
        return read
    unknown = _runs(terms, scores.marked("unknown name", _MARKED), text) or _longer_names(terms)
    if unknown := unknown or (() if entities else _identifiers(terms)):
        return replace(read, unknown=unknown, doubt=f"It asks about “{unknown[0]}”, which is not in the graph.")
    try:
        query = _query(text, terms, scores, vocabulary, probe)
    except _UnclearError as doubt:
        return replace(read, doubt=str(doubt))
    return replace(read, query=_dated(query, text, terms, present))


def _asking(terms: list[Term]) -> list[Term]:
    """The last question, and as much around it as the scorer reads."""
    end = max((at + 1 for at, term in enumerate(terms) if term.text == "?"), default=len(terms))
    end = len(terms) if len(terms) - end <= _MOST_TERMS // 3 else end
    opens = [at for at in range(max(0, end - _MOST_TERMS), end) if at == 0 or terms[at - 1].text in ".!?"]
    if end > _MOST_TERMS:  # what comes before it is a prompt, and matters only if it holds the name
        opens = opens or [at for at in range(end - _MOST_TERMS, end) if terms[at].text.istitle()][:1]
        opens = [at for at in opens if any(term.is_name for term in terms[at:end])][-1:]
    return terms[opens[0] : end] if opens else []


def _asks_for_a_definition(terms: Sequence[Term]) -> bool:
    words = [term.text.lower() for term in terms if not term.is_name and term.text.lower() not in ("the", "?")]
    return len(words) == 2 and words[0] in ("what", "who") and words[1] in ("is", "are")


def _runs(terms: Sequence[Term], marked: list[int], text: str) -> tuple[str, ...]:
    marked = [at for at in marked if terms[at].text[0].isalnum()]
    runs = ([terms[at] for _, at in run] for _, run in groupby(enumerate(marked), lambda pair: pair[1] - pair[0]))
    return tuple(text[run[0].start : run[-1].start + len(run[-1].text)] for run in runs)


def _identifiers(terms: Sequence[Term]) -> tuple[str, ...]:
    return tuple(term.text for term in terms if not term.date and re.search(r"\w[-_.]\w|[a-z][A-Z\d]", term.text))


def _longer_names(terms: Sequence[Term]) -> tuple[str, ...]:
    """ "Ana Moreau" is not the one Ana that the graph knows."""
    return tuple(
        f"{a.text} {b.text}"
        for at, (a, b) in enumerate(pairwise(terms))
        if a.is_name != b.is_name and a.text.istitle() and b.text.istitle() and len(b.text) > 1 and (at or a.is_name)
        if (a if a.is_name else b).senses[0].type == "person" and not (a.date or b.date)
    )


def _query(text: str, terms: Sequence[Term], scores: Scores, vocabulary: Vocabulary, probe: Probe) -> PathQuery:
    asks = max((ask for ask in scores.asks if ask != "none"), key=lambda ask: scores.asks[ask])
    names = dict(enumerate((term for term in terms if term.is_name), 1))
    roles = {number: max(ROLES, key=lambda role: scores.role(number, role)) for number in names}
    if asks in ("all", "lacking") or (asks == "count" and not set(roles.values()) - {"unused"}):
        return _listing(asks, scores, vocabulary)
    if not names:
        raise _UnclearError("It names nothing that the graph knows.")
    start = max(names, key=lambda number: scores.role(number, "start"))
    others = {role: [names[n] for n in names if n != start and roles[n] == role] for role in ROLES}
    if asks == "connect" and len(ends := [term for number, term in names.items() if roles[number] != "unused"]) == 2:
        anyhow = Route(start=(ends[0].senses[0].name,), steps=(Step(direction="both", repeat=True),))
        return PathQuery(routes=(anyhow,), targets=(ends[1].senses[0].name,))
    if asks == "connect" or others["start"]:
        raise _UnclearError("It is not clear how its names go together.")
    first = _route(start, [names[start], *others["also"]], scores, vocabulary, probe)
    for role in ("before", "after"):
        for pivot in others[role][:1]:
            step = replace(first.steps[0], when=role, relative_to=pivot.senses[0].name)
            first = replace(first, steps=(step, *first.steps[1:]))
    # "Does A depend on B?" is about any distance, unless it says otherwise.
    if others["is"] and [step.predicates for step in first.steps] == [("depends_on",)] and "direct" not in text.lower():
        first = replace(first, steps=(replace(first.steps[0], repeat=True),))
    further = [_route(n, [names[n]], scores, vocabulary, probe) for n in names if n != start and roles[n] == "and"]
    return PathQuery(
        routes=(first, *further),
        targets=tuple(term.senses[0].name for term in others["is"]),
        excluding=tuple(term.senses[0].name for term in others["except"]),
        counts=asks == "count",
        then_search=text if asks == "text" else None,
    )


def _listing(asks: str, scores: Scores, vocabulary: Vocabulary) -> PathQuery:
    kind, chance = scores.listed_type()
    if kind is None or chance < _CLEAR_PATH:
        raise _UnclearError("It is not clear which type of entity it asks for.")
    lacking, chance = scores.best_paths(0, kind, vocabulary)[0] if asks == "lacking" else ([], 1.0)
    if len(lacking) > 1 or chance < _CLEAR_PATH:
        raise _UnclearError("It is not clear which fact should be missing.")
    return PathQuery(type=kind, lacking=_step(lacking[0]) if lacking else None, counts=asks == "count")


def _route(number: int, starts: Sequence[Term], scores: Scores, vocabulary: Vocabulary, probe: Probe) -> Route:
    paths = scores.best_paths(number, starts[0].token().type, vocabulary)
    routes, chances = [_from(starts, steps) for steps, _ in paths], [chance for _, chance in paths]
    others = (1 - sum(chances)) * (1 + _IF_EMPTY) / 2
    for at, route in enumerate(routes if chances[0] < _BEYOND_DOUBT else ()):
        if not probe(route):
            chances[at] *= _IF_EMPTY
        if max(chances[: at + 1]) >= _CLEAR_PATH * (sum(chances) + others):
            break  # the rest can only lose
    if max(chances) < _CLEAR_PATH * (sum(chances) + others):
        raise _UnclearError("It could be read as more than one path through the graph.")
    return routes[chances.index(max(chances))]


def _from(starts: Sequence[Term], steps: Sequence[ScoredStep]) -> Route:
    near = steps[0].choice.object_types if steps[0].is_reversed else steps[0].choice.subject_types
    senses = [next((each for each in term.senses if meet([each.type], near)), term.senses[0]) for term in starts]
    kind = senses[0].type if any(len(term.senses) > 1 for term in starts) else None
    return Route(start=tuple(each.name for each in senses), start_type=kind, steps=tuple(map(_step, steps)))


def _step(scored: ScoredStep) -> Step:
    # What something needs is its dependencies, and its hosts only where they are asked for.
    is_upstream = scored.choice.predicates == OUTAGE and not scored.is_reversed and scored.type != "host"
    return Step(
        predicates=OUTAGE[:1] if is_upstream else scored.choice.predicates,
        direction="in" if scored.is_reversed else "out",
        repeat=scored.repeats,
        type=scored.type,
        when=None if scored.when == "now" else scored.when,
    )


def _dated(query: PathQuery, text: str, terms: Sequence[Term], present: datetime) -> PathQuery:
    """A date outranks a word such as "previous", except where that has a name to go by."""
    steps = [step for route in query.routes for step in route.steps]
    if not (period := named_period(terms, present)) or any(step.relative_to for step in steps):
        return query
    routes = [replace(r, steps=tuple(replace(step, when=None) for step in r.steps)) for r in query.routes]
    if routes and len(routes[0].steps) > 1 and _ASKS_OF_NOW.match(text):  # "Who is on the team that owned it in May?"
        routes[0] = replace(routes[0], steps=(*routes[0].steps[:-1], replace(routes[0].steps[-1], when="now")))
    since, until = moment_for(period, present)
    return replace(query, routes=tuple(routes), since=since, until=until)
