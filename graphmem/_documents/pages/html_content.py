"""Tells an HTML page's own content from the site around it. Where in doubt, it is content."""

import re
from collections import Counter
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_NEVER_PROSE = frozenset(
    {"script", "style", "template", "noscript", "svg", "iframe", "canvas", "audio", "video", "title"}
    | {"select", "datalist", "dialog", "annotation", "annotation-xml", "rp"}
)
_SITE_ROLES = frozenset({"navigation", "contentinfo", "search", "menu", "menubar", "toolbar", "dialog"})
_SITE_PART = r"side-?bar|nav|navbar|navbox|navigation|menu|breadcrumbs?|toc|pagination"
# The whole name must say so: "has-sidebar" is the wrapper of the content.
_SITE_NAME = re.compile(
    rf"(?:(?:site|page|global|top|left|right|main)[-_]?)?(?:{_SITE_PART}|header|footer|masthead)"
    r"|cookies?[-_](?:banner|bar|consent|notice)"
)
_LINKS_NAME = re.compile(rf"(?<![a-z])(?:{_SITE_PART}|dropdown|catlinks)(?![a-z])")
_NOTE_NAME = re.compile(r"note|warning|caution|danger|\btip|admonition|callout|alert")
_FOR_SCREEN_READERS = frozenset({"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"})
_UNSEEN_NAMES = _FOR_SCREEN_READERS | {"headerlink", "mw-editsection", "linenos", "lineno", "lnt"}
_HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_PERMALINK_MARKS = frozenset({"", "#", "¶", "§", "🔗", "↑", "↩", "^", "permalink"})
_MAIN = "self::main or @role='main'"
_IN_CONTENT = f"ancestor::*[{_MAIN} or self::article or self::section or self::blockquote or self::figure]"


class _Page(NamedTuple):
    size: int  # of its text
    titles: list[HtmlElement]
    looks: Counter[str]  # how many elements have each tag and class


def content_of(root: HtmlElement) -> list[HtmlElement]:
    """Remove the site's parts from the tree, and return the elements that hold the page."""
    _keep_what_looks_mean(root)
    etree.strip_elements(root, *_NEVER_PROSE, with_tail=False)
    page = _Page(_size(root), root.xpath(".//h1"), Counter(map(_look, root.iter("header", "footer", "div", "aside"))))
    wrappers = {wrapper for main in root.xpath(f".//*[{_MAIN}]") for wrapper in main.iterancestors()}
    wrappers.update(root.findall("body"))
    waiting = list(root)
    while waiting:
        element = waiting.pop()
        if element not in wrappers and (_is_unseen(element, page) or _is_site_part(element, page)):
            element.clear(keep_tail=True)
            element.tag = "template"  # removing each at once takes quadratic time
        else:
            waiting.extend(element)
    etree.strip_elements(root, "template", with_tail=False)
    mains = root.xpath(f".//*[{_MAIN}][not(ancestor::*[{_MAIN}])]")
    if sum(map(_size, mains)) <= _size(root) / 2:  # some templates put <main> around a part only
        return [root]
    has_title = any(main.find(".//h1") is not None for main in mains)
    own = f"{_MAIN} or self::article" + ("" if has_title else " or self::h1 or self::header[.//h1]")
    return list(root.xpath(f".//*[{own}][not(ancestor::*[{own}])]"))


def _keep_what_looks_mean(root: HtmlElement) -> None:
    """A class that strikes out, a box that is ticked or not, and the words that stand for a cell's icon."""
    rules = (rule.partition("{") for style in root.xpath("//style/text()") for rule in style.split("}"))
    selectors = (each.strip() for named, _, body in rules if "line-through" in body for each in named.split(","))
    struck = {found[1] for each in selectors if (found := re.fullmatch(r"\w*\.([\w-]+)", each))}
    for element in root.xpath(".//*[@class]") if struck else ():
        if not struck.isdisjoint(element.get("class").split()):
            element.set("style", f"{element.get('style', '')};text-decoration:line-through")
    for box in root.xpath(".//input[@type='checkbox'][ancestor::li or ancestor::td or ancestor::label or ancestor::p]"):
        box.tag, box.text = "span", "[ ] " if box.get("checked") is None else "[x] "
    for words in root.xpath(".//td/*[@class][../*[@aria-hidden='true']]"):
        words.classes -= _FOR_SCREEN_READERS


