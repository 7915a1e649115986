"""Rewrites talk of things failing as one relation, so that the grammar need not know about it."""

from dataclasses import replace

from graphmem._read.planner._clauses import Clause
from graphmem._read.planner._terms import (
    EXPOSURE,
    IMPACT,
    NOMINALS,
    WARN,
    Sense,
    Tag,
    Term,
    Terms,
    UnreadableError,
    has,
    index_of,
    means,
    tag_at,
    without,
)

_SUBJECTS = (Tag.NAME, Tag.PRONOUN)
_AFFECTED = Term(Tag.VERB, "affected", senses=(Sense(IMPACT),))


def with_outage_resolved(clause: Clause) -> list[Term]:
    """The clause with its first word of effect as an IMPACT or EXPOSURE relation, and the other such words gone."""
    around = [*clause.terms, *(term for part in clause.context for term in part)]
    troubled = any(term.tag is Tag.FAILURE or term.value == "failure" or _is_harm(term) for term in around)
    terms = [_settled(term, troubled) for term in clause.terms]
    effects = [i for i in range(len(terms)) if _is_effect(terms, i)]
    if not effects:
        return _with_implied_effect(terms, clause) if troubled or clause.conditional else terms
    at = next((i for i in effects if terms[i].tag is not Tag.FAILURE), effects[0])
    if has(terms[:at], Tag.SPEAKER) and not has(terms, Tag.ASK):
        raise UnreadableError("it reports a failure and asks for no entities")
    is_event = terms[at].tense == "past" or terms[at].text == "happening"
    if is_event and terms[at].tag is Tag.FAILURE and not _troubled_elsewhere(clause, terms, at):
        raise UnreadableError("it asks what happened, not what depends on what")
    relation = EXPOSURE if _harms_the_named(terms, at) else IMPACT
    tag = Tag.ROLE if terms[at].tag is Tag.ROLE else Tag.VERB
    effect = replace(terms[at], tag=tag, senses=(Sense(relation),), tense="", value="")
    after = [term for term in without_failures(terms[at + 1 :]) if term.text.lower() != "there"]
    if has(terms[:at], *_SUBJECTS):  # "what does X take down with it"
        after = without(after, Tag.PRONOUN)
    before = without_failures(terms[:at])
    if not has(before, *_SUBJECTS):  # the "stand to" of "what do we stand to lose"
        verbal = index_of(before, Tag.AUXILIARY)
        before = [*before[:verbal], *without(before[verbal:], Tag.WORD)]
        if [term.tag for term in before[-2:]] in ([Tag.AUXILIARY, Tag.HEAD], [Tag.AUXILIARY, Tag.ROLE]):
            before = before[:-1] if before[-2].value != "be" else before  # "what would staff lose"
    if tag is Tag.VERB and tag_at(after, 0) is Tag.HEAD and terms[at].tense == "past":  # "the affected services"
        return [*before, after[0], effect, *after[1:]]
    return [*before, effect, *after]


def _troubled_elsewhere(clause: Clause, terms: Terms, at: int) -> bool:
    return (
        has([*terms[:at], *terms[at + 1 :], *(t for part in clause.context for t in part)], Tag.FAILURE)
        and terms[at].text != "happened"
    )


def without_failures(terms: Terms) -> list[Term]:
    """Turns "an outage of X" into "X"."""
    kept = []
    for i, term in enumerate(terms):
        belongs_to_failure = (term.tag is Tag.PREPOSITION and tag_at(terms, i - 1) is Tag.FAILURE) or (
            term.tag in (Tag.POSSESSIVE, Tag.WORD, Tag.PREPOSITION) and tag_at(terms, i + 1) is Tag.FAILURE
        )
        if not (term.tag is Tag.FAILURE or _is_harm(term) or belongs_to_failure):
            kept.append(term)
    return kept


def _is_harm(term: Term) -> bool:
    return len(term.senses) == 1 and means(term, IMPACT)


def _settled(term: Term, troubled: bool) -> Term:
    """To "hit" is what a caller does to a service, unless something is failing."""
    if len(term.senses) > 1 and means(term, IMPACT):
        return replace(term, senses=tuple(s for s in term.senses if (s.predicate == IMPACT) == troubled))
    return term


def _is_effect(terms: Terms, i: int) -> bool:
    term = terms[i]
    if term.tag is Tag.FAILURE:
        before = terms[:i]
        return term.value == "effect" and has(before, *NOMINALS) and not has(before, *_SUBJECTS)
    return _is_harm(term)


def _harms_the_named(terms: Terms, at: int) -> bool:
    """Tells "what could break X" and "what is X affected by" from "what would X break" and "what breaks with X"."""
    effect, before, after = terms[at], terms[:at], without(terms[at + 1 :], Tag.ARTICLE, Tag.DEPTH)
    if effect.tag is not Tag.VERB or has(before, Tag.SPEAKER):
        return False
    passive = effect.value == "passive" or effect.text.endswith(" to")
    if has(before, *_SUBJECTS):
        return passive or (tag_at(after, 0) is Tag.NAME and not has(before, Tag.NAME))
    if not passive and tag_at(after, 0) is Tag.NAME and effect.tense == "past":
        raise UnreadableError("it asks what happened, not what depends on what")
    return not passive and tag_at(after, 0) is Tag.NAME and not has(after, Tag.FAILURE)


def _with_implied_effect(terms: Terms, clause: Clause) -> list[Term]:
    """Both "X is down: which teams?" and "if X dies, what wobbles?" ask what is affected."""
    own_failure = has(terms, Tag.FAILURE)
    if tag_at(terms, 0) is Tag.FAILURE and not has(terms, Tag.ASK):
        raise UnreadableError("it is an instruction")
    for before, term, after in zip(terms, terms[1:], terms[2:], strict=False):
        is_deed = term.value == "cause" and term.tense == "past" and after.tag in (Tag.NAME, Tag.ARTICLE)
        if is_deed and before.tag in NOMINALS:
            raise UnreadableError("it asks what happened, not what depends on what")
    terms = without_failures(terms)
    if any(means(term, WARN) for term in terms):
        return [replace(term, value="troubled") if means(term, WARN) else term for term in terms]
    if has(terms, Tag.WORD, Tag.NOT, Tag.HEAD) and clause.conditional and not has(terms, *_SUBJECTS, Tag.ROLE):
        # A verb with no object relates nothing: "which teams get dragged in", "which systems cannot carry on".
        terms = [term for term in terms if term.tag is not Tag.VERB or term.value == "contact"]
    if has(terms, Tag.VERB, Tag.ROLE, Tag.SPEAKER, Tag.HOW) or not has(terms, Tag.ASK, Tag.HEAD):
        return terms
    if has(terms, *_SUBJECTS):
        if own_failure and not has(terms, Tag.HEAD):
            raise UnreadableError("it asks about a failure, not about what depends on what")
        return terms
    head = index_of(terms, Tag.HEAD)
    if head < len(terms) and (kind := terms[head].kind) and (kind.plural or not kind.types):
        return [*terms[: head + 1], _AFFECTED]
    if clause.conditional and not has(terms, Tag.ARTICLE) and has(terms, Tag.WORD) and terms[0].text.lower() == "what":
        return [terms[0], _AFFECTED]
    return terms
