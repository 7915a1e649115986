"""Labelled values: `Owner: Billing`, front matter, and the cells of a table."""

import re
from collections.abc import Iterator
from itertools import pairwise

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon.kinds import TYPE_NOUNS
from graphmem_extractors._lexicon.relations import LABEL_FILLERS, ROLES, SUBJECT_HEADERS
from graphmem_extractors._text.blocks import Span
from graphmem_extractors._text.outline import Entry, Token
from graphmem_extractors._text.tokens import LONGEST_NAME, tokenise

LABEL = re.compile(r"\s*([A-Za-z][\w /&()-]{0,40}?)\s{0,3}[:=](?:\s+|$)")
_MANIFEST_NAME = re.compile(r"[\s-]{0,12}(?:name|service|system|component):\s")
_LONGEST_VALUE = 400
_NOT_A_VALUE = re.compile(
    r"\b(?:not|no|none|never|nobody|n/a|tbd|tbc|planned|proposed|formerly|previously|was|until|retired|removed|maybe"
    r"|decommissioned|unknown|unowned|future|soon|moving|nothing|various|all|everything|ex)\b(?![-_])",
    re.IGNORECASE,
)
_LONGEST_NAME_CELL = 5  # words
# Columns whose names stand in some other relation than the one that their types suggest.
_PASSING_COLUMN = re.compile(
    r"call|pager|escalat|contact(?! team)|back.?up|second|deputy|cover|previous|former|old|target|plan"
    r"|propos|future|review|approv|sponsor|stakeholder|customer|audience|note|comment|dr\b|fail|test|stag|last|ask"
)
_UNREAL_NOTE = re.compile(r"\(\s*(?:planned|proposed|future|retired|removed|former|not yet|tb[dc]|no longer)", re.I)
_ASKED = {
    "owner": r"\b(?:who|which team|whose)\b.*\b(?:owns?|maintains?|looks? after|responsible|in charge|runs|is it)\b",
    "host": r"\bwhere\b.*\b(?:runs?|hosted|deployed|lives?)\b",
    "dependant": r"\b(?:who|what|which \w+) (?:calls|uses|depends on|relies on|consumes|reads)\b",
    "depends_on": r"\bwhat\b.*\b(?:depends?|rel(?:y|ies)|needs?|uses?|calls?|talks?)\b|\bwhere\b.*\b(?:data|stores?)\b",
}


def role_of(label: str) -> str | None:
    said = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*| of .*", " ", label[:80]).lower())
    if said in (["services"], ["systems"], ["applications"], ["apps"]):
        return "systems"  # a team's or a host's
    if "/" in label and (roles := {role_of(piece) for piece in label.split("/")[:3]} - {None}):
        return roles.pop() if len(roles) == 1 else "depends_on" if roles & {"reads_from", "calls"} else None
    while said:
        text = " ".join(said)
        for form in (text, text.removesuffix("s"), re.sub("ies$", "y", text)):
            if form in ROLES:
                return ROLES[form]
        if (
            len(said) == 2 and ROLES.get(said[0]) == "owner" and SUBJECT_HEADERS.get(said[1]) == "team"
        ):  # "Owning section"
            return "owner"
        if said[0] in LABEL_FILLERS or said[0].removesuffix("s") in ("service", "system", "topic"):
            said = said[1:]
        elif said[-1] in LABEL_FILLERS or said[-1].removesuffix("s") in ("service", "system", "name"):
            said = said[:-1]
        else:
            break
    return None


def role_asked(text: str) -> str | None:
    """The role whose values a question or a heading such as "Who owns it?" or "Hosting" asks for."""
    asked = text[:120].lower()
    if grammar.MODALS.intersection(asked.split()):
        return None
    return next((role for role, pattern in _ASKED.items() if re.search(pattern, asked)), None) or role_of(text)


def values_of(text: str, role: str) -> list[str]:
    """The names in a value such as "`a`, b (read only) and the c queue"."""
    if role in ("kind", "cause", "fix", "channel"):
        return [" ".join(text.split())[:LONGEST_NAME].strip("\"'`.")] if text.strip() else []
    text = re.sub(r"\([^()]*\)", lambda note: " not " if _UNREAL_NOTE.match(note[0]) else "", text[:_LONGEST_VALUE])
    text = re.split(r"\s[-–—]\s|\.\s|->|→" if "->" not in text and "→" not in text else r"$", text)[0]
    text = re.split(r"->|→", text)[-1]
    whole_name = role in ("owner", "team", "") and "," not in text  # "Risk and Fraud" is one team
    pieces = re.split(r"[,;/+]" if whole_name else r"[,;/+]|\sand\s|\sor\s", text)
    return [name for piece in pieces if not _NOT_A_VALUE.search(piece) for name in _names_in(piece, role)]


def _names_in(piece: str, role: str) -> list[str]:
    piece = piece.strip(" \t\"'.[]“”")
    tokens = [t for t in tokenise(Span(piece, 0)) if t.word not in ("the", "our") and t.text[-1:] not in '"“”']
    if not tokens or len(piece) > 2 * LONGEST_NAME:
        return []
    named = [token for token in tokens if token.shape]
    if len(tokens) == 3 and len(named) == 2 and tokens[1].text == "and":
        return [f"{named[0].text} and {named[1].text}"]
    if _is_plain_name(tokens) and not (named and role == "alias"):
        return [" ".join(token.text.lstrip("@") for token in tokens)]
    sure = [token for token in named if token.shape != "initial"]
    if named and (named[0] is tokens[0]) and (len(tokens) == 1 or not sure or " " in named[0].text):
        return [named[0].text]
    return [token.text for token in sure[:1]]


