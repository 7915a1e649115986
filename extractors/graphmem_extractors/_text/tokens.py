"""Sentences and tokens, with each candidate name as one token.

Names are found before parsing because a stock parser splits `fare-rules` in three and then misreads the sentence.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon.relations import ALL_VERBS
from graphmem_extractors._text.blocks import Span
from graphmem_extractors._text.outline import Part, Token

LONGEST_NAME = 80  # characters; longer runs are hashes, paths or shouting
LONGEST_PART = 120  # tokens; prose rarely gets there, and cutting logs here keeps the work per token bounded

_TOKEN = re.compile(
    r"`[^`\n]{1,200}`|(?<!\w)[#@][\w-]+|(?<![\w)])(?:/[\w.{}<>:-]*[\w}>])+|-{1,3}>|=>|--|[cC](?:\+\+|#)|w/o?(?!\w)"
    r"|(?:does|do|did|is|are|was|has|have|wo|ca)(?=nt\b)|can(?=not\b)|\w+(?=n['’]t\b)|n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|(?:[OD]['’](?=[A-Z]))?\w+(?:(?:[-.&]|::|(?<=\d)[:,](?=\d))\w+)*|\S"
)
_STOP = re.compile(r"`[^`\n]{1,200}`|[.!?][\"”’)]?(?=\s|$)|[。！？]")
_LAST_WORD = re.compile(r"[\w.]*$")
_IDENTIFIER = re.compile(r"[^\W\d](?:[\w.-]*[^\W_])?")
_GLUED = re.compile(rf"([a-z]{{3,40}}?)({'|'.join(sorted(kinds.GLUED_ENDINGS))})")
_SINGULAR_VERBS = ("is", "has", "owns", "maintains", "looks", "team")
_TERMS = ("team", "group", "section", "department", "service", "system", "application")  # "the Group" is no name
_SPELLED_OUT = {
    "nt": "n't",
    "xfer": "transfer",
    "->": "to",
    "-->": "to",
    "→": "to",
    "=>": "to",
    "w/": "with",
    "+": "and",
    "&": "and",
    "@": "at",
}


def split_sentences(span: Span) -> Iterator[Span]:
    begin = 0
    for stop in _STOP.finditer(span.text):
        if stop[0].startswith("`") or (stop[0] == "." and _is_abbreviation(span.text, stop.start())):
            continue
        yield span.cut(begin, stop.end())
        begin = stop.end()
    if span.text[begin:].strip():
        yield span.cut(begin)


def _is_abbreviation(text: str, stop: int) -> bool:
    word = found[0] if (found := _LAST_WORD.search(text[max(stop - 12, 0) : stop])) else ""
    before = text[max(stop - 12, 0) : stop - len(word)].lower().split()[-1:]
    initial = len(word) == 1 and word.isupper() and not set(before) & grammar.NUMBERED
    return initial or word.lower() in grammar.ABBREVIATIONS


def tokenise(span: Span) -> list[Token]:
    tokens: list[Token] = []
    opening = True
    for found in _TOKEN.finditer(span.text):
        text = found[0].replace("’", "'")
        shape = _shape(text, opening)
        tokens.append(Token(text.strip("`") if shape else text, span.start + found.start(), shape))
        opening = text in (":", "—", "–", "|") or (opening and not text[-1].isalnum() and len(text) == 1)
    return [
        t.but(text=_SPELLED_OUT[t.text]) if t.text in _SPELLED_OUT else t
        for t in _join_compounds(_join_pairs(list(_join_names(tokens))))
    ]


def _shape(text: str, opening: bool) -> str:
    if len(text) > LONGEST_NAME:
        return ""
    if text[0] == "`":
        return "code" if _IDENTIFIER.fullmatch(text[1:-1]) else ""
    lower = text.lower()
    if not text[0].isalpha() or lower in grammar.FUNCTION_WORDS or lower in grammar.CALENDAR:
        return ""
    if is_identifier(text):
        return "identifier"
    if not text[0].isupper() or (opening and "-" in text) or re.match(r"\w-[a-z]", text):
        return ""
    return "initial" if opening and not text.isupper() else "proper"


def is_identifier(text: str) -> bool:
    if " " in text or not _IDENTIFIER.fullmatch(text):
        return False
    if "_" in text or re.search(r"\w\w\.\w\w", text):
        return True
    if "-" in text:
        return not _is_english_compound(text) and not re.fullmatch(r"(?:[A-Z][a-z]+-)+[A-Z][a-z]+", text)
    return bool(re.search(r"^(?!Ma?c[A-Z]).*[a-z][A-Z]|[A-Z]{2}[a-z]{2}|^[a-z]{2,}\d", text))


def unglued(text: str) -> tuple[str, str] | None:
    """The two halves of "faresdb"."""
    found = _GLUED.fullmatch(text)
    return (found[1], found[2]) if found and text not in kinds.TYPE_NOUNS and text not in kinds.ENGINES else None


def _is_english_compound(text: str) -> bool:
    first, *_, last = pieces = text.lower().split("-")
    if last in kinds.TYPE_NOUNS and first not in ("non", "re", "co", "self") and text.lower() not in kinds.TYPE_NOUNS:
        return False
    return (
        first in grammar.COMPOUND_STARTS
        or (len(first) == 1 and len(pieces) == 2 and last.isalpha())  # "X-ray", "t-shirt"
        or last in grammar.COMPOUND_ENDS
        or first == "self"
        or text.lower() in kinds.TYPE_NOUNS
        or last.endswith("edly")
        or (first in grammar.PREFIXES and last.endswith(("tion", "ing", "ment", "ity")))
        or any(piece in ("to", "of", "the", "and", "a") for piece in pieces[1:-1])
    )


def _join_names(tokens: list[Token]) -> Iterator[Token]:
    at = 0
    while at < len(tokens):
        end = at + 1
        may_open = _is_capitalised(tokens[at]) or tokens[at].text in grammar.NAME_OPENERS
        if may_open and not _opens_without_naming(tokens, at):
            while step := _extension(tokens, at, end):
                end += step
        first = tokens[at]
        if end > at + 1:
            text = " ".join(token.text for token in tokens[at:end]).replace(" .", ".")
            is_doubtful = first.shape == "initial" or (not at and first.text.istitle() and not first.shape)
            yield Token(text, first.start, "initial" if is_doubtful else "proper")
        else:
            is_defined_term = at and tokens[at - 1].word in ("the", "same", "this") and first.text.lower() in _TERMS
            yield first.but(shape="") if len(first.text) == 1 or _is_honorific(first) or is_defined_term else first
        at = end


def _join_pairs(tokens: list[Token]) -> list[Token]:
    """Two names around "and" are one if initials in brackets cover both, or if they are the subject of "is"."""
    for at in range(len(tokens) - 4, -1, -1):
        if tokens[at + 1].text != "and" or not (tokens[at].shape and tokens[at + 2].shape):
            continue
        left, _, right, *after = (token.text for token in tokens[at : at + 5])
        initials = "".join(word[0] for word in f"{left} {right}".split())
        is_subject = (not at or (at == 1 and tokens[0].word == "the")) and after[0] in _SINGULAR_VERBS
        if after in (["(", initials], ["(", initials.replace(right[0], f"A{right[0]}", 1)]) or (
            is_subject and f"{left} {right}".istitle()
        ):
            tokens[at : at + 3] = [tokens[at].but(text=f"{left} and {right}", shape="proper")]
    return tokens


def _join_compounds(tokens: Iterable[Token]) -> list[Token]:
    """ "Data centre" is one noun, and the apostrophe of "St Mary's" is part of the name."""
    joined: list[Token] = []
    for token in tokens:
        if joined and f"{joined[-1].word} {token.word}" in kinds.COMPOUND_NOUNS:
            joined[-1] = joined[-1].but(text=f"{joined[-1].text} {token.text}")
        elif joined and token.text == "'s" and re.match(r"(?:St|Saint) ", joined[-1].text):
            joined[-1] = joined[-1].but(text=f"{joined[-1].text}'s")
        else:
            joined.append(token)
    return joined


def _is_capitalised(token: Token) -> bool:
    return token.text[0].isupper() and (
        token.shape in ("proper", "initial") or (token.shape == "identifier" and token.text.isalpha())
    )


def _is_honorific(token: Token) -> bool:
    return token.text.lower() in grammar.HONORIFICS


def _opens_without_naming(tokens: list[Token], at: int) -> bool:
    """Whether a capitalised word stays out of the name after it: "Dr Ana Ruiz", "Moved Atlas", "Ask Ana"."""
    word = tokens[at].text.lower()
    following = tokens[at + 1] if at + 1 < len(tokens) else Token("", 0)
    if _is_honorific(tokens[at]) or (kinds.TYPE_NOUNS.get(word) == "person" and _is_given(following)):
        return True
    if tokens[at].shape != "initial" or word in kinds.GIVEN_NAMES:
        return False
    return (
        word.endswith("ly") or word in _ANNOUNCING or (word.endswith("ed") and is_verb_form(word)) or word in _OPENERS
    )


_ANNOUNCING = ("introducing", "announcing", "launched", "launching", "moving", "retiring", "migrating")
_OPENERS = frozenset(
    {"ask", "see", "ping", "page", "tell", "use", "meet", "welcome", "congrats", "took", "gave", "cut", "put", "dear"}
)


def is_verb_form(word: str) -> bool:
    stems = (word[:-1], word[:-2], word[:-3], word[:-3] + "y", word[:-3] + "e")
    return word.endswith(("s", "ed", "ing")) and any(stem in ALL_VERBS for stem in stems)


def _is_given(token: Token) -> bool:
    return token.text[:1].isupper() and name_key(token.text) in kinds.GIVEN_NAMES


def _extension(tokens: list[Token], at: int, end: int) -> int:
    """How many tokens from `end` carry on the name that began at `at`."""
    if end >= len(tokens) or tokens[end].start - tokens[at].start > LONGEST_NAME:
        return 0
    last, token = tokens[end - 1].text.lower(), tokens[end]
    if token.text in ("IT", "US"):
        return 1
    if (
        tokens[at].shape == "initial"
        and end == at + 1
        and token.text.lower() in kinds.TOOLS
        and not token.text.isupper()
    ):
        return 0  # "Small Python script"
    if _is_capitalised(token):
        return 0 if kinds.TYPE_NOUNS.get(last) == "person" and _is_given(token) else 1
    if re.fullmatch(r"v\d", token.text) or (last in grammar.NUMBERED and re.fullmatch(r"\d+\w?|A|One|Two", token.text)):
        return 1
    joins = (
        token.text in grammar.NAME_PARTICLES
        or (token.text in ("of", "for") and last in grammar.TAKES_OF)
        or (token.text == "." and len(last) == 1)
    )
    return 2 if joins and end + 1 < len(tokens) and _is_capitalised(tokens[end + 1]) else 0


def split_parts(tokens: list[Token]) -> list[Part]:
    """Cut at semicolons and lift out brackets, which the parser handles badly. Quotation marks go too."""
    parts: list[Part] = []
    main, asides, depth = Part([]), list[Part](), 0
    for token in tokens:
        if token.text == "(":
            depth += 1
            if depth == 1:
                asides.append(Part([], _name_before(main.tokens), aside=True))
        elif token.text == ")":
            depth = max(depth - 1, 0)
            if asides and _names_description(asides[-1], main.tokens):
                main.tokens.append(asides.pop().tokens[0])
        elif depth and len(asides[-1].tokens) < LONGEST_PART:
            if token.text == ";":
                asides.append(asides[-1]._replace(tokens=[]))
            elif token.text not in '"“”':
                asides[-1].tokens.append(token)
        elif token.text in (";", "|", "·") or _is_emoji(token) or len(main.tokens) >= LONGEST_PART:
            parts += [main, *asides]
            main, asides, depth = Part([token] if token.shape else []), [], 0
        elif token.text not in '"“”':
            main.tokens.append(token)
    return [part for part in (*parts, main, *asides) if part.tokens]


def _names_description(aside: Part, before: list[Token]) -> bool:
    """As in "the fares database (fares-db)", which reads best without its brackets."""
    if aside.after or len(aside.tokens) != 1 or not before or before[-1].word not in kinds.TYPE_NOUNS:
        return False
    name = aside.tokens[0]
    return bool(name.shape) and name.text.lower() not in kinds.ENGINES and name.text.lower() not in kinds.TOOLS


def _name_before(tokens: list[Token]) -> str:
    if tokens and tokens[-1].shape:
        return tokens[-1].text
    if len(tokens) > 1 and tokens[-2].shape and tokens[-1].word in kinds.TYPE_NOUNS:
        return tokens[-2].text
    return ""


def _is_emoji(token: Token) -> bool:
    """In chat, one stands in for a full stop."""
    return token.text[0] >= "\u2600" and unicodedata.category(token.text[0]) in ("So", "Sk", "Mn")
