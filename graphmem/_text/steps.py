"""Tells a procedure from other text, and cuts one only between its steps."""

import re

from graphmem.types import Memory

_NUMBERED = re.compile(r"^(?:#+ +)?(?:step +\d+\b|\d+[.)] )", re.IGNORECASE | re.MULTILINE)
_COMMANDS = re.compile(r"^ *(?:(?:```|~~~) *(?:(?:ba|z)?sh|shell\S*|console|powershell)\b|\$ \w)", re.MULTILINE)
_TELLS_HOW = re.compile(
    r"(?i)\b(?:runbooks?|playbooks?|how[ -]?to|procedures?|steps|checklists?|troubleshooting|mitigation|remediation"
    r"|diagnosis|resolution|recovery|workarounds?)\b"
)
_FENCE = re.compile(r" *(?:```|~~~)")
_OPENS_A_STEP = re.compile(r"(?i)#|step +\d|\d+[.)] |[-*+] ")


def has_numbered_steps(text: str) -> bool:
    return len(_NUMBERED.findall(text)) > 1


def is_procedure(memory: Memory) -> bool:
    """A runbook need not number its steps: it may give commands, or say what it is in its path or its headings."""
    if memory.kind != "document":
        return memory.kind == "procedure" or has_numbered_steps(memory.text)
    place = " ".join(filter(None, (memory.source, memory.title, *memory.headings))).replace("_", " ")
    return bool(_COMMANDS.search(memory.text) or _TELLS_HOW.search(place))


def steps_of(text: str) -> list[str]:
    """Joined, they are the text again. Code, and whatever else follows an item, belongs to that item."""
    steps, is_code, was_blank, is_item = [""], False, False, False
    for line in text.splitlines(keepends=True):
        is_fence, opens = bool(_FENCE.match(line)), bool(_OPENS_A_STEP.match(line))
        is_paragraph = was_blank and not is_item and not is_fence and not line[0].isspace()
        if not is_code and (opens or is_paragraph) and steps[-1].strip():
            steps.append("")
        if not is_code and opens:
            is_item = bool(_NUMBERED.match(line)) or (is_item and not line.startswith("#")) or line[0] in "-*+"
        steps[-1] += line
        is_code, was_blank = is_code != is_fence, not line.strip()
    return steps
