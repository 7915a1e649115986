"""Rewrites the turns of phrase that do not nest, such as hand-overs, into ones that the grammar reads."""

from dataclasses import replace

from graphmem._read.planner._clauses import Clause
from graphmem._read.planner._query import Kind
from graphmem._read.planner._terms import (
    IMPACT,
    NOMINALS,
    Sense,
    Tag,
    Term,
    Terms,
    has,
    index_of,
    only,
    tag_at,
    without,
)

_OWNED = Term(Tag.VERB, "owned", senses=(Sense("owns"),), tense="past")
_ANYTHING = Term(Tag.ASK, "what", kind=Kind(loose=True))
_SAME = Term(Tag.SAME, "same")
_PEOPLE = ("team", "person")
_SUBJECTS = (Tag.NAME, Tag.PRONOUN)


def simplified(clause: Clause) -> Clause:
    for rewrite in (_split_verb, _contact, _sharing, _whose):
        clause = replace(clause, terms=rewrite(clause.terms))
    return _hand_over(clause)


def _split_verb(terms: Terms) -> Terms:
    """Joins "take X down" and "take X over", and reads "move ... from" as looking back."""
    words = [term.text.lower() for term in terms]
    for i, word in enumerate(words):
        if word in ("take", "takes", "took", "taking", "bring", "brings", "knock", "knocks"):
            for j in range(i + 2, min(i + 5, len(terms))):
                if words[j] in ("down", "out", "offline"):
                    verb = Term(Tag.VERB, word, senses=(Sense(IMPACT),))
                elif words[j] == "over":
                    verb = replace(_OWNED, value="receive")
                else:
                    continue
                return [*terms[:i], verb, *terms[i + 1 : j], *terms[j + 1 :]]
    return terms


def _contact(terms: Terms) -> Terms:
    """In "who do I talk to about X", any verb of reaching someone asks for the owner."""
    speaker = index_of(terms, Tag.SPEAKER)
    verb = index_of(terms, Tag.VERB, start=speaker)
    asks_for_people = any(term.kind and term.kind.types & set(_PEOPLE) for term in terms[:speaker])
    if verb < len(terms) and asks_for_people and not has(terms[speaker:verb], Tag.NAME):
        if terms[verb].senses[0].predicate in ("depends_on", "calls"):
            return [*terms[:verb], replace(_OWNED, tense=""), *terms[verb + 1 :]]
    return terms


def _sharing(terms: Terms) -> Terms:
    """ "What runs on the same host as X", "what shares a host with X" and "what runs alongside X" are one question."""
    at = index_of(terms, Tag.SAME)
    if at == len(terms):
        return terms
    opening = only(terms[: index_of(terms, Tag.VERB, Tag.PREPOSITION, Tag.AUXILIARY, Tag.SAME)], *NOMINALS) or [
        _ANYTHING
    ]
    rest = without(terms[at + 1 :], Tag.ARTICLE)
    if terms[at].value == "host":
        people = any(entity.type == "person" for term in rest for entity in term.entities)
        rest = [Term(Tag.HEAD, kind=Kind(frozenset({"team" if people else "host"}))), *rest]
    if tag_at(rest, 0) not in (Tag.HEAD, Tag.ROLE):
        shared = terms[at].value == "share"  # "which databases do A and B share"
        return [*terms[:at], *terms[at + 1 :]] if shared else terms
    return [*opening, Term(Tag.AUXILIARY, "is", "be"), _SAME, *rest]


def _whose(terms: Terms) -> Terms:
    """ "Whose services call X" asks who owns them; "whose service is X" asks who owns X."""
    if not terms or terms[0].text.lower() != "whose" or tag_at(terms, 1) not in (Tag.HEAD, Tag.ROLE, Tag.WORD):
        return terms
    owns = replace(_OWNED, tense="past" if any(term.tense == "past" for term in terms[2:3]) else "")
    who = replace(terms[0], text="who")
    if tag_at(terms, 2) is Tag.AUXILIARY and not has(terms, Tag.VERB, Tag.PREPOSITION):
        return (
            [who, owns, *terms[3:]] if terms[1].tag is not Tag.WORD or terms[1].text in ("baby", "problem") else terms
        )
    return [who, owns, *terms[1:]] if terms[1].tag is Tag.HEAD and has(terms, Tag.VERB) else terms


def _hand_over(clause: Clause) -> Clause:
    """ "Who did Elm take X over from" is "who owned X before Elm"; "who took X over from Elm" is "after Elm"."""
    terms = clause.terms
    at = next((i for i, term in enumerate(terms) if term.value in ("receive", "give")), None)
    if at is None or not has(terms, Tag.ASK):
        return clause
    opening = only(terms[: index_of(terms, Tag.VERB, Tag.AUXILIARY)], *NOMINALS)
    parties = [term for term in terms if any(entity.type in _PEOPLE for entity in term.entities)]
    things = [term for term in only(terms, *_SUBJECTS) if term not in parties]
    if len(things) != 1 or len(parties) > 1:
        return clause
    asks_for_subject = not has(terms[:at], *_SUBJECTS)
    asks_for_giver = (terms[at].value == "give") == asks_for_subject
    if not asks_for_subject and not parties:  # "who was X handed over to", or "from"
        asks_for_giver = any(term.text.lower() == "from" for term in terms)
    dates = only(terms, Tag.DATE)
    if asks_for_giver:
        sequence = [Term(Tag.SEQUENCE, "before", "before"), *parties, *dates]
    else:
        sequence = [Term(Tag.SEQUENCE, "after", "after"), *parties] if parties else []
    ends = [replace(d, period=d.period._replace(start=None)) for d in dates if d.period and not asks_for_giver]
    rewritten = [*opening, _OWNED, things[0], *ends]
    return replace(clause, terms=rewritten, sequence=sequence or clause.sequence)
