"""Reads a clause as a chain of links, growing outwards from the entity that it names.

English nests a chain around its start. In "where do the services that X calls run", each relation lies either just
to the left of what has been read so far, which is then its object, or just to the right, which is then its subject.
"""

from dataclasses import dataclass, field, replace

from graphmem._read.planner._query import Kind
from graphmem._read.planner._terms import (
    NOMINALS,
    Sense,
    Tag,
    Term,
    Terms,
    UnreadableError,
    has,
    index_of,
    not_recorded,
    only,
    tag_at,
    without,
)

_NOUNS = (Tag.HEAD, Tag.ROLE)
_MODIFIERS = (Tag.DEPTH, Tag.TIME)


@dataclass(frozen=True)
class Link:
    """One step. Its senses are forward when the step goes from a fact's subject to its object."""

    senses: tuple[Sense, ...] = ()  # none: the kinds at its two ends imply the relation
    kind: Kind | None = None
    together: bool = False  # the senses all apply, as in "reads or writes"
    marks: frozenset[str] = frozenset()  # what its words and their modifiers imply: "direct", "former", "past", ...


@dataclass
class Chain:
    links: list[Link] = field(default_factory=list)
    unread: list[Term] = field(default_factory=list)  # to the right of all that was read


def parse(terms: Terms, anchor: int) -> Chain:
    """Raises UnreadableError where a word that matters has no place in the chain."""
    left, right = list(terms[:anchor]), list(terms[anchor + 1 :])
    links = _attached_nouns(right)
    if _is_apposition(terms[anchor], left, right):
        left.pop()
    while has(left, *NOMINALS, Tag.VERB) or (not links and has(right, Tag.VERB, *NOMINALS)) or _in_place(left, right):
        links += _next_links(left, right)
    if has(left, Tag.WORD):
        raise not_recorded(only(left, Tag.WORD)[0])
    return Chain(links, [*right, *only(left, Tag.DEPTH)])


def _in_place(left: Terms, right: Terms) -> bool:
    """Whether the question word is still to come, as in "X's owner is based where"."""
    return not has(left, *NOMINALS) and has(right, Tag.ASK)


def _attached_nouns(right: list[Term]) -> list[Link]:
    """Takes "'s owner's members", or the bare nouns of "X dependencies", off the front of `right`."""
    links: list[Link] = []
    while True:
        start = tag_at(right, 0) is Tag.POSSESSIVE
        end: int = start
        while tag_at(right, end) in (*_MODIFIERS, *([Tag.WORD] if start else [])):
            end += 1
        if tag_at(right, end) not in _NOUNS:
            if start and has(right[:end], Tag.WORD):
                raise not_recorded(only(right, Tag.WORD)[0])
            del right[:start]
            return links
        end += 1
        while _continues_noun(right, end):
            end += 1
        if tag_at(right, end) is Tag.WORD and not has(right[end:], Tag.VERB):
            raise not_recorded(right[end])
        link = _noun_link(right[:end])
        links.append(link if start or link.senses else replace(link, marks=link.marks | {"compound"}))
        del right[:end]


def _continues_noun(terms: Terms, i: int) -> bool:
    """One step is named by "owning team" or "upstream dependencies", and two by "database owner"."""
    if tag_at(terms, i) is Tag.ROLE:
        return terms[i - 1].tag is Tag.AND or terms[i - 1].value == "all"
    return tag_at(terms, i) is Tag.HEAD or (tag_at(terms, i) is Tag.AND and tag_at(terms, i + 1) in _NOUNS)


def _is_apposition(name: Term, left: Terms, right: Terms) -> bool:
    """Tells "the database X" from "the database X reads"."""
    if tag_at(left, len(left) - 1) is not Tag.HEAD or not (kind := left[-1].kind) or kind.plural:
        return False
    if not has(left[:-1], *NOMINALS):
        return False
    own_verbs = len(only(right, Tag.VERB)) - any(term.value == "do" for term in left)
    return (
        own_verbs <= 0
        and tag_at(left, len(left) - 2) is not Tag.ASK
        and any(e.type in kind.types for e in name.entities)
    )


