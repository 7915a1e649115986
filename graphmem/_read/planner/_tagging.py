"""Reads a question as a row of terms: names, dates, and the phrases of the lexicon."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from graphmem._core.graph import Directory, Period
from graphmem._read.planner._lexicon import LONGEST_PHRASE, Lexicon
from graphmem._read.planner._terms import NOMINALS, Tag, Term, Terms, has, tag_at
from graphmem._read.planner._tokens import NameMatch, Token, find_names, tokenise
from graphmem._read.planner._words_grammar import CONTRACTING, ENGLISH_ENDINGS, PAST_AUXILIARIES
from graphmem_extractors._dates import DateSpan, find_dates
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_Choices = tuple[Term, ...]
_ADVERBS = (Tag.DEPTH, Tag.TIME)
_AFTER_FRONTED = frozenset({"which", "whom", "whose", "what", "where"})
_PREPOSITIONS = frozenset({"on", "upon", "in", "at", "to", "from", "with", "by", "of", "for", "under"})
_BEFORE_A_NOUN = (Tag.ARTICLE, Tag.POSSESSIVE, Tag.PREPOSITION, Tag.STOP, Tag.COMMA, Tag.VERB, Tag.SAME, Tag.ROLE)


def tag(text: str, directory: Directory, lexicon: Lexicon, now: datetime) -> list[Term]:
    """A NAME's value says how it was written: as an "identifier", "capitalised", or "plain" like any other word."""
    text = text.replace("’", "'")
    tokens = tokenise(text)
    names = find_names(text, tokens, directory, lexicon)
    dates = _dates(text, tokens, now)
    scanned = list(_scan(text, tokens, names, dates, lexicon, insist=None))
    if names and not any(choices[0].tag is Tag.NAME for choices in scanned):
        # Every name is also a word of the lexicon, as in "who owns the warehouse".
        insist = max(names, key=lambda i: (tokens[i].text == names[i].entities[0].name, i))
        scanned = list(_scan(text, tokens, names, dates, lexicon, insist))
    return _join_names(_choose(scanned))


def _dates(text: str, tokens: Sequence[Token], now: datetime) -> dict[int, DateSpan]:
    words = {token.lower for token in tokens}
    ahead = not words.isdisjoint(("will", "'ll", "going", "upcoming")) and words.isdisjoint(PAST_AUXILIARIES)
    return {span.begin: span for span in find_dates(text, now, "future" if ahead else "past")}


def _scan(
    text: str,
    tokens: Sequence[Token],
    names: Mapping[int, NameMatch],
    dates: Mapping[int, DateSpan],
    lexicon: Lexicon,
    insist: int | None,
) -> Iterator[_Choices]:
    sure = {i for i in names if i == insist or _is_written_as_a_name(tokens[i], lexicon)}
    barriers = sure | {i for i, token in enumerate(tokens) if token.begin in dates}
    fronted = ""  # the "on" of "on which host does X run", until its verb comes
    i = 0
    while i < len(tokens):
        token, name = tokens[i], names.get(i)
        length, found = _phrase_at(tokens, i, barriers, lexicon)
        if token.lower in _AFTER_FRONTED or token.text in ".?!":
            fronted = tokens[i - 1].lower if i and token.is_word else ""
        elif length <= 1 and (verb := _with_fronted(token, fronted, lexicon)):
            length, found, fronted = 1, [(verb,)], ""
        date = dates.get(token.begin)
        if date and not (name and tokens[i + name.length - 1].end > date.end):
            length = sum(other.begin < date.end for other in tokens[i : i + 12])
            yield (Term(Tag.DATE, text[date.begin : date.end], period=Period(date.start, date.stop)),)
        elif name and (i in sure or name.length > length):
            length = name.length
            written = text[token.begin : tokens[i + length - 1].end]
            yield (Term(Tag.NAME, written, _shape(tokens[i : i + length]), entities=name.entities),)
        elif found:
            yield from found
        else:
            length = 1
            yield (_unlisted(token, tokens[i - 1].lower if i else ""),)
        i += length


def _is_written_as_a_name(token: Token, lexicon: Lexicon) -> bool:
    if token.text.isupper() and has(lexicon.get((token.lower,), ()), Tag.HEAD):
        return False  # "DB" and "API" are always in capitals
    return token.is_capitalised or token.is_identifier


def _with_fronted(token: Token, preposition: str, lexicon: Lexicon) -> Term | None:
    joined = lexicon.get((token.lower, preposition), ()) if preposition in _PREPOSITIONS else ()
    if tag_at(joined, 0) is not Tag.VERB or has(lexicon.get((token.lower,), ()), *NOMINALS):
        return None
    return replace(joined[0], text=f"{token.text} {preposition}")


def _phrase_at(tokens: Sequence[Token], start: int, barriers: set[int], lexicon: Lexicon) -> tuple[int, list[_Choices]]:
    """The longest phrase of the lexicon, after any adverbs that interrupt it, as in "depends directly on"."""
    best: tuple[int, list[_Choices]] = (0, [])
    words: tuple[str, ...] = ()
    adverbs: list[_Choices] = []
    for i in range(start, min(start + LONGEST_PHRASE + 1, len(tokens))):
        if i > start and i in barriers:
            break
        word = tokens[i].lower
        longer = (*words, *word.split("-")) if word[0] != "-" else (*words, word)
        if (choices := lexicon.get(longer)) and (not adverbs or has(choices, Tag.VERB)):
            written = " ".join(token.text for token in tokens[start : i + 1])
            best = (i - start + 1, [*adverbs, tuple(replace(term, text=written) for term in choices)])
        elif words and (adverb := lexicon.get((word,), ())) and adverb[0].tag in _ADVERBS:
            if has(best[1][-1] if best[1] else (), Tag.VERB):
                adverbs.append(adverb)
                continue
        elif words and word.endswith("ly") and not word.endswith("ply"):
            continue
        words = longer
    return best


