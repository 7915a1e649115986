"""Decides which links go to any depth, and which take one step."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from graphmem._read.planner._links import Link
from graphmem._read.planner._terms import (
    Tag,
    Terms,
    has,
    index_of,
    means,
    only,
    tag_at,
    without,
)
from graphmem._read.planner._words_grammar import FAR, LIMITING


def with_depth(links: Sequence[Link], elsewhere: Terms) -> list[Link]:
    """Applies a "directly" or "all the way down" that stands apart from its verb, and settles those that clash."""
    denied = index_of(elsewhere, Tag.NOT)  # "direct ones, not the whole tree"
    is_denied = tag_at(without(elsewhere[denied + 1 :], Tag.ARTICLE), 0) is Tag.DEPTH
    depths = {term.value for term in only(elsewhere[:denied] if is_denied else elsewhere, Tag.DEPTH)}
    if _goes_on(elsewhere) or _reaches_far(elsewhere):
        depths.add("indirect")
    spread = []
    for link in links:
        marks = link.marks | depths
        if "direct" in marks and "indirect" not in marks:
            marks -= {"all"}
        elif "indirect" in marks or ("complete" in marks and any(s.predicate == "depends_on" for s in link.senses)):
            marks |= {"all"}
        spread.append(replace(link, marks=marks))
    return spread


def _goes_on(terms: Terms) -> bool:
    """Whether `terms` say something like "including whatever those need"."""
    at = next(
        (i for i, t in enumerate(terms) if t.text.lower() in ("including", "counting", "plus", "and")), len(terms)
    )
    return any(means(term, "depends_on", "calls") for term in terms[at:]) and not has(terms[at:], Tag.NAME, Tag.SPEAKER)


def _reaches_far(terms: Terms) -> bool:
    """Whether `terms` say something like "even at a distance" or "first-hand or by way of others"."""
    words = {word for term in terms for word in term.text.lower().split()}
    if has(terms, Tag.NAME) or not LIMITING.isdisjoint(words):
        return False
    has_alternative = any(a.value == "direct" and b.text == "or" for a, b in pairwise(terms))
    return has_alternative or (not FAR.isdisjoint(words) and not any(term.value == "direct" for term in terms))
