"""HTML pages. Nothing that they link to is fetched."""

import re
from dataclasses import replace

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from graphmem._documents.chunking import chunk_lines
from graphmem._documents.pages.draft import INVISIBLE, tidy
from graphmem._documents.pages.html_content import content_of
from graphmem._documents.pages.html_markdown import as_markdown
from graphmem._documents.parsed import Parsed, UnreadableFileError

_DEEPEST = 250  # real pages stay under 60, and the converter recurses
_EARLY_END = re.compile(r"</(?:body|html)[ \t]*>", re.IGNORECASE)


def read(text: str, name: str) -> Parsed:
    root = tree_of(text)
    title, has_scripts = tidy(root.findtext("head/title") or ""), root.find(".//script") is not None
    for named in root.xpath("//*[@id='title-text']"):  # Confluence puts its space's name first
        named.text = (named.text or "").split(" : ", 1)[-1]
    has_properties = bool(root.find_class("plugin-tabmeta-details"))
    parts = content_of(root)
    heading = next((tidy(each.text_content()) for part in parts for each in part.iter("h1")), "")
    lines = [line for part in parts for line in as_markdown(part)]
    title = heading if heading and (not title or heading in title) else title  # a <title> adds the site's name
    chunks = chunk_lines(lines, name, has_front_matter=False)
    if has_scripts and not chunks:
        return Parsed([], warnings=("has no text until its scripts run; save the page from a browser",))
    return Parsed([replace(c, title=title or c.title, subject=title if has_properties else None) for c in chunks])


def tree_of(text: str) -> HtmlElement:
    # The text is decoded already, whatever its <meta> says. Browsers show what follows </html>, and lxml drops it.
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, no_network=True)
    root = etree.fromstring(INVISIBLE.sub("", _EARLY_END.sub("", text)).encode() or b" ", parser)
    # lxml stops at its own, larger depth without an error, so this check also keeps a page from being cut short.
    if root is not None and root.xpath("boolean(" + "/*" * _DEEPEST + ")"):
        raise UnreadableFileError(f"nested too deep (over {_DEEPEST} elements); close its open tags or flatten it")
    return tree_of("<p></p>") if root is None else root