def _is_plain_name(tokens: list[Token]) -> bool:
    """A few words with at most the first capitalised: "billing", "Rate engine"."""
    words = [token.text.lower().lstrip("@") for token in tokens]
    return (
        len(tokens) <= 3
        and tokens[0].shape in ("", "initial")
        and not any(token.shape for token in tokens[1:])
        and all(word[:1].isalpha() and word not in grammar.FUNCTION_WORDS for word in words)
        and not (len(tokens) > 1 and tokens[0].shape and TYPE_NOUNS.get(words[-1]) in ("team", "host", "topic"))
        and not (len(tokens) > 1 and " " in tokens[0].text)
    )


def read_front_matter(lines: list[Span]) -> Iterator[Entry]:
    role = None
    for line in lines:
        if label := LABEL.match(line.text):
            role, value = role_of(label[1]), line.text[label.end() :]
            # Site generators use `aliases` for old addresses of the page.
            role = None if role == "channel" or (role == "alias" and "/" in value) else role
        else:
            value = line.text.strip().removeprefix("- ")
        if role and (values := values_of(value, role)):
            yield Entry(line.start, line.end, "", role, values)


def read_manifest(lines: list[Span]) -> Iterator[Entry]:
    """A YAML listing counts where it catalogues systems: a name, and then an owner or dependencies."""
    starts = [at for at, line in enumerate(lines) if _MANIFEST_NAME.match(line.text)]
    for start, end in pairwise([*starts, len(lines)]):
        holder = values_of(lines[start].text.partition(":")[2], "")[:1]
        entries = [
            entry._replace(holder=name) for name in holder for entry in read_front_matter(lines[start + 1 : end])
        ]
        if any(entry.role == "owner" for entry in entries) or any("depends" in line.text for line in lines[start:end]):
            yield from entries


def read_table(lines: list[Span]) -> Iterator[Entry | tuple[str, Span]]:
    """Yield entries, and each cell that may be prose with the name that leads its row."""
    header, *rows = [_cells(line) for line in lines]
    labels = [cell.text for cell in header]
    if len(labels) == 2 and sum(bool(role_of(row[0].text)) for row in (header, *rows) if row) > 1:
        yield from _read_key_values(lines, [header, *rows])
        return
    column, kind = _subject_column(labels)
    roles = [_column_role(label, kind) for label in labels]
    for line, row in zip(lines[1:], rows, strict=True):
        holders = values_of(row[column].text, "") if column < len(row) else []
        if any(re.fullmatch(r"(?i)retired|decommissioned|planned|proposed", cell.text) for cell in row):
            continue
        for holder in holders if kind else ():
            yield Entry(line.start, line.end, holder, "listed", [kind])
        for number, (role, cell) in enumerate(zip(roles, row, strict=False)):
            is_prose = role == "beside" and len(cell.text.split()) > _LONGEST_NAME_CELL
            if role and number != column and not is_prose and (values := values_of(cell.text, role)):
                yield from (Entry(line.start, line.end, holder, role, values) for holder in holders)
            if role in (None, "kind", "beside") or number == column or "(" in cell.text:
                yield (holders[0] if holders and number != column else ""), cell


def _read_key_values(lines: list[Span], rows: list[list[Span]]) -> Iterator[Entry]:
    holder = ""
    for line, row in zip(lines, rows, strict=True):
        if len(row) != 2:
            continue
        if row[0].text.lower() in ("service", "system", "application") and len(row[1].text.split()) <= 4:
            holder = "".join(values_of(row[1].text, "")[:1])
        elif (role := role_of(row[0].text)) and (values := values_of(row[1].text, role)):
            yield Entry(line.start, line.end, holder, role, values)


def _cells(line: Span) -> list[Span]:
    bars = [bar.start() for bar in re.finditer(r"(?<!\\)\|", line.text)] + [len(line.text)]
    bars = bars if line.text.lstrip().startswith("|") else [-1, *bars]
    cells = [line.cut(left + 1, right) for left, right in pairwise(bars)]
    return cells[:-1] if cells and not cells[-1].text else cells


def header_kind(label: str) -> str:
    said = [word.removesuffix("s") for word in re.findall(r"[a-z]+", label[:80].lower())]
    said = said[:-1] if len(said) > 1 and said[-1] == "name" else said
    return SUBJECT_HEADERS.get(" ".join(said)) or SUBJECT_HEADERS.get("".join(said[-1:]), "")


def _subject_column(labels: list[str]) -> tuple[int, str]:
    column, kind = next(((n, kind) for n, label in enumerate(labels[:2]) if (kind := header_kind(label))), (0, ""))
    if labels and labels[column].lower() == "name":  # of a person, a system or a setting: the other columns decide
        return column, "name"
    return column, kind


def _column_role(label: str, subject_kind: str) -> str | None:
    role, said = role_of(label), label.lower()
    if said == "to":
        return "edge"
    if (
        role is None
        and subject_kind
        and not _PASSING_COLUMN.search(said)
        and header_kind(label) in ("", "team", "host", "person")
    ):
        return "beside"
    lists_systems = role in (None, "systems") and header_kind(label) in ("system", "service") and said != "from"
    if lists_systems or (subject_kind == "host" and said in ("runs", "hosts")):
        return {"team": "owned", "person": "owned", "host": "hosted"}.get(subject_kind)
    return role
