"""Stands a verb in for an unlisted turn of phrase, where it sits in a verb's place between two known things.

The kinds at its two ends then decide what it means: between a team and a system there is only owning.
"""

from collections.abc import Iterator

from graphmem._read.planner._lexicon import other_activities
from graphmem._read.planner._terms import NOMINALS, Sense, Tag, Term, Terms, has, only, tag_at, without
from graphmem._read.planner._words_relations import COMPARISONS, IRREGULAR, LEANING

_PHRASE = (Tag.WORD, Tag.VERB, Tag.PREPOSITION, Tag.ARTICLE, Tag.DEPTH, Tag.TIME)
_ENDS = (Tag.NAME, Tag.PRONOUN)
_IRREGULAR_PAST = frozenset(form for forms in IRREGULAR.values() for form in forms.split())
_MOST_UNKNOWN = 3  # more than this is a sentence about something else


def with_guessed_verb(terms: Terms, *, dated: bool) -> list[Term] | None:
    """None unless every unknown word is part of one such phrase. Only a `dated` question may be about the past."""
    if not (span := next(_phrases(terms), None)):
        return None
    start, stop = span
    before, phrase, after = terms[:start], terms[start:stop], terms[stop:]
    words = only(phrase, Tag.WORD)
    if len(words) > _MOST_UNKNOWN or has(after, Tag.WORD) or _is_about_something_else(phrase):
        return None
    auxiliary = next(iter(only(before[-4:], Tag.AUXILIARY)[::-1]), None)
    follows_subject = tag_at(before, start - 1) in _ENDS
    fits = _fits_after(phrase, auxiliary, before) if follows_subject else _fits_before(phrase, before, after)
    is_past = (
        auxiliary.tense == "past" if auxiliary else words[0].text.endswith("ed") or words[0].text in _IRREGULAR_PAST
    )
    if not fits or (is_past and not dated) or (auxiliary and auxiliary.text in ("will", "'ll")):
        return None
    prepositions = [term.text.lower() for term in only(phrase, Tag.PREPOSITION)]
    leans = not LEANING.isdisjoint(prepositions) or has(terms, Tag.DEPTH)
    verb = Term(
        Tag.VERB,
        " ".join(term.text for term in without(phrase, Tag.DEPTH, Tag.TIME)),
        "leaning" if leans and len(words) == 1 else "guessed",
        senses=(Sense("depends_on", prepositions[-1:] != ["by"]),),
        tense="past" if is_past and not auxiliary else "",
    )
    return [*before, *only(phrase, Tag.DEPTH, Tag.TIME), verb, *after]


def _phrases(terms: Terms) -> Iterator[tuple[int, int]]:
    """The runs that hold an unknown word, less any article of what follows."""
    start = 0
    for i in range(len(terms) + 1):
        if tag_at(terms, i) in _PHRASE:
            continue
        stop = i - (tag_at(terms, i - 1) is Tag.ARTICLE)
        is_adjective = tag_at(terms, i) in NOMINALS and tag_at(terms, i - 1) is Tag.WORD
        if has(terms[start:stop], Tag.WORD) and not is_adjective:
            yield start, stop
        start = i + 1


def _is_about_something_else(phrase: Terms) -> bool:
    words = [term.text.lower() for term in only(phrase, Tag.WORD)]
    # "Owns the dashboard for" has a meaning and an object of its own, where "has a footprint on" has neither.
    has_own_verb = any(verb.value != "vague" for verb in only(phrase, Tag.VERB))
    is_odd = any(term.text.isdigit() or term.text.lower() in COMPARISONS for term in phrase)
    return has_own_verb or is_odd or words[0] in other_activities()


def _fits_after(phrase: Terms, auxiliary: Term | None, before: Terms) -> bool:
    """Tells "which team is X parked with" from "which host is the X dashboard on"."""
    first = without(phrase, Tag.DEPTH, Tag.TIME)[0]
    if first.tag is not Tag.WORD or has(phrase, Tag.VERB):
        return False
    if auxiliary is None or has(before[before.index(auxiliary) :], Tag.RELATIVE, Tag.VERB):
        return tag_at(without(before[:-1], Tag.ARTICLE)[-1:], 0) in (Tag.RELATIVE, Tag.HEAD) and _is_inflected(first)
    return auxiliary.value != "be" or _is_participle(first)


def _fits_before(phrase: Terms, before: Terms, after: Terms) -> bool:
    """Tells "which team wrangles X" from "which table in X" and "who is the sponsor of X"."""
    first = without(phrase, Tag.DEPTH, Tag.TIME)[0]
    if not before or first.tag not in (Tag.WORD, Tag.VERB) or tag_at(after, 0) not in (*_ENDS, Tag.ARTICLE, Tag.HEAD):
        return False
    last = before[-1]
    if first.tag is Tag.VERB:
        return has(before, Tag.HEAD)
    if last.tag is Tag.AUXILIARY:
        return last.value != "be" or _is_participle(first)
    if last.tag is Tag.ASK:
        return last.text.lower() == "who" and _is_inflected(first)
    return last.tag in (Tag.HEAD, Tag.RELATIVE, Tag.SPEAKER)


def _is_participle(word: Term) -> bool:
    return word.text.endswith(("ed", "ing", "en"))


def _is_inflected(word: Term) -> bool:
    return word.text.endswith(("s", "ed"))
