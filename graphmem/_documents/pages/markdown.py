"""Markdown pages, with the templating of the common site generators."""

from graphmem._documents.chunking import chunk_lines
from graphmem._documents.front_matter import page_date, read_front_matter
from graphmem._documents.pages.templating import without_templating
from graphmem._documents.parsed import Parsed


def read(text: str, name: str) -> Parsed:
    front = read_front_matter(text)
    return Parsed(chunk_lines(without_templating(text, name, front), name), *page_date(front.fields))
