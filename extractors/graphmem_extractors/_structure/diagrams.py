"""The edges of Mermaid's flowcharts, and of its sequence, C4 and architecture diagrams."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise, product

from graphmem_extractors._keys import name_key
from graphmem_extractors._kinds import TYPE_NOUNS, suggested_type
from graphmem_extractors._layout.blocks import Span
from graphmem_extractors._layout.sentences import LONGEST_WORD
from graphmem_extractors._structure.roles import ARROW, FLOW, Entry, role_of

_LONGEST_LINE = 500
_LONGEST_LABEL = 4  # words; a longer label is a step in a process, not a system
_STATEMENT = re.compile(r'(?:"[^"]*"|\[[^\]]*\]|\([^)]*\)|\|[^|]*\||[^;])+')
_NOT_IN_FORCE = re.compile(r"(?i)\b(?:planned|proposed|future|removed|retired|maybe|tbd)\b")

_ID = r"\w+(?:[-./]\w+)*"
_NODE = re.compile(
    rf'\s*(?P<id>{_ID})(?:@\{{(?P<data>(?:"[^"]*"|[^}}])*)\}}'
    r'|\s*(?P<shape>[\[({]+|>)(?P<label>[/\\]?\s*"[^"]*"\s*[/\\]?|[^\])}]*)[\])}]+)?(?::::[\w-]*\w)?\s*(?P<more>&)?'
)
_LINK = re.compile(
    r'\s*(?:\w+@)?(?P<tail><|[ox](?=[-=]))?(?:(?:--|==|-\.)(?![-=.>]|[ox]\b)\s*(?P<inline>"[^"]*"|.+?)\s*)??'
    r"(?P<line>-{2,}[>ox-]|={2,}[>ox=]|-?\.+-[>ox]?|~{3,})\s*(?:\|(?P<piped>[^|]*)\|)?"
)
_PARTY = r"\w(?:[\w. ]|-(?=\w)(?!x))*?"
_MESSAGE = re.compile(rf"\s*({_PARTY})\s*(?:\(\))?(<<)?(--?)(?:>>?|\)|x)(?:\(\))?\s*([+-]?)\s*(\w[\w. -]*?)\s*:")
_PARTICIPANT = re.compile(r"\s*(?:create\s+)?(participant|actor)\s+([^@]+?)(?:@\{.*\})?(?:\s+as\s+(.+?))?\s*$")
_C4 = re.compile(r'\s*(\w+)\(\s*([\w.-]+)\s*,\s*("[^"]*"|[\w.-]+)\s*(?:,\s*"([^"]*)")?')
_PLACED = re.compile(rf"\s*service\s+({_ID})(?:\([^)]*\))?(?:\[([^\]]*)\])?")
_JOINED = re.compile(rf"\s*({_ID})(?:\{{group\}})?:[LRTB]\s*(<?)--(>?)\s*[LRTB]:({_ID})")


def read_diagram(lines: list[Span]) -> Iterator[Entry]:
    lines = [line for line in lines if len(line.text) < _LONGEST_LINE and not line.text.lstrip().startswith("%%")]
    # In a diagram of data flow an arrow need not mean that its source needs its target.
    plain = FLOW if any(re.search(r"(?i)data[ -]?flow", line.text) for line in lines) else ARROW
    lines = [line.cut(*each.span()) for line in lines for each in _STATEMENT.finditer(line.text)]
    for at, line in enumerate(lines):
        if kind := re.match(r"(graph|flowchart|sequenceDiagram|architecture-beta)\b|C4", line.text):
            others = {"sequenceDiagram": _sequence, "architecture-beta": _architecture, None: _c4}
            return others[kind[1]](lines[at + 1 :]) if kind[1] in others else _flowchart(lines[at + 1 :], plain)
    return iter(())


def _sequence(lines: list[Span]) -> Iterator[Entry]:
    declared = [found for line in lines if (found := _PARTICIPANT.match(line.text))]
    names = {found[2]: found[1] == "participant" and _plain(found[3] or found[2], " ") for found in declared}
    waiting = set()
    for line in lines:
        if message := _MESSAGE.match(line.text):
            sender, _, stroke, activation, receiver = message.groups()
            caller, callee = names.get(sender, sender), names.get(receiver, receiver)
            if stroke == "--" or activation == "-" or (receiver, sender) in waiting:  # a reply
                waiting.discard((receiver, sender))
            elif caller and callee:
                waiting.add((sender, receiver))
                yield Entry(line.start, line.end, caller, ARROW, [callee], is_drawn=True)


def _flowchart(lines: list[Span], plain: str) -> Iterator[Entry]:
    chains = [(line, *_chain(line.text)) for line in lines]
    nodes = [(line, node) for line, groups, _ in chains for group in groups for node in group]
    drawn = [(line, node["id"], *_drawing(node)) for line, node in nodes if node["shape"] or node["data"]]
    if any(shape in ("{", "diamond", "diam", "decision") for _, _, shape, _ in drawn):  # a decision tree
        return
    groups = [node for line in lines if line.text.startswith("subgraph ") and (node := _NODE.match(line.text, 8))]
    names = {node["id"]: _name(node["id"], node["label"] or "") for node in groups}
    names |= {id_: _name(id_, label) for _, id_, _, label in drawn}
    for line, id_, shape, _ in drawn:
        if shape in ("[(", "cyl", "cylinder", "database", "db") and (name := names[id_]):
            yield Entry(line.start, line.end, name, "", [], suggested_type(name) or "datastore", is_certain=True)
    for line, ends, links in chains:
        for (sources, targets), link in zip(pairwise(ends), links, strict=False):
            role = None if "~" in link["line"] else _role(link["inline"] or link["piped"] or "", plain)
            for pair in product(sources, targets):
                source, target = (names.get(node["id"], node["id"]) for node in pair)
                if source and target and role:
                    yield Entry(line.start, line.end, source, role, [target], is_drawn=True)


def _chain(text: str) -> tuple[list[list[re.Match[str]]], list[re.Match[str]]]:
    """`a & b --> c` is two groups of nodes, and the link between them."""
    groups: list[list[re.Match[str]]] = [[]]
    links, at = [], 0
    while node := _NODE.match(text, at):
        groups[-1].append(node)
        if not (following := node if node["more"] else _LINK.match(text, node.end())):
            break
        at = following.end()
        if following is not node:
            links.append(following)
            groups.append([])
    return groups, links


def _drawing(node: re.Match[str]) -> tuple[str, str]:
    """A node's shape and label."""
    data = dict(re.findall(r'(\w+)\s*:\s*("[^"]*"|[^,\s]+)', node["data"] or ""))
    return node["shape"] or data.get("shape", ""), node["label"] or data.get("label", "")


