"""Plain text, kept verbatim. Underlined headings and numbered steps are read as Markdown's are."""

from graphmem._documents.chunking import chunk_document
from graphmem._documents.front_matter import page_date, read_front_matter
from graphmem._documents.parsed import Parsed


def read(text: str, name: str) -> Parsed:
    return Parsed(chunk_document(text, name), *page_date(read_front_matter(text).fields))