def _next_links(left: list[Term], right: list[Term]) -> list[Link]:
    """Reads one relation and the noun that it leads to, taking their terms off `left` and `right`."""
    gap = _take_gap(left)
    noun = _take_noun(left)
    near = gap[max((i + 1 for i, term in enumerate(gap) if term.tag in (Tag.AUXILIARY, Tag.RELATIVE)), default=0) :]
    bound = has(near, Tag.PREPOSITION) and bool(noun)  # "the services on X" is whole before any verb that follows
    if has(gap, Tag.VERB) and not (_is_auxiliary_have(gap) and has(right, Tag.VERB)):
        return _verb_links(gap, noun or _take_noun_ahead(right), anchor_is_subject=False, around=gap)
    if not bound and (verbs := _take_verbs(right)):
        _refuse_unknown_subject(gap, noun)
        return _verb_links(verbs, noun or _take_noun_ahead(right), anchor_is_subject=True, around=gap)
    if not bound and has(noun, Tag.HEAD) and not has(noun, Tag.ROLE) and _is_unknown_verb(gap, right):
        gap.append(right.pop(index_of(right, Tag.WORD)))
    stranded = [] if bound else _take_stranded(right)
    noun = noun or _take_noun_ahead(right)
    if not noun:
        raise UnreadableError("it names no relation that the graph records")
    return [_verbless_link(noun, gap, near, stranded)]


def _take_gap(left: list[Term]) -> list[Term]:
    gap: list[Term] = []
    while left and left[-1].tag not in NOMINALS:
        gap.insert(0, left.pop())
    return gap


def _take_noun(left: list[Term]) -> list[Term]:
    """A whole noun phrase, such as "which of our direct downstream services"."""
    noun: list[Term] = []
    while left:
        last = left[-1]
        joins = last.tag is Tag.AND and tag_at(left, len(left) - 2) in _NOUNS
        adjective = last.tag is Tag.WORD and _opens_noun_phrase(left[:-1])
        partitive = last.text == "of" and tag_at(left, len(left) - 2) is Tag.ASK
        if not (last.tag in (*NOMINALS, *_MODIFIERS, Tag.ARTICLE, Tag.SAME) or joins or adjective or partitive):
            break
        if last.tag in _NOUNS and tag_at(noun, 0) is Tag.ARTICLE:
            break
        noun.insert(0, left.pop())
        if last.tag is Tag.ASK:
            break
    return noun


def _opens_noun_phrase(before: Terms) -> bool:
    rest = without(before[-2:], Tag.WORD)
    return bool(rest) and (rest[-1].tag is Tag.ARTICLE or rest[-1].text.lower() in ("which", "what"))


def _take_noun_ahead(right: list[Term]) -> list[Term]:
    start = index_of(right, *NOMINALS)
    if has(right[:start], Tag.NAME, Tag.VERB, Tag.WORD):
        return []
    end = start
    while tag_at(right, end) in NOMINALS:
        end += 1
    noun = right[start:end]
    if noun:
        del right[:end]
    return noun


def _take_verbs(right: list[Term]) -> list[Term]:
    """The next verb, with those that "and" or "or" join to it."""
    end = index_of(right, Tag.VERB)
    if end == len(right) or has(right[:end], Tag.NAME, Tag.RELATIVE, *NOMINALS):
        return []
    if tag_at(without(right[end + 1 :], Tag.ARTICLE), 0) is Tag.NAME:
        return []  # it has an object of its own, and so is a second condition
    if _is_auxiliary_have(right[: end + 1]) and tag_at(without(right[end + 1 :], *_MODIFIERS), 0) is Tag.VERB:
        end = index_of(right, Tag.VERB, start=end + 1)
    while True:
        end += 1
        while tag_at(right, end) is Tag.DEPTH and right[end].value != "complete":
            end += 1
        following = index_of(right, Tag.VERB, start=end)
        between = right[end:following]
        if (
            following == len(right)
            or not has(between, Tag.AND)
            or without(between, Tag.AND, Tag.PREPOSITION, *_MODIFIERS)
        ):
            break
        end = following
    verbs = right[:end]
    del right[:end]
    return verbs


def _is_unknown_verb(gap: Terms, right: Terms) -> bool:
    """The last word of "the database that X interrogates"."""
    return has(gap, Tag.RELATIVE, Tag.AUXILIARY) and tag_at(without(right, Tag.AUXILIARY, *_MODIFIERS), 0) is Tag.WORD