def _shape(tokens: Sequence[Token]) -> str:
    if any(token.is_identifier for token in tokens):
        return "identifier"
    return "capitalised" if any(token.text[0].isupper() for token in tokens) else "plain"


def _unlisted(token: Token, previous: str) -> Term:
    if token.lower in ("'s", "'"):
        return Term(Tag.AUXILIARY, token.text, "be") if previous in CONTRACTING else Term(Tag.POSSESSIVE, token.text)
    if not token.is_word:
        return Term(Tag.STOP if token.text in ".?!;\n" else Tag.COMMA, token.text)
    if token.is_capitalised or (token.is_identifier and not token.lower.endswith(ENGLISH_ENDINGS)):
        return Term(Tag.NAME, token.text, _shape([token]))
    return Term(Tag.FILLER if token.lower.endswith("ly") else Tag.WORD, token.text)


def _choose(scanned: Sequence[_Choices]) -> list[Term]:
    """Settles the words that are both nouns and verbs, such as "hosts", by their neighbours."""
    terms: list[Term] = []
    for i, choices in enumerate(scanned):
        term = choices[0]
        if verb := next((choice for choice in choices[1:] if choice.tag is Tag.VERB), None):
            before = [t for t in terms[-12:] if t.tag not in (*_ADVERBS, Tag.FILLER)]
            if _is_verb(term, before, [following[0] for following in scanned[i + 1 : i + 3]]):
                term = verb
        if term.tag is Tag.PRONOUN and term.value == "possessive":
            terms += [term, Term(Tag.POSSESSIVE)]
        elif term.tag in (Tag.ASK, Tag.HOW) and term.text.istitle() and terms and terms[-1].text.islower():
            terms += [Term(Tag.STOP), term]  # a capital opens a question, with or without a full stop before it
        elif term.value == "request" and _is_after_article(terms) and not term.text.startswith(("list", "name")):
            terms.append(Term(Tag.WORD, term.text))  # "the state"
        elif term.tag is Tag.ASK and _follows_a_noun(terms):
            terms.append(replace(term, tag=Tag.RELATIVE))
        else:
            terms.append(term)
    return terms


def _is_verb(other: Term, before: Terms, after: Terms) -> bool:
    previous = tag_at(before, len(before) - 1)
    takes_object = tag_at(after, 0) in (Tag.NAME, Tag.ARTICLE, Tag.PRONOUN)
    if other.tag is Tag.FOREIGN:
        return False
    if other.tag is Tag.FILLER:  # "own" and "back"
        return previous is not Tag.POSSESSIVE and (other.text.lower() == "own" or previous in NOMINALS)
    if previous in _BEFORE_A_NOUN:
        return previous is Tag.PREPOSITION and before[-1].text == "to"
    if previous is Tag.ASK:
        return takes_object and before[-1].text.lower() != "which"
    if previous in (Tag.NAME, Tag.PRONOUN):
        return (has(before, *NOMINALS) or takes_object) and not (before[-1].tag is Tag.NAME and not before[-1].entities)
    if previous is Tag.AUXILIARY and before[-1].value == "be":
        return other.text.endswith("ing")
    if previous is Tag.AUXILIARY:
        return tag_at(after, 0) is not Tag.VERB
    return previous is not Tag.WORD or takes_object


def _is_after_article(terms: Terms) -> bool:
    return tag_at(terms, len(terms) - 1) is Tag.ARTICLE


def _follows_a_noun(terms: Terms) -> bool:
    """Tells "the host on which" from "on which host"."""
    last = len(terms) - 1
    if tag_at(terms, last) is Tag.PREPOSITION and terms[last].text != "of":
        last -= 1
    is_other_noun = tag_at(terms, last) in (Tag.WORD, Tag.FILLER) and tag_at(terms, last - 1) is Tag.ARTICLE
    return tag_at(terms, last) is Tag.HEAD or (is_other_noun and has(terms[-12:], Tag.ASK))


def _join_names(terms: Terms) -> list[Term]:
    """A known name that runs on into an unknown one is only a near name: "Maya Patel" is not Maya."""
    joined: list[Term] = []
    for term in terms:
        last = joined[-1] if joined else Term(Tag.STOP)
        if last.tag is Tag.NAME and _continues(last, term):
            joined[-1] = Term(Tag.NAME, f"{last.text} {term.text}", last.value)
        else:
            joined.append(term)
    return joined


def _continues(name: Term, term: Term) -> bool:
    if term.tag is Tag.NAME:
        known = [part for part in (name, term) if part.entities]
        return len(known) < 2 and not any(part.value == "identifier" for part in known)
    if term.tag is Tag.HEAD and term.text[0].isupper() and term.kind and name.value == "capitalised":
        types = {entity.type for entity in name.entities}
        return bool(types) and types.isdisjoint(term.kind.types | {UNKNOWN_TYPE})
    return term.tag is Tag.WORD and term.text.isdigit()
