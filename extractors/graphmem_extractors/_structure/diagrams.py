"""The edges of Mermaid flowcharts and sequence diagrams."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from graphmem_extractors._keys import name_key
from graphmem_extractors._kinds import TYPE_NOUNS, suggested_type
from graphmem_extractors._layout.blocks import Span
from graphmem_extractors._layout.sentences import LONGEST_WORD
from graphmem_extractors._structure.roles import ARROW, FLOW, Entry, role_of

_LONGEST_LINE = 500
_NODE = re.compile(r"(\w[\w.-]*)\s*([\[({>]+)(\"[^\"]*\"|[^\])}]*)[\])}/\\]+")
_ARROW = re.compile(r"\s*(?:(?:--|==|-\.)\s([^>|]+?)\s)?<?(?:-{2,}>|={2,}>|-?\.+->|-{3,})\s*(?:\|([^|]*)\|)?\s*")
_NOT_IN_FORCE = re.compile(r"(?i)\b(?:planned|proposed|future|removed|retired|maybe|tbd)\b")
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
    labels = {
        found[1]: re.sub(r"<br/?>", " ", found[2]).strip() for line in lines if (found := _PARTICIPANT.match(line.text))
    }
    actors = {line.text.split()[1] for line in lines if re.match(r"\s*actor\s+\S", line.text)}
    for line in lines:
        if (message := _MESSAGE.match(line.text)) and not actors & {message[1], message[2]}:
            caller, callee = (labels.get(node, node) for node in message.groups())
            yield Entry(line.start, line.end, caller, ARROW, [callee], is_drawn=True)


def _flowchart(lines: list[Span]) -> Iterator[Entry]:
    nodes = [(line, node) for line in lines for node in _NODE.finditer(line.text)]
    if any(node[2] == "{" for _, node in nodes):  # diamonds make it a decision tree
        return
    names = {node[1]: _name(node[1], node[3]) for _, node in nodes}
    for line, node in nodes:
        if node[2] == "[(" and (name := names[node[1]]):
            yield Entry(line.start, line.end, name, "", [], suggested_type(name) or "datastore", is_certain=True)
    # In a diagram of data flow an arrow need not mean that its source needs its target.
    plain = FLOW if any(re.search(r"(?i)data[ -]?flow", line.text) for line in lines) else ARROW
    for line in lines:
        pieces = _ARROW.split(re.sub(r":::\w+", "", _NODE.sub(r"\1", line.text)))
        ends = [[names.get(node.strip(), node.strip()) for node in piece.split("&")] for piece in pieces[::3]]
        labels = [inline or piped or "" for inline, piped in zip(pieces[1::3], pieces[2::3], strict=True)]
        for (sources, targets), label in zip(pairwise(ends), labels, strict=True):
            for source, target in product(sources, targets):
                if source and target and (role := _role(label, plain)):
                    yield Entry(line.start, line.end, source, role, [target], is_drawn=True)


def _name(node: str, label: str) -> str:
    text = re.split(r"<br|\\n|\(|&#| - |:", label.strip('"/\\ '))[0].strip()
    if not text or name_key(text) == name_key(node):
        return text or node
    if text.lower() in TYPE_NOUNS and len(node) > len(text):  # `orders_db[(Database)]`
        return node
    if re.search(r"\w[-_.]\w", first := text.split()[0]) and text.split()[-1].lower() in TYPE_NOUNS:
        return first
    return text if len(text.split()) <= _LONGEST_LABEL and len(text) <= LONGEST_WORD else ""


def _role(label: str, plain: str) -> str | None:
    return None if _NOT_IN_FORCE.search(label) else role_of(label) or plain
