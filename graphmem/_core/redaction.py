"""Finds secrets in text, and puts a marker in their place."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from functools import cache
from typing import Any

from graphmem._core.secret_rules import EMAIL, FIELDS, PHONE, SECRETS, Rule

# A marker can expose a secret that was glued to the one it replaced. The bound keeps a crafted chain of them linear.
_PASSES = 6
# A refused match may have run over a real one, so this much of its end is searched again.
_OVERLAP = 80
_OPENING = "[REDACTED:"
_LINE_BREAK = re.compile(r"\r\n?|\n")


def redact(text: str, *, emails: bool = False, phones: bool = False) -> tuple[str, list[str]]:
    """The text with `[REDACTED:<kind>]` for each secret, and those kinds. Every other line keeps its number."""
    removed: list[str] = []
    for _ in range(_PASSES):
        spans = _secrets(text, emails, phones)
        if not spans:
            break
        text = _replaced(text, spans)
        removed += [kind for _, _, kind in spans]
    return text, removed


def redact_json(value: Any, *, emails: bool = False, phones: bool = False) -> tuple[Any, list[str]]:
    """A copy of decoded JSON with its keys and values redacted, and with no string under a key such as "password"."""
    removed: list[str] = []

    def clean(text: str, field: Rule | None = None) -> str:
        cleaned, kinds = redact(text, emails=emails, phones=phones)
        is_one_marker = len(kinds) == 1 and cleaned.rstrip() == _marker(kinds[0])
        if field and not is_one_marker and field.accepts(text):
            cleaned, kinds = _marker(field.kind), [field.kind]
        removed.extend(kinds)
        return cleaned

    root = [value]
    # A queue and not recursion, so that no depth of nesting raises.
    pending: deque[tuple[Any, Any, Rule | None]] = deque([(root, 0, None)])
    while pending:
        parent, slot, field = pending.popleft()
        item = parent[slot]
        if isinstance(item, str):
            parent[slot] = clean(item, field)
        elif isinstance(item, list):
            parent[slot] = list(item)
            pending.extend((parent[slot], index, field) for index in range(len(item)))
        elif isinstance(item, dict):
            keys = _distinct([clean(key) if isinstance(key, str) else key for key in item], item)
            parent[slot] = dict(zip(keys, item.values(), strict=True))
            pending.extend((parent[slot], key, _field(str(key))) for key in keys)
    return root[0], removed


def _secrets(text: str, emails: bool, phones: bool) -> list[tuple[int, int, str]]:
    """In order, with those that overlap made one."""
    rules, cues = _rules(emails, phones)
    lowered = text.lower()
    ranks = {rank for cue, rank in cues if cue in lowered}
    merged: list[tuple[int, int, int]] = []
    found = sorted((*span, rank) for rank in ranks for span in _matches(rules[rank], text))
    for start, end, rank in found:
        if merged and start < merged[-1][1]:
            first, last, best = merged.pop()
            start, end, rank = first, max(last, end), min(best, rank)
        merged.append((start, end, rank))
    return [(start, end, rules[rank].kind) for start, end, rank in merged]


def _matches(rule: Rule, text: str) -> Iterator[tuple[int, int]]:
    pattern, position = _compiled(rule.pattern), 0
    while match := pattern.search(text, position):
        group = match.lastindex or 0
        is_in_marker = text.endswith(_OPENING, 0, match.start(group))
        if not is_in_marker and rule.accepts(match[group]):
            yield match.span(group)
            position = match.end()
        else:
            position = max(match.start() + 1, match.start(group), match.end() - _OVERLAP)


def _replaced(text: str, spans: list[tuple[int, int, str]]) -> str:
    parts, position = [], 0
    for start, end, kind in spans:
        parts += [text[position:start], _marker(kind), *_LINE_BREAK.findall(text, start, end)]
        position = end
    return "".join(parts) + text[position:]


def _marker(kind: str) -> str:
    return f"{_OPENING}{kind}]"


def _field(key: str) -> Rule | None:
    return next((rule for rule in FIELDS if _compiled(rule.pattern).search(key)), None)


def _distinct(keys: list[Any], original: dict[Any, Any]) -> list[Any]:
    """Numbers the keys that redaction made equal, so that no value is lost."""
    taken, repeats = set(original), Counter[str]()
    distinct = []
    for key, before in zip(keys, original, strict=True):
        name = key
        while key != before and name in taken:
            repeats[key] += 1
            name = f"{key} ({repeats[key] + 1})"
        taken.add(name)
        distinct.append(name)
    return distinct


@cache
def _rules(emails: bool, phones: bool) -> tuple[tuple[Rule, ...], tuple[tuple[str, int], ...]]:
    rules = SECRETS + (EMAIL,) * emails + (PHONE,) * phones
    return rules, tuple((cue, rank) for rank, rule in enumerate(rules) for cue in rule.cues.split())


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """On first use, as most texts need almost no rule. ASCII, since some scripts put no space around a key."""
    return re.compile(pattern, 0 if pattern.startswith("(?u)") else re.ASCII)
