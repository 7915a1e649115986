"""What kind of text a passage is, which sets how much may be read into it."""

import re
from enum import Enum, auto
from typing import Literal

from graphmem_extractors._keys import name_key
from graphmem_extractors._records import Passage


class Register(Enum):
    NOTE = auto()  # reports news
    DESCRIPTION = auto()  # a page that says how things are, where two systems in a clause are usually related
    GUIDE = auto()  # a page that instructs or explains, and names many things in passing


# Source listings, and links other than those to a neighbouring page.
_GUIDE_SIGN = re.compile(
    r"\]\((?![\w./-]{1,200}\.md\b)|\]\[|\]:\s|<%|<https?://|```(?!mermaid|bash|sh|console|yaml|text)[a-z]"
)
_DEFINITION = re.compile(r"^[^.]*(?:\.[^.]*){0,2} (?:is|was|are|were) (?:an?|the) ")
_SHORT_NOTE = 300  # characters
GUIDE_SIGNS = 3  # on one page; descriptions have the odd link too
_HOW_TO = re.compile(
    r"(?i)(?:how to|how do|if|troubleshoot\w*|debug\w*|add|create|set up|use|using|find|fix|make|remove|change"
    r"|update|install) (?-i:[a-z`])"
)


def register_of(passage: Passage) -> Register:
    """The register that a passage shows by itself. The rest of its page can overrule it: see `page_key`."""
    if passage.subject:
        return Register.DESCRIPTION
    if not passage.title:
        return Register.NOTE
    if not passage.headings and not passage.text.startswith("---"):
        if _DEFINITION.search(passage.text[:_SHORT_NOTE]) and passage.title[:4] in passage.text[:_SHORT_NOTE]:
            return Register.GUIDE  # an encyclopaedia's article
        if len(passage.text) <= _SHORT_NOTE and not guide_signs(passage):
            return Register.NOTE
    return Register.GUIDE if guide_signs(passage) >= GUIDE_SIGNS else Register.DESCRIPTION


def guide_signs(passage: Passage) -> int:
    if not passage.title:
        return 0
    return GUIDE_SIGNS if _HOW_TO.match(passage.title) else len(_GUIDE_SIGN.findall(passage.text))


def page_key(passage: Passage, aspect: Register | Literal["systems", "teams"]) -> str:
    """Chunks are read apart, so each tells the others what it saw of their page by a vote on this key."""
    return f"{name_key(passage.title or '')}#{aspect.name.lower() if isinstance(aspect, Register) else aspect}"
