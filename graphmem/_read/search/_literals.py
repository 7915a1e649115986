"""What in a question must match to the letter: identifiers, flags, versions, paths, quotations and CJK words."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from graphmem._text.terms import CJK, STOP_WORDS

_MOST = 24
_DECISIVE_HOLDERS = 3  # a literal that more memories hold says less about which of them is wanted
_MESSAGE_CHARS = 200
_QUOTED = re.compile(r"`([^`\n]{2,200})`|[\"“]([^\"“”\n]{2,200})[\"”]")
_CJK_RUN = re.compile(f"[{CJK}]+")
_TOKEN = re.compile(r"[-/~.$]{0,2}\w(?:[\w./:@=-]{0,200}\w)?(?:\+\+|#)?", re.ASCII)
_IS_CODE = re.compile(
    r"""^--?[A-Za-z] | ^[~.]*/\w | ^\$[A-Za-z] | \w(?:\+\+|\#)$       # a flag, a path, a variable, C++
    | _ | :: | [@=] | /.*/ | \w\w\.[a-z]{2} | \d\.\d                  # snake_case, an address, a file, a version
    | [A-Za-z]\d | [A-Za-z]{2}[-.:/]\d | ^(?!(?:1\d|20)\d\d$)\d{3,}$  # E1042, db-1, a number that is no year
    | ^[a-z]+[A-Z] | [A-Za-z]{3}[A-Z][a-z]{2} | ^[A-Z]{6,}$           # camelCase, OOMKilled, ECONNRESET
    """,
    re.VERBOSE,
)
_ALPHANUMERIC = "A-Za-z0-9_"


@dataclass(frozen=True)
class Literal:
    text: str  # in lower case, with single spaces

    def is_in(self, lowered: str) -> bool:
        return self.text.partition(" ")[0] in lowered and bool(self._pattern.search(lowered))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        body = r"\s+".join(map(re.escape, self.text.split()))
        if _CJK_RUN.fullmatch(self.text):
            return re.compile(body)
        # 1.2.3 is in "v1.2.3" but not in "1.2.30", and --force is not in "--force-with-lease".
        start = rf"(?<![{_ALPHANUMERIC}-])" + (r"(?<!\d\.)v?" if self.text[0].isdigit() else "")
        end = rf"(?![{_ALPHANUMERIC}+#]|-[{_ALPHANUMERIC}]|\.\d)"
        return re.compile(start + body + end)


def literals_in(text: str, names: Collection[str]) -> tuple[Literal, ...]:
    """Only `names`, the known entities, tell the service geo-cache from a word such as follow-up."""
    tokens = _TOKEN.findall(text)
    found = [code or quotation for code, quotation in _QUOTED.findall(text) if code or not _is_name(quotation)]
    found += [t for t in tokens if _IS_CODE.search(t) or ("-" in t and t in names)]
    found += [run[i : i + 2] for run in _CJK_RUN.findall(text) for i in range(max(1, len(run) - 1))]
    if "?" not in text:  # it may be a pasted message
        found.insert(0, text.rstrip(". ") if len(text) <= _MESSAGE_CHARS else text[:_MESSAGE_CHARS].rpartition(" ")[0])
    return tuple(map(Literal, dict.fromkeys(" ".join(each.lower().split()) for each in found if each.strip())))[:_MOST]


def _is_name(quotation: str) -> bool:
    """Quoted titles are left to titles and entities, which tell a text about one from a text that mentions it."""
    return all(word.istitle() or word in STOP_WORDS for word in re.findall(r"\w{2,}", quotation))


def exact_matches(literals: Collection[Literal], texts: Mapping[int, str]) -> dict[int, float]:
    """The share of the literals that each text holds, among those that any does."""
    holders = [held for literal in literals if (held := [n for n, text in texts.items() if literal.is_in(text)])]
    weights = [min(1.0, math.sqrt(_DECISIVE_HOLDERS / len(held))) for held in holders]
    shares: dict[int, float] = {}
    for held, weight in zip(holders, weights, strict=True):
        for number in held:
            shares[number] = shares.get(number, 0) + weight / max(1.0, sum(weights))
    return shares
