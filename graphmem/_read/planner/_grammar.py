"""Reads a clause as a chain of links, growing outwards from the entity that it names.

English nests a chain around its start. In "where do the services that X calls run", each relation lies either just
to the left of what has been read so far, which is then its object, or just to the right, which is then its subject.
"""

from dataclasses import dataclass, field, replace

from graphmem._read.planner._links import (
    MODIFIERS,
    NOUNS,
    Link,
    noun_link,
    refuse_unknown_subject,
    verb_link,
    verbless_link,
)
from graphmem._read.planner._terms import (
    NOMINALS,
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
from graphmem_extractors._vocabulary import SYSTEM_TYPES, UNKNOWN_TYPE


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
        links.append(_next_link(left, right))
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
        while tag_at(right, end) in (*MODIFIERS, *([Tag.WORD] if start else [])):
            end += 1
        if tag_at(right, end) not in NOUNS:
            if start and has(right[:end], Tag.WORD):
                raise not_recorded(only(right, Tag.WORD)[0])
            del right[:start]
            return links
        end += 1
        while _continues_noun(right, end):
            end += 1
        if tag_at(right, end) is Tag.WORD and not has(right[end:], Tag.VERB):
            raise not_recorded(right[end])
        link = noun_link(right[:end])
        if start and not link.senses and link.kind and not link.kind.types:  # "Elm's stuff"
            link = replace(link, kind=link.kind._replace(types=SYSTEM_TYPES))
        links.append(link if start or link.senses else replace(link, marks=link.marks | {"compound"}))
        del right[:end]


def _continues_noun(terms: Terms, i: int) -> bool:
    """One step is named by "owning team" or "upstream dependencies", and two by "database owner"."""
    if tag_at(terms, i) is Tag.ROLE:
        return terms[i - 1].tag is Tag.AND or terms[i - 1].value == "all"
    return tag_at(terms, i) is Tag.HEAD or (tag_at(terms, i) is Tag.AND and tag_at(terms, i + 1) in NOUNS)


def _is_apposition(name: Term, left: Terms, right: Terms) -> bool:
    """Tells "the database X" from "the database X reads"."""
    if tag_at(left, len(left) - 1) is not Tag.HEAD or not (kind := left[-1].kind) or kind.plural:
        return False
    if not has(left[:-1], *NOMINALS):
        return False
    own_verbs = len(only(right, Tag.VERB)) - any(term.value == "do" for term in left)
    # Extraction often takes one kind of system for another.
    types = kind.types | SYSTEM_TYPES | {UNKNOWN_TYPE} if kind.types <= SYSTEM_TYPES else kind.types
    fits = bool(kind.types) and any(entity.type in types for entity in name.entities)
    return own_verbs <= 0 and tag_at(left, len(left) - 2) is not Tag.ASK and fits


def _next_link(left: list[Term], right: list[Term]) -> Link:
    """Reads one relation and the noun that it leads to, taking their terms off `left` and `right`."""
    gap = _take_gap(left)
    noun = _take_noun(left)
    near = gap[max((i + 1 for i, term in enumerate(gap) if term.tag in (Tag.AUXILIARY, Tag.RELATIVE)), default=0) :]
    bound = has(near, Tag.PREPOSITION) and bool(noun)  # "the services on X" is whole before any verb that follows
    if has(gap, Tag.VERB) and not (_is_auxiliary_have(gap) and has(right, Tag.VERB)):
        return verb_link(gap, noun or _take_noun_ahead(right), anchor_is_subject=False, around=gap)
    if not bound and (verbs := _take_verbs(right)):
        refuse_unknown_subject(gap, noun)
        return verb_link(verbs, noun or _take_noun_ahead(right), anchor_is_subject=True, around=gap)
    stranded = [] if bound else _take_stranded(right)
    noun = noun or _take_noun_ahead(right)
    if not noun:
        raise UnreadableError("it names no relation that the graph records")
    return verbless_link(noun, gap, near, stranded)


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
        joins = last.tag is Tag.AND and tag_at(left, len(left) - 2) in NOUNS
        adjective = last.tag is Tag.WORD and _opens_noun_phrase(left[:-1])
        partitive = last.text == "of" and tag_at(left, len(left) - 2) is Tag.ASK
        if not (last.tag in (*NOMINALS, *MODIFIERS, Tag.ARTICLE, Tag.SAME) or joins or adjective or partitive):
            break
        if last.tag in NOUNS and tag_at(noun, 0) is Tag.ARTICLE:
            break
        noun.insert(0, left.pop())
        if last.tag is Tag.ASK:
            break
    return noun


def _opens_noun_phrase(before: Terms) -> bool:
    rest = without(before[-2:], Tag.WORD)
    if [term.tag for term in before[-2:]] == [Tag.HEAD, Tag.AND]:
        return True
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
    if _is_auxiliary_have(right[: end + 1]) and tag_at(without(right[end + 1 :], *MODIFIERS), 0) is Tag.VERB:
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
            or without(between, Tag.AND, Tag.PREPOSITION, *MODIFIERS)
        ):
            break
        end = following
    verbs = right[:end]
    del right[:end]
    return verbs


def _take_stranded(right: list[Term]) -> list[Term]:
    """The preposition of "what team is Sam on"."""
    at = index_of(right, Tag.PREPOSITION)
    if at == len(right) or without(right[:at], Tag.AUXILIARY, *MODIFIERS) or tag_at(right, at + 1) is Tag.NAME:
        return []
    return [right.pop(at)]


def _is_auxiliary_have(terms: Terms) -> bool:
    verbs = only(terms, Tag.VERB)
    return len(verbs) == 1 and verbs[0].text.lower() in ("has", "have", "had")
