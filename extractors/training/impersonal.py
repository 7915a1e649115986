"""Paragraphs of real pages, which tell nothing of anyone. Without them the chat reader finds people in any prose."""

import os
import re
from pathlib import Path

from chats import Turn

_PLAIN = re.compile(r"[A-Z][^|{}<>\[\]]{20,500}[.:]")
_PERSONAL = re.compile(r"(?i)\b(?:i|my|we|our|us|he|she|his|her|always|never|please|no longer|now)\b")


def paragraphs() -> list[Turn]:
    pages = sorted(Path(os.environ["PAGES"]).rglob("*.md"))
    texts = (each for page in pages for each in page.read_text("utf-8").split("\n\n"))
    plain = dict.fromkeys(" ".join(text.split()) for text in texts)
    return [Turn(None, 0, text, []) for text in plain if _PLAIN.fullmatch(text) and not _PERSONAL.search(text)]
