"""From the summed votes of one key to what the name is."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from graphmem_extractors._kinds import suggested_type
from graphmem_extractors._linking.voting import SPLIT_TYPES, UNTRUSTED, Facet
from graphmem_extractors._records import FULL_STANDING, Name, Vote

_ESTABLISHED_FROM = 2  # of standing
_RARE_SPELLING = 6  # a spelling this many times rarer than another is a slip, however well formed
_MOST_SHORT_FOR = 4  # past this a short form is hopelessly ambiguous, and further names should not relink its texts

Tally = dict[str, Counter[str]]


def settle(key: str, votes: Sequence[Vote]) -> Name | None:
    trusted: Tally = defaultdict(Counter)
    untrusted: Tally = defaultdict(Counter)
    for _, facet, value, weight in (vote for vote in votes if vote.weight > 0):
        (untrusted if facet.startswith(UNTRUSTED) else trusted)[facet.removeprefix(UNTRUSTED)][value] += weight
    name = _settled(key, trusted)
    if name and (name.established or name.alias_of or name.short_for or "#" in key):
        return name
    rumoured = _settled(key, untrusted)
    return (
        rumoured._replace(is_given=False, is_rumoured=True)
        if rumoured and (rumoured.established or "#" in key)
        else None
    )


def _settled(key: str, tally: Tally) -> Name | None:
    short_for = tuple(sorted(tally[Facet.SHORT])) if len(tally[Facet.SHORT]) <= _MOST_SHORT_FOR else ()
    if not tally[Facet.SPELLING]:
        return Name(key, None, False, None, short_for) if short_for else None
    kind = key.partition("#")[2] or _type(tally)
    is_given = bool(tally[Facet.STATED] or tally[Facet.MANUAL] or tally[Facet.READ])
    # A whole number with a ceiling, since each change links every text with the name again.
    standing = FULL_STANDING if is_given else min(round(math.log(max(tally[Facet.ODDS][""] / 10, 1))), FULL_STANDING)
    established = standing >= _ESTABLISHED_FROM or bool(tally[Facet.NAMED])
    return Name(_spelling(tally[Facet.SPELLING], kind), kind, established, _alias(tally), short_for, is_given, standing)


def _type(tally: Tally) -> str | None:
    """Teams and places have keys of their own, so they yield the plain one to a namesake that takes part in a claim."""
    ranked = [kind for facet in (Facet.STATED, Facet.TYPE) for kind in _ranked(tally[facet])]
    return next((kind for kind in ranked if not (tally[Facet.ACTS] and kind in SPLIT_TYPES)), None)


def _ranked(counts: Counter[str]) -> list[str]:
    return sorted(filter(None, counts), key=lambda value: (-counts[value], value))


def _alias(tally: Tally) -> str | None:
    if tally[Facet.MANUAL]:
        return next(iter(_ranked(tally[Facet.MANUAL])), None)
    # A spelling that two texts expand differently stands for neither, nor does one that a model reads as a name.
    targets = list(tally[Facet.READ] or tally[Facet.ALIAS])
    return targets[0] or None if len(targets) == 1 else None


def _spelling(counts: Counter[str], kind: str | None) -> str:
    own = {text: n for text, n in counts.items() if kind == "team" or suggested_type(text) != "team"} or counts
    usual = [text for text, count in own.items() if count * _RARE_SPELLING > max(own.values())]

    def awkwardness(text: str) -> tuple[object, ...]:
        is_identifier = bool(re.search(r"\w[-_.]\w", text))
        if kind in ("team", "person", "place", "organisation"):
            return not text[0].isupper(), is_identifier, text.isupper(), not text.startswith("Team "), -own[text], text
        return not is_identifier, -own[text], not text.islower(), text

    return min(usual, key=awkwardness)
