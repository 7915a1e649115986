"""What one step of a question means, given the words that say it."""

from dataclasses import dataclass, replace

from graphmem._read.planner._query import Kind
from graphmem._read.planner._terms import (
    Sense,
    Tag,
    Term,
    Terms,
    has,
    index_of,
    not_recorded,
    only,
    without,
)

NOUNS = (Tag.HEAD, Tag.ROLE)
MODIFIERS = (Tag.DEPTH, Tag.TIME)


@dataclass(frozen=True)
class Link:
    """One step. Its senses are forward when the step goes from a fact's subject to its object."""

    senses: tuple[Sense, ...] = ()  # none: the kinds at its two ends imply the relation
    kind: Kind | None = None
    together: bool = False  # the senses all apply, as in "reads or writes"
    marks: frozenset[str] = frozenset()  # what its words and their modifiers imply: "direct", "former", "past", ...


def refuse_unknown_subject(gap: Terms, noun: Terms) -> None:
    """Sees that "which port does X use" and "what does the backup of X use" are not about what X uses."""
    unknown = only(gap, Tag.WORD)
    if unknown and (not has(noun, *NOUNS) or has(gap[index_of(gap, Tag.AUXILIARY) :], Tag.WORD)):
        raise not_recorded(unknown[0])


def verb_link(phrase: Terms, noun: Terms, *, anchor_is_subject: bool, around: Terms) -> Link:
    verbs = only(phrase, Tag.VERB)
    verbs = [verb for verb in verbs if verb.value != "vague"] or verbs[-1:]
    together = has(phrase, Tag.AND) and len(verbs) > 1
    if not anchor_is_subject:
        _refuse_unknown_object(phrase, noun)
    senses = [sense for verb in (verbs if together else verbs[:1]) for sense in verb.senses]
    if anchor_is_subject and _is_bare_passive(verbs[0], [*around, *phrase]):
        senses = [
            *(sense.flipped() for sense in senses),
            *(senses if verbs[0].senses[0].predicate == "runs_on" else ()),
        ]
    if anchor_is_subject and verbs[0].value == "all" and any(term.value == "do" for term in around):
        senses = [sense.flipped() for sense in senses]  # "what does X need to be up"
    if verbs[0].value == "contact" and verbs[0].tense == "past" and not has(around, Tag.AUXILIARY):
        raise not_recorded(verbs[0])  # "who asked for X"
    if verbs[0].value == "contact" or not anchor_is_subject:
        senses = [sense.flipped() for sense in senses]
    head = noun_link(noun)
    marks = head.marks | _marks([*around, *phrase])
    if head.senses and (verbs[0].value == "vague" or has(phrase[:1], Tag.PREPOSITION)):
        return replace(head, marks=marks)  # "what dependencies does X have"
    return Link(tuple(dict.fromkeys(senses)), head.kind, together, marks)


def _is_bare_passive(verb: Term, around: Terms) -> bool:
    """As in "where is X hosted" and "by whom is X owned"."""
    is_participle = verb.text == "run" or (verb.tense == "past" and " " not in verb.text)
    return is_participle and any(term.value == "be" for term in around)


def _refuse_unknown_object(gap: Terms, noun: Terms) -> None:
    """Sees that "who owns the dashboard for X" is not about who owns X."""
    verb = index_of(gap, Tag.VERB)
    unknown = only(gap[verb:], Tag.WORD)
    # Whatever a "mob" is, "which mob owns X" asks for the owner.
    names_an_owner = (
        len(without(gap[:verb], Tag.AUXILIARY)) == 1
        and gap[0].tag is Tag.WORD
        and gap[verb].senses == (Sense("owns"),)
        and not gap[verb].value
    )
    if not has(noun, *NOUNS) and not names_an_owner:
        unknown += only(gap[:verb], Tag.WORD)
    if unknown:
        raise not_recorded(unknown[0])


def verbless_link(noun: Terms, gap: Terms, near: Terms, stranded: Terms) -> Link:
    link = noun_link(noun)
    link = replace(link, marks=link.marks | _marks(gap))
    if unknown := only(gap, Tag.WORD):
        raise not_recorded(unknown[0])
    if link.senses:
        return link
    if stranded:
        return replace(link, senses=stranded[0].senses, marks=link.marks | {"preposition"})
    if prepositions := only(near, Tag.PREPOSITION):
        senses = tuple(sense.flipped() for sense in prepositions[-1].senses)
        return replace(link, senses=senses, marks=link.marks | {"preposition"})
    return link


def noun_link(noun: Terms) -> Link:
    roles = only(noun, Tag.ROLE)
    together = has(noun, Tag.AND) and len(roles) > 1
    senses = tuple(sense.flipped() for role in (roles if together else roles[-1:]) for sense in role.senses)
    marks = _marks([term for term in noun if term.tag is not Tag.ROLE or together or term is roles[-1]])
    if roles:
        marks |= {"role"}
    if any(term.text.lower().startswith("whose") for term in noun):
        marks |= {"whose"}
    return Link(senses, _kind(noun), together, marks)


def _kind(noun: Terms) -> Kind | None:
    role = index_of(noun, Tag.ROLE) if has(noun, Tag.ROLE) else 0  # a "service owner" is no service
    kinds = [term.kind for term in (*only(noun[:role], Tag.ASK), *noun[role:]) if term.kind]
    plural = any(kind.plural for kind in kinds)
    strict = [kind for kind in kinds if not kind.loose]
    if len(strict) > 1 and has(noun, Tag.AND):
        if [term.tag for term in noun[-3:]] == [Tag.AND, Tag.WORD, Tag.HEAD] and strict[-1].types == {"service"}:
            strict.pop()  # "vendors or hosted services" are more of the same, not every service
        return Kind(frozenset().union(*(kind.types for kind in strict)), plural=True)
    # Of "external services" and "database servers", the first word says more of one and the last of the other.
    best = [kind for kind in strict if kind.types != {"service"}] or strict or [kind for kind in kinds if kind.types]
    return (best or kinds)[-1]._replace(plural=plural) if kinds else None


def _marks(terms: Terms) -> frozenset[str]:
    marks = {term.value for term in only(terms, Tag.VERB, Tag.ROLE, *MODIFIERS)}
    is_stative = any(term.value == "be" and term.tense != "past" for term in terms)
    tenses = {term.tense for term in only(terms, Tag.VERB, Tag.AUXILIARY)}
    marks |= {"present"} if is_stative else tenses
    is_ahead = "past" not in tenses or any(term.text == "be" for term in terms)
    if is_ahead and any(verb.value == "previous" for verb in only(terms, Tag.VERB)):
        marks -= {"previous", "past"}  # "what must move off X" has yet to
    if has(terms, Tag.SAME):
        marks.add("same")
    return frozenset(marks - {""})