def _is_unseen(element: HtmlElement, page: _Page) -> bool:
    names = element.get("class", "").lower().split()
    if element.get("role") == "tabpanel":  # a click away, and often the steps for another platform
        return False
    if element.tag == "button":  # unless it is named in a sentence, or is the heading of a part that unfolds
        return element.get("aria-expanded") is None and element.getparent().tag not in {*HEADINGS, "p", "li", "td"}
    if element.tag == "a" and "#" in element.get("href", ""):
        return _text(element).strip("\u200b\ufe0e\ufe0f").lower() in _PERMALINK_MARKS or "headerlink" in names
    is_hidden = (
        element.get("hidden") not in (None, "until-found")
        or element.get("aria-hidden") == "true"
        or bool(_HIDING_STYLE.search(element.get("style", "")))
        or not _UNSEEN_NAMES.isdisjoint(names)
    )
    # Some sites hide the whole page until a script has run.
    return is_hidden and not (element.find(".//h1") is not None and _size(element) > page.size / 2)


def _is_site_part(element: HtmlElement, page: _Page) -> bool:
    tag, role, names = element.tag, element.get("role"), _names(element)
    if tag == "nav" or role in _SITE_ROLES:
        # An unclosed <nav> holds the rest of the page.
        return _size(element) <= page.size / 2 or _is_mostly_links(element)
    if tag == "a":
        return "#" in element.get("href", "") and any("skip" in name for name in names)
    is_box = tag in ("div", "ul", "ol", "section", "table", "td")
    is_aside = tag == "aside" or role == "complementary"
    is_named = is_box and tag not in ("table", "td") and any(map(_SITE_NAME.fullmatch, names))
    is_frame = tag in ("header", "footer") or role == "banner" or is_aside or is_named
    may_be_links = is_box and any(map(_LINKS_NAME.search, names))
    if not (is_frame or may_be_links) or any(map(_NOTE_NAME.search, [*names, role or ""])):
        return False
    if _holds_title(element, page):
        return False
    if element.xpath(_IN_CONTENT):
        return (may_be_links or is_aside) and _is_mostly_links(element)
    if _is_mostly_links(element):
        return True
    # A site has one header and one footer. What repeats is part of a card or a panel.
    is_repeated = page.looks[_look(element)] > 1
    is_among_prose = is_aside and element.getparent().find("p") is not None and _look(element) == "aside "
    is_most = _size(element) > page.size / 2 or element.find(".//article") is not None
    return is_frame and not (is_repeated or is_among_prose or is_most)


def _holds_title(element: HtmlElement, page: _Page) -> bool:
    """The page's own, that is. A site's name links to its home, or has the page's title after it."""
    titles = element.xpath(".//h1[not(.//a[@href and not(starts-with(@href, '#'))] or ancestor::a)]")
    if not titles:
        return False
    return len(titles) == len(page.titles) or titles[0] is not page.titles[0] or bool(element.xpath(_IN_CONTENT))


def _look(element: HtmlElement) -> str:
    return f"{element.tag} {element.get('id') or element.get('class', '')}"


def _names(element: HtmlElement) -> list[str]:
    names: list[str] = element.get("class", "").lower().split()
    id_ = element.get("id", "").lower()
    # Generators name a section after its heading, which may well be "Navigation".
    if id_ and not any(child.tag in HEADINGS and _letters(_text(child)) == _letters(id_) for child in element[:2]):
        names.append(id_)
    return names


def _is_mostly_links(element: HtmlElement) -> bool:
    return sum(_size(link) for link in element.iter("a") if link.get("href")) > _size(element) * 0.6


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _text(element: HtmlElement) -> str:
    return "".join(element.text_content().split())


def _size(element: HtmlElement) -> int:
    return len(_text(element))
