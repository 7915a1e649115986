"""Decides whether two texts say the same thing. It lists what may differ, so any other difference keeps them apart.

Search terms will not do: they drop the words that tell "Noor paid Sam" from "Noor is paid by Sam", and stem Roberts
to Robert.
"""

import re
import unicodedata

# A number or an identifier is one token, and so is each symbol: "!=" is not "=". "No, stop" is not "no stop".
_TOKEN = re.compile(r"\b(?:no|not|never),|\w+(?:[-./:,@']\w+)*|(?<![.!])[.!]++(?=[^\s.!])|[^\w\s.,!;]")
_PREAMBLE = re.compile(r"\A(?:(?:oh|ok|okay|well|note|again)[,:] |(?:fyi|btw|note that|remember that)[,:]? )+")
_FRONTED = re.compile(r"\A((?:on|in|at|for|every|during|when|if) [^,.;]+), ([^,;]+?)[.!]*\Z")
# "Plan A" has no article, and "a few" is the opposite of "few".
_NO_ARTICLE = re.compile(r"(?<=\w )A\b|\b[Aa](?=\W*$| (?:few|little|is|was|has|and|or|to|in|on)\b)")
_SPELT_OUT = (
    (r"\b(?:can't|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"'m\b", " am"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"\b(it|he|she|that|there)'s\b", r"\1 is"),
    (r"\b(prefers?(?: [a-z]+){1,3}) (?:over|rather than) ", r"\1 to "),
)
_IDLE = frozenset({"a", "an", "the", "really", "actually", "indeed", "basically", "please"})
_SAME = {"each": "every", "enjoy": "like", "love": "like", "reside": "live", "begin": "start"}
_ENDS_IN_S = re.compile(r"(?!https$|news$)[a-z]{2,}[a-rt-z]s")
_CAPITALISED = re.compile(r"\b[^\W\d_a-z]\w*")


def gist_of(text: str) -> tuple[str, ...]:
    """The words in order, less case, punctuation, articles, fillers, contractions and a final s."""
    plain = _NO_ARTICLE.sub("_a", _plain(text)).casefold()
    plain = _FRONTED.sub(r"\2 \1", _PREAMBLE.sub("", plain))
    for pattern, replacement in _SPELT_OUT:
        plain = re.sub(pattern, replacement, plain)
    return tuple(_root(word) for word in _TOKEN.findall(plain) if word not in _IDLE)


def have_same_names(first: str, second: str) -> bool:
    """For texts of one gist. A word with a capital may be a name, so its final s counts and it has no synonym."""
    return _names(first) <= _spelt(second) and _names(second) <= _spelt(first)


def _names(text: str) -> set[str]:
    gist = set(gist_of(text))
    capitalised = {word.casefold() for word in _CAPITALISED.findall(_plain(text))}
    return {word for word in capitalised if _root(word) in gist}


def _spelt(text: str) -> set[str]:
    return set(re.findall(r"\w+", _plain(text).casefold()))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())


def _root(word: str) -> str:
    singular = word[:-1] if _ENDS_IN_S.fullmatch(word) else word
    return _SAME.get(singular, singular)
