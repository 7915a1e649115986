"""Expands the word lists, and a user's own vocabulary, into a table from phrases to terms."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product
from typing import Literal

from graphmem._read.planner import _words_grammar as grammar
from graphmem._read.planner import _words_relations as relations
from graphmem._read.planner._query import Kind
from graphmem._read.planner._terms import Sense, Tag, Term
from graphmem_extractors._vocabulary import BUILT_IN, SYSTEM_TYPES, Predicate, Vocabulary

Phrase = tuple[str, ...]
Lexicon = Mapping[Phrase, tuple[Term, ...]]  # several terms where a phrase is both a noun and a verb
_Entries = Iterator[tuple[Phrase, Term]]

LONGEST_PHRASE = 6


def lexicon_for(vocabulary: Vocabulary) -> Lexicon:
    own = tuple(predicate for predicate in vocabulary.predicates.values() if predicate not in BUILT_IN)
    return _extended(own, tuple((name, tuple(words)) for name, words in vocabulary.type_words.items()))


@lru_cache(maxsize=16)
def _extended(predicates: tuple[Predicate, ...], type_words: tuple[tuple[str, tuple[str, ...]], ...]) -> Lexicon:
    own = _table(_own_entries(predicates, type_words))
    return {**_built_in(), **own} if own else _built_in()


@cache
def _built_in() -> Lexicon:
    return _table(_built_in_entries())


@cache
def other_activities() -> frozenset[str]:
    """Every form of the verbs that are never guessed at."""
    verbs = _phrases(relations.OTHER_ACTIVITIES)
    return frozenset(form[0] for phrase in verbs for form, _ in _verb(phrase, Term(Tag.WORD)))


def _table(entries: _Entries) -> Lexicon:
    table: dict[Phrase, tuple[Term, ...]] = {}
    for phrase, term in entries:
        known = table.get(phrase, ())
        if not any(other.tag is term.tag for other in known):
            table[phrase] = (*known, term)
    return table


def _built_in_entries() -> _Entries:
    """Where two entries share a phrase, the earlier is the default."""
    for (tag, value), words in grammar.WORDS.items():
        for phrase in _phrases(words):
            yield phrase, Term(tag, value=value, tense="past" if phrase[0] in grammar.PAST_AUXILIARIES else "")
    for types, words in grammar.ASKS.items():
        yield from _plain(words, Term(Tag.ASK, kind=Kind(frozenset(types.split()), loose=True)))
    for key, words in relations.PREPOSITIONS.items():
        yield from _plain(words, _relation(Tag.PREPOSITION, key))
    for types, words in grammar.HEADS.items():
        yield from _nouns(words, Term(Tag.HEAD), Kind(frozenset(types.split())))
    for word, entity_type in grammar.NARROW_HEADS.items():
        yield from _nouns(word, Term(Tag.HEAD), Kind(frozenset({entity_type}), hint=word))
    yield from _nouns(grammar.SYSTEM_HEADS, Term(Tag.HEAD), Kind(SYSTEM_TYPES, loose=True))
    yield from _nouns(grammar.ANY_HEADS, Term(Tag.HEAD), Kind(loose=True))
    yield from _plain(grammar.PEOPLE_HEADS, Term(Tag.HEAD, kind=Kind(frozenset({"person", "team"}), loose=True)))
    for key, words in relations.ROLES.items():
        yield from _nouns(words, _relation(Tag.ROLE, key), Kind(loose=True))
    for key, words in relations.STATES.items():
        yield from _plain(words, _relation(Tag.VERB, key))
    for key, words in relations.VERBS.items():
        for phrase in _phrases(words):
            yield from _verb(phrase, _relation(Tag.VERB, key))
    for words, value in ((relations.FAILING_VERBS, "effect"), (relations.DISRUPTING_VERBS, "cause")):
        for phrase in _phrases(words):
            yield from _verb(phrase, Term(Tag.FAILURE, value=value))
    yield from _plain(relations.FAILING_STATES, Term(Tag.FAILURE, value="effect"))
    yield from _plain(relations.DISRUPTIONS, Term(Tag.FAILURE, value="cause"))


def _own_entries(predicates: tuple[Predicate, ...], type_words: tuple[tuple[str, tuple[str, ...]], ...]) -> _Entries:
    for predicate in predicates:
        term = Term(Tag.VERB, senses=(Sense(predicate.name),))
        for written in (*predicate.phrases, predicate.name):
            words = tuple(re.findall(r"[^\W_]+", written.lower()))
            if len(words) > 1 and words[0] in ("is", "are"):
                words = words[1:]
            if not words:
                continue
            yield words, term
            if words[-1] == "by" and len(words) > 1:  # "audited by" also gives "audits"
                for stem in _stems(words[0]):
                    yield from _verb((stem, *words[1:-1]), replace(term, senses=(Sense(predicate.name, False),)))
                continue
            for stem in _stems(words[0]):
                yield from _verb((stem, *words[1:]), term)
                if len(words) > 1:  # its preposition may have moved: "to which vault does it ship"
                    yield from (entry for entry in _verb((stem,), term) if entry[0] not in _built_in())
    for name, nouns in type_words:
        for noun in (name.replace("_", " "), *nouns):
            if words := tuple(re.findall(r"[^\W_]+", noun.lower())):
                yield from _nouns(" ".join(words), Term(Tag.HEAD), Kind(frozenset({name})))


def _stems(word: str) -> list[str]:
    """What an inflected verb may come from. The wrong guesses are not words, so they never match."""
    for ending, stems in (("ies", ["y"]), ("ied", ["y"]), ("es", ["e", ""]), ("ed", ["e", ""]), ("s", [""])):
        if word.endswith(ending) and len(word) > len(ending) + 1:
            return [word.removesuffix(ending) + stem for stem in stems]
    return [word]


def _relation(tag: Tag, key: str) -> Term:
    senses, _, value = key.partition(":")
    return Term(tag, value=value, senses=tuple(Sense(s.lstrip("~"), not s.startswith("~")) for s in senses.split()))


def _phrases(words: str) -> Iterator[Phrase]:
    for entry in words.split(","):
        slots = [[*slot.rstrip("?").split("|"), *([""] if slot.endswith("?") else [])] for slot in entry.split()]
        for choice in product(*slots):
            yield tuple(word for word in choice if word)


def _plain(words: str, term: Term) -> _Entries:
    return ((phrase, term) for phrase in _phrases(words))


def _nouns(words: str, term: Term, kind: Kind) -> _Entries:
    one, many = replace(term, kind=kind), replace(term, kind=kind._replace(plural=True))
    for phrase in _phrases(words):
        yield phrase, one
        yield (*phrase[:-1], _with_s(phrase[-1])), many


def _verb(phrase: Phrase, term: Term) -> _Entries:
    base, rest = phrase[0], phrase[1:]
    stem = base.removesuffix("e")
    doubled = [base + base[-1]] if re.search(r"[^aeiou][aeiou][bglmnprt]$", base) else []
    regular = [re.sub(r"(?<=[^aeiou])y$", "i", stem) + "ed", *(form + "ed" for form in doubled)]
    past = relations.IRREGULAR[base].split() if base in relations.IRREGULAR else regular
    ongoing = [re.sub("ie$", "y", base).removesuffix("e") + "ing", *(form + "ing" for form in doubled)]
    forms: dict[Literal["past", "present", ""], list[str]] = {
        "": [base, *ongoing],
        "present": ["has" if base == "have" else _with_s(base)],
        "past": past,
    }
    for tense, words in forms.items():
        inflected = replace(term, tense=tense)
        yield from (((word, *rest), inflected) for word in words)
    passive = replace(term, senses=tuple(sense.flipped() for sense in term.senses), value=term.value or "passive")
    for word in (*past, *([base] if base in relations.SAME_AS_PARTICIPLE else [])):
        yield (word, *rest, "by"), passive


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "ch", "sh", "o")) else "s")
