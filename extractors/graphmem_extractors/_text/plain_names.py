"""Ordinary lower-case words that a passage treats as names, such as a service called "porter"."""

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon.relations import ROLES
from graphmem_extractors._text.outline import Heading, Item, Sentence, Token
from graphmem_extractors._text.tokens import is_verb_form

_NO_TOKEN = Token("", 0)
_BEFORE_VERB = ("'s", "is", "has", "now", "also", "never", "still")
_WIRING = ("depends on", "calls", "reads from", "writes to", "runs on", "publishes to", "consumes from")
_NO_NAMES = frozenset[str]().union(grammar.FUNCTION_WORDS, grammar.CALENDAR, kinds.BARE_NOUNS, kinds.HUMAN_NOUNS)


def may_be_name(word: str) -> bool:
    """Whether a singular noun needs an article in English, so that it stands out without one."""
    is_taken = word in kinds.BARE_NOUNS or word in kinds.TYPE_NOUNS or word in kinds.TOOLS or word in ROLES
    is_grammar = word in grammar.FUNCTION_WORDS or word in grammar.CALENDAR or word in kinds.SECTION_NOUNS
    is_plain = word.replace("-", "").isalpha() and word.islower() and len(word) > 2
    return is_plain and not (is_taken or is_grammar or word in kinds.ENGINES or word.endswith(kinds.ABSTRACT_ENDINGS))


def plain_names(items: list[Item]) -> set[str]:
    """The words that keep a small letter where any other word of the passage gets a capital."""
    sentences = [item.parts[0].tokens for item in items if isinstance(item, Sentence) and item.parts]
    if 2 * sum(tokens[0].text[0].isupper() or bool(tokens[0].shape) for tokens in sentences) < len(sentences) - 1:
        return set()
    found = {item.text for item in items if isinstance(item, Heading) and item.level}
    if any(tokens[0].text[0].isupper() for tokens in sentences):
        found |= {tokens[0].text for tokens in sentences if len(tokens) > 2 and _is_verb(tokens[1].word)}
    return set(filter(may_be_name, found))


def _is_verb(word: str) -> bool:
    return word in _BEFORE_VERB or (word.endswith("s") and (is_verb_form(word) or word not in grammar.FUNCTION_WORDS))


def mark_plain_names(tokens: list[Token], names: set[str]) -> list[Token]:
    """Give these words the shape of a name where no article goes before them, and so any that are listed with one."""
    marked = [
        token.but(shape="identifier") if token.text in names and stands_alone(tokens, at) else token
        for at, token in enumerate(tokens)
    ]
    for at in (*range(len(marked)), *reversed(range(len(marked)))):
        if not marked[at].shape and _is_listed(marked, at) and may_be_name(marked[at].text):
            marked[at] = marked[at].but(shape="identifier")
    return marked


def mark_bare_statement(tokens: list[Token]) -> list[Token]:
    """In "api depends on db" and "A calls B" the two words can only be names, as no sentence starts that way."""
    said = tokens[:-1] if tokens[-1].text == "." else tokens
    if " ".join(token.text for token in said[1:-1]) not in _WIRING:
        return tokens
    sides = said[0], said[-1]
    is_letter = [len(side.text) == 1 and side.text.isupper() and side.text != "I" for side in sides]
    is_word = [side.text.isalpha() and side.text.islower() and side.word not in _NO_NAMES for side in sides]
    if not all(letter or word or side.shape for letter, word, side in zip(is_letter, is_word, sides, strict=True)):
        return tokens
    is_marked = is_letter[0] or said[0].text[0].islower()
    return [t.but(shape="identifier") if is_marked and t in sides and not t.shape else t for t in tokens]


def stands_alone(tokens: list[Token], at: int) -> bool:
    before = tokens[at - 1] if at else _NO_TOKEN
    return before.word not in grammar.DETERMINERS - {"that"} and not before.tag.startswith(("JJ", "POS"))


def _is_listed(tokens: list[Token], at: int) -> bool:
    """Between commas in a list after a colon, next to a lower-case identifier: "owns: porter, fare-rules, loft"."""
    padded = [_NO_TOKEN, _NO_TOKEN, *tokens, _NO_TOKEN, _NO_TOKEN]
    earlier, before, token, after, later = padded[at : at + 5]
    if before.text not in (":", ",", "and") or after.text not in (",", "and", ".", "") or token.text.endswith("s"):
        return False
    is_in_list = any(other.text == ":" for other in tokens[:at])
    beside = (other for other in (earlier, later) if other.shape == "identifier" and other.text.islower())
    return is_in_list and any(kinds.TYPE_NOUNS.get(other.text) is None for other in beside)
