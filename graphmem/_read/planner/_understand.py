"""Decides what a question names, which time it is about, and whether the graph can answer it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from graphmem._core.graph import Directory, Period
from graphmem._read.planner._clauses import Clause, questions
from graphmem._read.planner._lexicon import lexicon_for
from graphmem._read.planner._paraphrase import paraphrase
from graphmem._read.planner._planning import plan
from graphmem._read.planner._query import PathQuery
from graphmem._read.planner._tagging import tag
from graphmem._read.planner._terms import Tag, Term, Terms, UnreadableError, has, only, tag_at
from graphmem._read.planner._timing import named_period
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import UNKNOWN_TYPE, Vocabulary

_HEAD, _TAIL = 1000, 3000  # characters read from each end of a long text, which is where its question is
_SUGGESTIONS = 3
_STAND_IN = "?"  # the key of an entity that stands in for an unknown name; no real key is like it


@dataclass(frozen=True, kw_only=True)
class Question:
    entities: tuple[Referent, ...]  # every known entity that it names
    query: PathQuery | None  # None unless the graph answers it with a set of entities
    period: Period  # the time that it asks about
    unknown: tuple[str, ...] = ()  # in a question for the graph, the names that it does not know
    suggestions: tuple[str, ...] = ()  # near names, where an unknown one is all that stops the graph from answering
    reason: str


def understand(
    question: str, directory: Directory, vocabulary: Vocabulary, now: datetime, as_of: datetime | None = None
) -> Question:
    """Reads any text. Relative dates count from `as_of` where it is given, and a date in the text outranks it."""
    present = as_of or now
    text = question if len(question) <= _HEAD + _TAIL else f"{question[:_HEAD]}\n{question[-_TAIL:]}"
    terms = tag(text, directory, lexicon_for(vocabulary), present)
    read = Question(
        entities=tuple(dict.fromkeys(entity for term in terms for entity in term.entities)),
        query=None,
        period=named_period(terms, present) or Period.instant(present),
        reason="It does not ask for a set of related entities.",
    )
    refusals = []
    for clause in (clause for version in _versions(terms) for clause in questions(version)):
        try:
            query = plan(_with_stand_ins(clause), vocabulary, present)
        except UnreadableError as refusal:
            refusals.append(str(refusal))
            continue
        if missing := _missing(query):
            near = dict.fromkeys(entity.name for name in missing for entity in directory.near(name, _SUGGESTIONS))
            unnamed = (term.text for term in only(terms, Tag.NAME) if not term.entities)
            unknown = tuple(dict.fromkeys((*missing, *unnamed)))
            reason = f"It asks about “{missing[0]}”, which is not an entity in the graph."
            return replace(read, unknown=unknown, suggestions=tuple(near), reason=reason)
        guess = f" That is a guess at what “{query.guessed}” means." if query.guessed else ""
        return replace(read, query=query, reason=f"It asks {paraphrase(query, now)}.{guess}")
    return replace(read, reason=f"The graph cannot answer this: {refusals[0]}.") if refusals else read


def _versions(terms: Terms) -> Iterator[Terms]:
    """The terms as tagged; then, in case those make no sense, with doubtful names as words or with words as a name."""
    yield [_as_word(term) if _is_modifier(terms, i) else term for i, term in enumerate(terms)]
    names = only(terms, Tag.NAME)
    doubtful = [name for name in names if name.value == "plain"]
    if doubtful and len(doubtful) < len(names):
        yield [_as_word(term) if term in doubtful else term for term in terms]
    if not any(name.entities for name in names if name.value != "plain") and (run := _last_words(terms)):
        name = Term(Tag.NAME, " ".join(term.text for term in terms[run]), "plain")
        yield [*terms[: run.start], name, *terms[run.stop :]]


def _as_word(term: Term) -> Term:
    return Term(Tag.WORD, term.text)


def _is_modifier(terms: Terms, i: int) -> bool:
    """The "Kafka" of "which Kafka topics", as long as something else is named."""
    if terms[i].tag is not Tag.NAME or tag_at(terms, i + 1) is not Tag.HEAD:
        return False
    if any(entity.type in ("team", "person", "host") for entity in terms[i].entities):
        return False
    introduced = tag_at(terms, i - 1) is Tag.ASK or (tag_at(terms, i - 1) is Tag.ARTICLE and not terms[i].entities)
    return introduced and any(term.entities for term in terms[i + 2 : i + 8])


def _last_words(terms: Terms) -> slice | None:
    """The last run of unknown words, with any plain name among them: the "billing gateway" of "who owns the ..."."""
    runs = []
    for end in range(1, len(terms) + 1):
        if terms[end - 1].tag is Tag.WORD and tag_at(terms, end) is not Tag.WORD:
            start = end - 1
            while tag_at(terms, start - 1) in (Tag.WORD, Tag.NAME):
                start -= 1
            runs.append(slice(start, end + (tag_at(terms, end) is Tag.NAME)))
    definite = [run for run in runs if run.start and terms[run.start - 1].text.lower() == "the"]
    return (definite or runs)[-1] if runs else None


def _with_stand_ins(clause: Clause) -> Clause:
    """Lets an unknown name be read like any other, to learn whether the question is one for the graph."""

    def filled(terms: Terms) -> Terms:
        return [
            replace(term, entities=(Referent(_STAND_IN, term.text, UNKNOWN_TYPE),))
            if term.tag is Tag.NAME and not term.entities
            else term
            for term in terms
        ]

    def is_about_unknown(part: Terms) -> bool:
        return not any(term.entities for term in part) and (has(part, Tag.FAILURE) or not known_around)

    known_around = any(term.entities for part in clause.context for term in part)
    context = tuple(filled(part) if is_about_unknown(part) else part for part in clause.context)
    sequence = filled(clause.sequence) if has(clause.sequence[:3], Tag.NAME) else clause.sequence
    return replace(clause, terms=filled(clause.terms), context=context, sequence=sequence)


def _missing(query: PathQuery) -> tuple[str, ...]:
    named = list(query.targets)
    for route in query.routes[:1]:
        named += route.starts
        for hop in route.hops:
            named += (*hop.pivots, *(start for condition in hop.within for start in condition.starts))
    return tuple(dict.fromkeys(entity.name for entity in named if entity.key == _STAND_IN))
