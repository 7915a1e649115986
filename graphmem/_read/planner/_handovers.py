"""Rewrites talk of one entity taking another's place as a question about before or after it did."""

from dataclasses import replace

from graphmem._read.planner._clauses import Clause
from graphmem._read.planner._terms import NOMINALS, Sense, Tag, Term, Terms, has, index_of, only, tag_at, without

_OWNED = Term(Tag.VERB, "owned", senses=(Sense("owns"),), tense="past")
_PEOPLE = ("team", "person")
_SUBJECTS = (Tag.NAME, Tag.PRONOUN)


def with_change_resolved(clause: Clause) -> Clause:
    return _succession(clause) if has(clause.terms, Tag.SUCCESSION) else _hand_over(clause)


def _succession(clause: Clause) -> Clause:
    """Reads "who preceded Elm as owner of X" and "whom did Elm succeed on X" as "who owned X before Elm"."""
    terms = without(clause.terms, Tag.FILLER, Tag.ARTICLE)
    at = index_of(terms, Tag.SUCCESSION)
    around = [term for part in clause.context for term in only(part, Tag.NAME)]
    holders = [name for name in around if any(entity.type in _PEOPLE for entity in name.entities)]
    if not has(terms, Tag.NAME) and len(holders) == 1:  # "Elm owns X. Who preceded them?"
        terms = [holders[0] if term.tag is Tag.PRONOUN else term for term in terms]
        terms += [name for name in around if name not in holders]
    is_subject = tag_at(terms, at - 1) is Tag.NAME
    pivot = _pivot(terms, at)
    if pivot is None or not pivot.entities or has(terms, Tag.HOW) or any(term.value == "modal" for term in terms):
        return clause
    looks_back = (terms[at].value == "before") != is_subject
    opening = only(terms[: min(at, terms.index(pivot))], *NOMINALS) or [Term(Tag.ASK, "what")]
    things = [term for term in only(terms, *_SUBJECTS) if term is not pivot]
    if len(things) > 1 or has(terms, Tag.WORD):
        return clause
    sense = _place_held(pivot, things, only(terms[at:], Tag.ROLE))
    verb = replace(_OWNED, senses=(sense,))
    if not things and not any(has(part, Tag.NAME) for part in clause.context):
        # Whatever the pivot holds, or used to.
        held = Term(Tag.VERB, "holds", "" if looks_back else "former", senses=(sense,))
        things = [Term(Tag.HEAD), Term(Tag.RELATIVE), pivot, held]
    sequence = [Term(Tag.SUCCESSION, terms[at].text, "before" if looks_back else "after"), pivot]
    return replace(clause, terms=[*opening, verb, *(things or [Term(Tag.PRONOUN)])], sequence=sequence)


def _pivot(terms: Terms, at: int) -> Term | None:
    """The name in "Elm's predecessor", "did Elm replace", "preceded Elm" or "successor to Elm"."""
    back = at - 1 - (tag_at(terms, at - 1) is Tag.POSSESSIVE)
    ahead = at + 1 + (tag_at(terms, at + 1) is Tag.PREPOSITION)
    return next((terms[i] for i in (back, ahead) if tag_at(terms, i) is Tag.NAME), None)


def _place_held(pivot: Term, things: Terms, roles: Terms) -> Sense:
    """How the pivot stands to the thing in question."""
    if roles:
        return roles[0].senses[0]
    types = {entity.type for entity in pivot.entities}
    if "person" in types and any(entity.type == "team" for thing in things for entity in thing.entities):
        return Sense("member_of")
    if not types.isdisjoint(_PEOPLE):
        return Sense("owns")
    return Sense("runs_on" if "host" in types else "depends_on", forward=False)


def _hand_over(clause: Clause) -> Clause:
    """Reads "who did Elm take X over from" as "who owned X before Elm", and "who took it from Elm" as "after Elm"."""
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