def _c4(lines: list[Span]) -> Iterator[Entry]:
    calls = [(line, found[1], found[2], found[3], found[4]) for line in lines if (found := _C4.match(line.text))]
    boxes = ("System", "Container", "Component")
    names = {id_: _name(id_, label) for _, kind, id_, label, _ in calls if kind.startswith(boxes)}
    for line, kind, first, second, label in calls:
        source, target = (names.get(id_) for id_ in (first, second)[:: -1 if kind == "Rel_Back" else 1])
        if "Rel" in kind and source and target and (role := _role(label or "", ARROW)):
            yield Entry(line.start, line.end, source, role, [target], is_drawn=True)


def _architecture(lines: list[Span]) -> Iterator[Entry]:
    names = {found[1]: _name(found[1], found[2] or "") for line in lines if (found := _PLACED.match(line.text))}
    for line in lines:
        if (edge := _JOINED.match(line.text)) and (edge[2] or edge[3]):
            source, target = (names.get(id_) for id_ in (edge[1], edge[4])[:: 1 if edge[3] else -1])
            if source and target:
                yield Entry(line.start, line.end, source, ARROW, [target], is_drawn=True)


def _plain(label: str, line_break: str) -> str:
    text = re.sub(r"<br ?/?>|\\n", line_break, label.strip('"/\\` '))
    text = re.sub(r"</?\w[^<>]*>|\bfa[a-z]?:fa-[\w-]+|\*\*?|(?<!\w)_|_(?!\w)", "", text)
    return html.unescape(re.sub(r"&?#(\w+);", lambda m: f"&{'#' * m[1].isdigit()}{m[1]};", text)).strip(' "\n')


def _name(node: str, label: str) -> str:
    text = re.split(r"\n|\(| - |:", _plain(label, "\n"))[0].strip()
    if not text or name_key(text) == name_key(node):
        return text or node
    if text.lower() in TYPE_NOUNS and len(node) > len(text):  # `orders_db[(Database)]`
        return node
    if re.search(r"\w[-_.]\w", first := text.split()[0]) and text.split()[-1].lower() in TYPE_NOUNS:
        return first
    return text if len(text.split()) <= _LONGEST_LABEL and len(text) <= LONGEST_WORD else ""


def _role(label: str, plain: str) -> str | None:
    return None if _NOT_IN_FORCE.search(label) else role_of(label.strip('"')) or plain
