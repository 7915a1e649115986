"""The edges of Mermaid flowcharts and sequence diagrams."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon.kinds import TYPE_NOUNS
from graphmem_extractors._lexicon.relations import OWNING, RUNNING, USING
from graphmem_extractors._text.blocks import Span
from graphmem_extractors._text.fields import role_of
from graphmem_extractors._text.outline import Entry
from graphmem_extractors._text.tokens import LONGEST_NAME, is_identifier

_LONGEST_LINE = 500
_NODE = re.compile(r"(\w[\w.-]*)\s*([\[({>]+)(\"[^\"]*\"|[^\])}]*)[\])}/\\]+")
_ARROW = re.compile(r"\s*(?:(?:--|==|-\.)\s([^>|]+?)\s)?<?(?:-{2,}>|={2,}>|-?\.+->|-{3,})\s*(?:\|([^|]*)\|)?\s*")
_GLOSS = re.compile(r"(?:\(|<br/?>)\s*([a-zA-Z ]+)")
_MESSAGE = re.compile(r"\s*(\w[\w.]*(?:-\w+)*)\s*->>?[+-]?\s*([\w.-]+)\s*:")
_PARTICIPANT = re.compile(r"\s*participant\s+(\S+)\s+as\s+(.+)")
_LONGEST_LABEL = 4  # words; a longer label is a step in a process, not a system


def read_diagram(lines: list[Span]) -> Iterator[Entry]:
    lines = [line for line in lines if len(line.text) < _LONGEST_LINE and not line.text.lstrip().startswith("%%")]
    lines = [
        line.cut(*each.span())
        for line in lines
        for each in re.finditer(r"(?:[^;\[(\"]|[\[(\"][^\])\"]*[\])\"]?)+", line.text)
    ]
    header = " ".join(line.text for line in lines[:6])
    if "sequenceDiagram" in header:
        yield from _sequence(lines)
    elif re.search(r"\b(?:graph|flowchart)\b", header):
        yield from _flowchart(lines)


def _sequence(lines: list[Span]) -> Iterator[Entry]:
    labels = {found[1]: found[2].strip() for line in lines if (found := _PARTICIPANT.match(line.text))}
    actors = {line.text.split()[1] for line in lines if re.match(r"\s*actor\s+\S", line.text)}
    for line in lines:
        if (message := _MESSAGE.match(line.text)) and not actors & {message[1], message[2]}:
            caller, callee = (labels.get(node, node) for node in message.groups())
            yield Entry(line.start, line.end, caller, "edge", [callee])


def _flowchart(lines: list[Span]) -> Iterator[Entry]:
    nodes = [(line, node) for line in lines for node in _NODE.finditer(line.text)]
    if any(node[2] == "{" for _, node in nodes):  # diamonds make it a decision tree
        return
    names = {node[1]: _name(node[1], node[3]) for _, node in nodes}
    for line, node in nodes:
        if node[2] == "[(" and names[node[1]]:
            kind = "queue" if TYPE_NOUNS.get(names[node[1]].lower()) == "topic" else "database"
            yield Entry(line.start, line.end, names[node[1]], "kind", [kind])
        elif (gloss := _GLOSS.search(node[3])) and names[node[1]]:
            yield Entry(line.start, line.end, names[node[1]], "kind", [gloss[1]])
    # In a diagram of data flow an arrow need not mean that its source needs its target.
    plain = "flow" if any(re.search(r"(?i)data[ -]?flow", line.text) for line in lines) else "edge"
    for line in lines:
        pieces = _ARROW.split(re.sub(r":::\w+", "", _NODE.sub(r"\1", line.text)))
        ends = [[names.get(node.strip(), node.strip()) for node in piece.split("&")] for piece in pieces[::3]]
        labels = [inline or piped or "" for inline, piped in zip(pieces[1::3], pieces[2::3], strict=True)]
        for (sources, targets), label in zip(pairwise(ends), labels, strict=True):
            for source, target in product(sources, targets):
                if source and target and (role := _role(label, plain)):
                    yield Entry(line.start, line.end, source, role, [target])


def _name(node: str, label: str) -> str:
    text = re.split(r"<br|\\n|\(|&#| - |:", label.strip('"/\\ '))[0].strip()
    if not text or name_key(text) == name_key(node):
        return text or node
    if text.lower() in TYPE_NOUNS and len(node) > len(text):  # `orders_db[(Database)]`
        return node
    if is_identifier(first := text.split()[0]) and text.split()[-1].lower() in TYPE_NOUNS:
        return first
    return text if len(text.split()) <= _LONGEST_LABEL and len(text) <= LONGEST_NAME else ""


def _role(label: str, plain: str) -> str | None:
    said = re.findall(r"[a-z]+", label.lower())
    stems = {stem for word in said for stem in (word, word.removesuffix("s"), word.removesuffix("ed"))}
    if stems & (grammar.HEDGES | {"planned", "proposed", "future", "removed", "retired"}):
        return None
    if "own" in stems and stems & OWNING:
        return role_of(label) or "owned"
    if stems & RUNNING and said[-1] in ("on", "in", "to"):
        return "host"
    role = role_of(label)
    return role if role in USING.values() else plain
