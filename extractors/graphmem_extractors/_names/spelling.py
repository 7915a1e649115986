"""What a name's spelling alone tells: its parts, its likely type and its short forms."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._text.tokens import unglued

TECHNOLOGY = "technology"  # languages, protocols, files and settings: named, but part of no claim

# On the scale of `settling`, where one description weighs 5 and one part in a sentence 2.
_SURE, _LIKELY, _HINT = 8.0, 4.5, 1.0


@lru_cache(2**12)
def name_parts(spelling: str) -> tuple[str, ...]:
    if halves := unglued(spelling):
        return halves
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", spelling)
    return tuple(name_key(part) or part for part in re.split(r"[\s_.:-]+", spaced) if part.strip("&"))


def without_honorific(spelling: str) -> str:
    first, _, rest = spelling.strip().partition(" ")
    return rest if rest and first.lower().rstrip(".") in grammar.HONORIFICS else spelling


def type_hints(spelling: str) -> defaultdict[str, float]:
    hints = defaultdict[str, float](float)
    for kind, weight in _hints(spelling):
        hints[kind] += weight
    return hints


def _hints(spelling: str) -> Iterator[tuple[str, float]]:
    parts, whole = name_parts(spelling), spelling.lower()
    if not parts:
        return
    if whole in kinds.VENDORS:
        yield "external", _SURE
    elif whole in kinds.CLOUDS:
        yield "host", _LIKELY
    elif whole in kinds.ENGINES:
        yield kinds.ENGINES[whole], 2 * _SURE
    elif spelling in kinds.TOOLS and spelling in kinds.TYPE_NOUNS:  # "api" as a name; the technology is "API"
        yield kinds.TYPE_NOUNS[spelling], _LIKELY
    elif whole in kinds.TOOLS:
        yield TECHNOLOGY, 2 * _SURE
    elif re.fullmatch(r"(?i)(?:inc|incident|sev|pm)[-_ ]?\d+[\d-]*", spelling):
        yield "incident", 2 * _SURE
    elif re.fullmatch(r"[A-Z]{2,6}-\d{3,}", spelling) or _is_artefact(spelling, parts):
        yield TECHNOLOGY, _LIKELY if "_" not in spelling else 2.5 * _HINT
    elif "team" in (parts[0], parts[-1]) and len(parts) > 1:
        yield "team", 2 * _SURE
    elif parts[0] in kinds.GIVEN_NAMES and spelling[0].isupper() and parts[-1] not in kinds.TYPE_NOUNS:
        yield "person", _SURE if " " in spelling else _HINT * 2.6 if len(parts) == 1 else 0
    elif len(parts) > 1 or re.fullmatch(r"[a-z]{3,}\d\d+|[A-Z]{3,}\d\d+", spelling):
        yield from _hints_of_parts(spelling, parts)


def _is_artefact(spelling: str, parts: Sequence[str]) -> bool:
    is_code = re.search(r"\.[A-Z][a-z]", spelling) or re.fullmatch(r"[a-z]+(?:[A-Z][a-z]+)+", spelling)
    if "::" in spelling or (is_code and parts[-1] not in kinds.TYPE_NOUNS):
        return True
    if len(parts) < 2 or parts[-1] not in kinds.ARTEFACT_ENDINGS or " " in spelling:
        return False
    return "_" in spelling or "." in spelling or parts[-1] in ("error", "exception")


def _hints_of_parts(spelling: str, parts: Sequence[str]) -> Iterator[tuple[str, float]]:
    numbered = bool(re.search(r"\d[a-z]?$", parts[-1])) and not re.fullmatch(r"v\d+", parts[-1])
    stems = [stem for part in parts if (stem := re.sub(r"v?\d+[a-z]?$", "", part))] or parts
    last = kinds.TYPE_NOUNS.get(stems[-1]) or kinds.ENGINES.get(stems[-1])
    first = kinds.TYPE_NOUNS.get(stems[0]) or kinds.ENGINES.get(stems[0])
    if numbered and last == "service" and stems[-1] not in ("svc", "service", "api"):  # "web01" is a machine
        last = "host"
    if not last and spelling.isupper() and "_" in spelling:  # as schemas are written
        yield "datastore", _HINT
    elif not last and stems[-1] in kinds.STORE_ENDINGS and spelling.isalpha():
        yield "datastore", 1.5 * _HINT
    # Many surnames end in -er too.
    elif not last and re.search(r"(?:ator|i[sz]er)$" if " " in spelling else r"[a-z]{3}[eo]r$", stems[-1]):
        yield "service", 3 * _HINT
    if last:
        weak = stems[-1] in kinds.WEAK_IN_NAMES or last == "person"
        if last != "person":
            yield last, _ending_weight(spelling, last, weak=weak, numbered=numbered)
    elif first in ("service", "datastore", "topic", "host") and " " not in spelling:
        yield first, _LIKELY if stems[0] in kinds.TYPE_PREFIXES or stems[0] in kinds.ENGINES else _HINT
    if " " not in spelling and last in (None, "host") and (numbered or set(stems) & kinds.HOST_PARTS):
        yield "host", _LIKELY if set(stems) & kinds.HOST_PARTS else 2.5 * _HINT
    if not last and re.fullmatch(r"[a-z][\w-]*(?:\.[a-z][\w-]*)+", spelling) and stems[-1] not in kinds.DOMAINS:
        yield "topic", 2.5 * _HINT
    if " " in spelling and stems[-1] in kinds.TEAM_ENDINGS:
        yield "team", _HINT


def _ending_weight(spelling: str, kind: str, *, weak: bool, numbered: bool) -> float:
    if not weak:
        return _LIKELY if " " in spelling else _SURE
    return _LIKELY if numbered else 1.5 * _HINT if kind == "datastore" and " " not in spelling else _HINT


def short_forms(spelling: str, kind: str) -> set[str]:
    """Keys by which people may refer to the name: "Ana", "the gateway", "RevOps", "FRS"."""
    parts = [part for part in name_parts(spelling) if part not in ("and", "of", "the", "team")]
    if kind == "team" and len(parts) == 1:  # "Infra" for "Infrastructure"
        return {parts[0][:length] for length in range(5, min(len(parts[0]) - 3, 8))}
    if not 2 <= len(parts) <= 4 or (kind == "person" and " " not in spelling):
        return set()
    if kind == "person":
        return {name_key(word) for word in (spelling.split()[0], spelling.split()[-1])}
    forms = set() if parts[-1] in kinds.GENERIC_NOUNS or parts[-1][-1].isdigit() else {parts[-1]}
    if parts[-1] in kinds.TYPE_NOUNS or kind == "team":
        forms.add("".join(parts[:-1]))
    if noun := kinds.SPELT_OUT.get(parts[-1]):
        forms.add("".join([*parts[:-1], noun]))
    if parts[-1] in kinds.STORES:
        forms |= {"".join([*parts[:-1], noun]) for noun in kinds.STORES}
    if " ".join(parts[-2:]) in kinds.COMPOUND_NOUNS:
        forms.add("".join(parts[:-2]))
    if parts[0] in kinds.CLOUDS:
        forms.add(parts[0])
    if kind == "team" or (len(parts) > 2 and spelling[0].isupper()):
        forms.add("".join(part[0] for part in parts))
    if len(parts) == 2 and (kind == "team" or (" " in spelling and spelling.istitle())):
        first, second = parts
        tails = {second[:3], second[: 4 if kind == "team" else 3], kinds.CLIPPED.get(second, second[:3])}
        forms |= {head + tail for head in (first[:3], first[:4], first) for tail in tails}
    return {form for form in forms if len(form) > 1} - {name_key(spelling)}


def abbreviates(short: str, long: str) -> bool:
    """Whether `short` is spelt with letters of `long`, in order and from its start."""
    letters, wanted = iter(name_key(long)), name_key(short)
    if not 1 < len(wanted) < len(name_key(long)) or wanted[0] != name_key(long)[0]:
        return False
    return all(letter in letters for letter in wanted)
