"""Finds secrets in text, and puts a marker in their place."""

import re
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from graphmem._screening.secret_rules import COLUMNS, EMAIL, FIELDS, PHONE, SECRETS, Rule

# A marker can expose a secret that was glued to the one it replaced. The bound keeps a crafted chain of them linear.
_PASSES = 6
# A refused match may have run over a real one, so this much of its end is searched again.
_OVERLAP = 80
_OPENING = "[REDACTED:"
_SHORTEST_PIN = 1_000
_EDGE = 400  # characters on each side of a cut in a line
_COLUMN_CUES = re.compile("pass|pwd|key|token|secret|credential")
_TABLE = re.compile(r"(?m)^(?=[^\n|]*+\|)([^\n]*+)\n(?=[ |:]*+-)[ |:-]++\r?\n((?:[^\n|]*+\|[^\n]*+\n?)++)")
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


def redact_across(parts: Sequence[str]) -> tuple[list[str], list[str]]:
    """Takes out of the consecutive pieces of one text the secrets that run from one piece into the next."""
    spans: list[list[tuple[int, int, str]]] = [[] for _ in parts]
    removed = []
    joined = [("\n".join(parts), 0, [0, *accumulate(len(part) + 1 for part in parts)])]
    # A very long line is cut at a space, or anywhere.
    for at, (before, after) in enumerate(pairwise(parts)):
        shift = max(0, len(before) - _EDGE)
        joined += [
            (before[shift:] + glue + after[:_EDGE], at, [-shift, len(before) - shift + len(glue)])
            for glue in (" ", "")
            if len(before.rpartition("\n")[2]) > _EDGE
        ]
    for text, first, starts in joined:
        for start, end, kind in _secrets(text, False, False):
            touched = range(bisect_right(starts, start) - 1, min(bisect_right(starts, end - 1), len(parts) - first))
            if (
                len(touched) > 1
                or (touched[0] and text is not joined[0][0])
                or _is_in_a_table(text, starts[touched[0]], start)
            ):
                removed.append(kind)
                for at in touched:
                    spans[first + at].append(
                        (max(0, start - starts[at]), min(end - starts[at], len(parts[first + at])), kind)
                    )
    return [_replaced(part, _apart(own)) for part, own in zip(parts, spans, strict=True)], removed


def _is_in_a_table(text: str, piece: int, start: int) -> bool:
    """Its header may be in an earlier piece."""
    return piece > 0 and text.startswith("|", piece) and text.startswith("|", text.rfind("\n", 0, start) + 1)


def _apart(spans: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    kept: list[tuple[int, int, str]] = []
    for start, end, kind in sorted(spans):
        if kept and start < kept[-1][1]:
            kept[-1] = (kept[-1][0], max(end, kept[-1][1]), kept[-1][2])
        else:
            kept.append((start, end, kind))
    return kept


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
        elif field and type(item) is int and abs(item) >= _SHORTEST_PIN and field.accepts(str(item)):
            parent[slot] = clean(str(item), field)
        elif isinstance(item, list):
            parent[slot] = list(item)
            pending.extend((parent[slot], index, field) for index in range(len(item)))
        elif isinstance(item, dict):
            keys = _distinct([clean(key) if isinstance(key, str) else key for key in item], item)
            parent[slot] = dict(zip(keys, item.values(), strict=True))
            pending.extend(
                (parent[slot], key, _field(str(item.get("name", "") if key == "value" else key))) for key in keys
            )
    return root[0], removed


def _secrets(text: str, emails: bool, phones: bool) -> list[tuple[int, int, str]]:
    """In order, with those that overlap made one."""
    rules, cues = _rules(emails, phones)
    lowered = text.lower()
    ranks = {rank for cue, rank in cues if cue in lowered}
    merged: list[tuple[int, int, int]] = []
    found = [(*span, rank) for rank in ranks for span in _matches(rules[rank], text)]
    found = sorted(found + [(start, end, len(rules) + column) for start, end, column in _in_tables(text, lowered)])
    for start, end, rank in found:
        if merged and start < merged[-1][1]:
            first, last, best = merged.pop()
            start, end, rank = first, max(last, end), min(best, rank)
        merged.append((start, end, rank))
    return [(start, end, (*rules, *COLUMNS)[rank].kind) for start, end, rank in merged]


def _in_tables(text: str, lowered: str) -> Iterator[tuple[int, int, int]]:
    """The cells of a Markdown table under a header such as "Password"."""
    for table in _TABLE.finditer(text) if "|" in text and _COLUMN_CUES.search(lowered) else ():
        headers = [cell.strip(" *`") for cell in table[1].split("|")]
        kinds = [
            next((n for n, rule in enumerate(COLUMNS) if _compiled(rule.pattern).search(h)), None) for h in headers
        ]
        for row in re.finditer(".+", table[2]):
            for kind, cell in zip(kinds, re.finditer(r"(?:^|(?<=\|))[ `]*+([^|]*+)", row[0]), strict=False):
                value, start = cell[1].rstrip(" `\r"), table.start(2) + row.start() + cell.start(1)
                if kind is not None and " " not in value and COLUMNS[kind].accepts(value):
                    yield start, start + len(value), kind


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