def _take_stranded(right: list[Term]) -> list[Term]:
    """The preposition of "what team is Sam on"."""
    at = index_of(right, Tag.PREPOSITION)
    if at == len(right) or without(right[:at], Tag.AUXILIARY, *_MODIFIERS) or tag_at(right, at + 1) is Tag.NAME:
        return []
    return [right.pop(at)]


def _is_auxiliary_have(terms: Terms) -> bool:
    verbs = only(terms, Tag.VERB)
    return len(verbs) == 1 and verbs[0].text.lower() in ("has", "have", "had")


def _refuse_unknown_subject(gap: Terms, noun: Terms) -> None:
    """Sees that "which port does X use" and "what does the backup of X use" are not about what X uses."""
    unknown = only(gap, Tag.WORD)
    if unknown and (not has(noun, *_NOUNS) or has(gap[index_of(gap, Tag.AUXILIARY) :], Tag.WORD)):
        raise not_recorded(unknown[0])


def _verb_links(phrase: Terms, noun: Terms, *, anchor_is_subject: bool, around: Terms) -> list[Link]:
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
    if verbs[0].value == "contact" or not anchor_is_subject:
        senses = [sense.flipped() for sense in senses]
    head = _noun_link(noun)
    marks = head.marks | _marks([*around, *phrase])
    if head.senses and (verbs[0].value == "vague" or has(phrase[:1], Tag.PREPOSITION)):
        return [replace(head, marks=marks)]  # "what dependencies does X have"
    return [Link(tuple(dict.fromkeys(senses)), head.kind, together, marks)]


def _is_bare_passive(verb: Term, around: Terms) -> bool:
    """As in "where is X hosted" and "by whom is X owned"."""
    is_participle = verb.text == "run" or (verb.tense == "past" and " " not in verb.text)
    return is_participle and any(term.value == "be" for term in around)


def _refuse_unknown_object(gap: Terms, noun: Terms) -> None:
    """Sees that "who owns the dashboard for X" is not about who owns X."""
    verb = index_of(gap, Tag.VERB)
    unknown = only(gap[verb:], Tag.WORD)
    if not has(noun, *_NOUNS):
        unknown += only(gap[:verb], Tag.WORD)
    if unknown:
        raise not_recorded(unknown[0])


def _verbless_link(noun: Terms, gap: Terms, near: Terms, stranded: Terms) -> Link:
    link = _noun_link(noun)
    link = replace(link, marks=link.marks | _marks(gap))
    if unknown := only(gap, Tag.WORD):
        if link.senses or not has(noun, Tag.HEAD) or _follows_article(gap, unknown[0]):
            raise not_recorded(unknown[0])
        return replace(link, marks=link.marks | {"guessed"})
    if link.senses:
        return link
    if stranded:
        return replace(link, senses=stranded[0].senses, marks=link.marks | {"preposition"})
    if prepositions := only(near, Tag.PREPOSITION):
        senses = tuple(sense.flipped() for sense in prepositions[-1].senses)
        return replace(link, senses=senses, marks=link.marks | {"preposition"})
    return link


def _follows_article(gap: Terms, word: Term) -> bool:
    return word is not gap[-1] and has(gap[: gap.index(word)], Tag.ARTICLE)


def _noun_link(noun: Terms) -> Link:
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
        return Kind(frozenset().union(*(kind.types for kind in strict)), plural=True)
    # Of "external services" and "database servers", the first word says more of one and the last of the other.
    best = [kind for kind in strict if kind.types != {"service"}] or strict or [kind for kind in kinds if kind.types]
    return (best or kinds)[-1]._replace(plural=plural) if kinds else None


def _marks(terms: Terms) -> frozenset[str]:
    marks = {term.value for term in only(terms, Tag.VERB, Tag.ROLE, *_MODIFIERS)}
    is_stative = any(term.value == "be" and term.tense != "past" for term in terms)
    tenses = {term.tense for term in only(terms, Tag.VERB, Tag.AUXILIARY)}
    marks |= {"present"} if is_stative else tenses
    if has(terms, Tag.SAME):
        marks.add("same")
    return frozenset(marks - {""})
