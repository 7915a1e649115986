"""Finds the clauses that ask something, and sets each apart from the words around it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from graphmem._read.planner._terms import NOMINALS, Tag, Term, Terms, has, index_of, only, tag_at, without

# A question comes at the end of what is pasted before it, or just ahead of a short sign-off.
_SENTENCES_TRIED = 4
_LONGEST_SENTENCE = 60  # terms, counted from its end
_SUBJECTS = (Tag.NAME, Tag.PRONOUN)
_RELATIONS = (Tag.VERB, Tag.ROLE, Tag.FAILURE)
_MINOR = (Tag.FILLER, Tag.DEPTH, Tag.TIME, Tag.AND)


@dataclass(frozen=True)
class Clause:
    terms: Terms  # the question itself
    context: tuple[Terms, ...]  # the clauses that may say what it is about, likeliest first
    asides: Terms  # the rest of its sentence, and a short one after it
    sequence: Terms = ()  # "before Team Elm took it"
    excepted: Terms = ()
    conditional: bool = False


def questions(terms: Terms) -> Iterator[Clause]:
    """The clauses that may be the question, likeliest first. Bare fragments count only when nothing asks."""
    sentences = [sentence[-_LONGEST_SENTENCE:] for sentence in _split(terms, Tag.STOP)]
    asked = has(terms, Tag.ASK, Tag.HOW)
    tried = range(len(sentences))
    for number in [*tried[: -_SENTENCES_TRIED - 1 : -1], *tried[:-_SENTENCES_TRIED][:1]]:
        earlier = [part for sentence in sentences[max(0, number - 2) : number][::-1] for part in _parts(sentence)]
        later = sentences[number + 1] if number + 1 < len(sentences) else []
        parts = _parts(_fronted(sentences[number]))
        opening = [i for i, part in enumerate(parts) if _asks(part)]
        requests = [i for i, part in enumerate(parts) if _is_request(part)]
        fragments = [i for i, part in enumerate(parts) if not asked and _is_fragment(part)]
        for start in dict.fromkeys([*opening[::-1], *requests, *fragments]):
            yield _clause(parts, start, earlier, later)


def _split(terms: Terms, tag: Tag) -> list[list[Term]]:
    pieces: list[list[Term]] = [[]]
    for term in terms:
        if term.tag is tag:
            pieces.append([])
        else:
            pieces[-1].append(term)
    return [piece for piece in pieces if piece]


def _fronted(sentence: Terms) -> Terms:
    """Rewrites "Of the services on X, which call Y" as "Which services on X call Y"."""
    ask = index_of(sentence, Tag.ASK)
    if sentence[0].text.lower() in ("of", "among", "amongst") and ask < len(sentence) and has(sentence[:ask], Tag.NAME):
        rest = sentence[ask + 1 :]
        if tag_at(rest, 0) is not Tag.HEAD or rest[0].text in ("one", "ones"):
            return [sentence[ask], *without(sentence[1:ask], Tag.COMMA), *rest[tag_at(rest, 0) is Tag.HEAD :]]
    return sentence


def _parts(sentence: Terms) -> list[list[Term]]:
    """Cuts at commas, and before each word that opens a clause."""
    parts: list[list[Term]] = [[]]
    for i, term in enumerate(sentence):
        if term.tag is Tag.COMMA:
            if _is_in_a_list(sentence, i):
                parts[-1].append(Term(Tag.AND))
            else:
                parts.append([])
        elif _is_purpose(sentence[i:]):
            parts[-1] += [Term(Tag.PREPOSITION, "for"), *only(sentence[i:], Tag.NAME, Tag.DEPTH)]
            break
        elif _opens_condition(sentence, i):
            parts.append([replace(term, tag=Tag.IF)])
        elif term.value == "request" and term.text.lower().startswith(("i ", "we ")) and not _asks(parts[-1]):
            parts.append([term])  # "for the audit I need"
        elif term.tag in (Tag.SEQUENCE, Tag.EXCEPT) or _opens_question(parts[-1], sentence[i:]):
            parts.append([term])
        else:
            parts[-1].append(term)
    return [part for part in parts if part]


def _is_purpose(rest: Terms) -> bool:
    """The "before X can start" of "what must be up before X can start" is no time."""
    words = without(rest[:5], Tag.ARTICLE) if rest[0].value == "before" else []
    return tag_at(words, 1) is Tag.NAME and len(words) > 2 and words[2].value == "modal" and not has(rest, Tag.ASK)


def _is_in_a_list(sentence: Terms, comma: int) -> bool:
    item = tag_at(sentence, comma - 1)
    if item not in (Tag.NAME, Tag.VERB):
        return False
    end = comma
    while tag_at(sentence, end) is Tag.COMMA and tag_at(sentence, end + 1) is item:
        end += 2
    end += tag_at(sentence, end) is Tag.COMMA
    closed = tag_at(sentence, end) is Tag.AND and tag_at(sentence, end + 1) is item
    return closed or (item is Tag.NAME and end > comma + 1 and end >= len(sentence))


def _opens_condition(sentence: Terms, i: int) -> bool:
    term, rest = sentence[i], sentence[i + 1 :]
    if term.tag is Tag.IF:
        return tag_at(rest, 0) is not Tag.DATE
    rest = rest[: index_of(rest, Tag.COMMA, Tag.ASK)]
    if term.tag is Tag.SEQUENCE:  # "before I restart it" is no question about the past
        outside = [*sentence[:i], *sentence[i + 1 + len(rest) :]]
        in_past = any(t.tense == "past" and t.tag is Tag.AUXILIARY for t in outside)
        return has(rest, Tag.FAILURE, Tag.SPEAKER) and not in_past and not any(t.tense == "past" for t in rest)
    inverted = term.text.lower() in ("should", "were") and tag_at(rest, 0) in (Tag.NAME, Tag.ARTICLE)
    return inverted and has(rest, Tag.FAILURE) and (i == 0 or has(sentence[:i], Tag.VERB, Tag.FAILURE))


def _opens_question(part: Terms, rest: Terms) -> bool:
    """Not where the question word stands in place ("X is owned by whom") or inside ("who owns what X calls")."""
    if rest[0].tag not in (Tag.ASK, Tag.HOW) or not without(part, Tag.PREPOSITION):
        return False
    if part[-1].text.lower() in ("including", "counting"):
        return False
    if has(part[-2:], Tag.AND) or rest[0].tag is Tag.HOW:
        return True
    if part[-1].tag in (Tag.VERB, Tag.PREPOSITION) and has(part, Tag.ASK, Tag.ROLE, Tag.HEAD, Tag.NAME):
        return part[0].tag is Tag.IF
    return True


def _asks(part: Terms) -> bool:
    return has(part, Tag.ASK, Tag.HOW)


def _is_request(part: Terms) -> bool:
    is_yes_or_no = part[0].tag is Tag.AUXILIARY and sum(term.tag is Tag.NAME for term in part) > 1
    return is_yes_or_no or any(term.value == "request" for term in part[:3])


def _is_fragment(part: Terms) -> bool:
    if part[0].tag in (Tag.SEQUENCE, Tag.EXCEPT, Tag.IF):
        return False
    return has(part, Tag.HEAD, Tag.ROLE, Tag.VERB, Tag.CONNECTION, Tag.PREPOSITION, Tag.POSSESSIVE)


def _clause(parts: list[list[Term]], start: int, earlier: list[list[Term]], later: Terms) -> Clause:
    terms = list(parts[start])
    others = parts[:start][::-1]
    open_ended = True
    for part in parts[start + 1 :]:
        open_ended = open_ended and not _asks(part)
        if open_ended and part[0].tag not in (Tag.IF, Tag.SEQUENCE, Tag.EXCEPT) and _completes(terms, part):
            terms += part
        else:
            others.append(part)
    sequence = next((part for part in others if part[0].tag is Tag.SEQUENCE), [])
    excepted = [term for part in others if part[0].tag is Tag.EXCEPT for term in part]
    conditions = [part for part in others if part[0].tag is Tag.IF]
    rest = [part for part in others if part[0].tag not in (Tag.IF, Tag.EXCEPT)]
    return Clause(
        terms,
        context=(*conditions, *rest, *earlier, *([later] if later and not _asks(later) else [])),
        asides=[*(term for part in others for term in part), *(later if not _asks(later) else ())],
        sequence=sequence,
        excepted=excepted,
        conditional=bool(conditions),
    )


def _completes(terms: Terms, part: Terms) -> bool:
    """Whether a comma only interrupted the question, as in "which services, if any, call X"."""
    if not without(part, *_MINOR):
        return True
    if not has(terms, *_RELATIONS) and not has(terms, *_SUBJECTS):
        return True
    if not has(terms, *_SUBJECTS):
        return has(part, Tag.NAME) and not has(part, Tag.FAILURE)
    return not has(terms, *_RELATIONS) and part[0].tag is Tag.VERB and has(terms, *NOMINALS)
