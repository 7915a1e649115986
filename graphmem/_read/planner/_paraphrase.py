"""Says what a query asks in plain English, such as "who owns the datastores that seat-map writes to"."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from graphmem._core.graph import Period
from graphmem._read.planner._describe import describe_period, names
from graphmem._read.planner._query import OUTAGE_PREDICATES, Hop, PathQuery, Route


class _Wording(NamedTuple):
    """A predicate's verb, and what stands at each end of it."""

    singular: str
    plural: str
    past: str
    subject: str = "system"
    object: str = "system"


_WORDINGS = {
    "depends_on": _Wording("depends on", "depend on", "depended on"),
    "calls": _Wording("calls", "call", "called"),
    "reads_from": _Wording("reads from", "read from", "read from"),
    "writes_to": _Wording("writes to", "write to", "wrote to"),
    "publishes_to": _Wording("publishes to", "publish to", "published to"),
    "consumes_from": _Wording("consumes from", "consume from", "consumed from"),
    "owns": _Wording("owns", "own", "owned", "team"),
    "runs_on": _Wording("runs on", "run on", "ran on", object="host"),
    "member_of": _Wording("belongs to", "belong to", "belonged to", "person", "team"),
    "leads": _Wording("leads", "lead", "led", "person", "team"),
    "works_for": _Wording("works for", "work for", "worked for", "person", "organisation"),
    "lives_in": _Wording("lives in", "live in", "lived in", "person", "place"),
    "located_in": _Wording("is in", "are in", "was in", "thing", "place"),
    "prefers": _Wording("prefers", "prefer", "preferred", "person", "thing"),
    "dislikes": _Wording("dislikes", "dislike", "disliked", "person", "thing"),
    "runbook_for": _Wording("covers", "cover", "covered", "runbook", "thing"),
}
_OUTAGE = _Wording("depends or runs on", "depend or run on", "depended or ran on")
_NOUNS = {"external": "outside service"}
_PLURALS = {"person": "people"}
_WHEN = {"previous": " previously", "former": " in the past", "first": " at first"}


class _Phrase(NamedTuple):
    text: str
    plural: bool


def paraphrase(query: PathQuery, now: datetime) -> str:
    """Completes "It asks ..."."""
    if query.listing:
        return f"for every {' or '.join(_NOUNS.get(name, name) for name in sorted(query.listing.types))}"
    route = query.routes[0]
    last = route.hops[-1]
    if last.direction == "both":
        return f"how {names(route.starts)} is connected to {names(query.targets)}{_time(last, now)}"
    asked = _question(route, now)
    if query.targets:
        return f"{asked}, and whether that includes {names(query.targets)}"
    return f"{asked}, apart from {names(query.excluded)}" if query.excluded else asked


def paraphrase_up_to(route: Route, hop: int) -> str:
    """What the route asks as far as `hop`, with every period spelt out."""
    return _question(replace(route, hops=route.hops[: hop + 1]), None)


def _question(route: Route, now: datetime | None) -> str:
    *earlier, last = route.hops
    start = _reached(route, earlier, now)
    noun = _noun(last)
    is_typed = last.kind is not None and not last.kind.loose
    is_owner_or_person = last.direction == "in" and noun.text in ("team", "person", "people")
    if not is_typed and (is_owner_or_person or noun.text in ("systems", "things")):
        return f"{'who' if is_owner_or_person else 'what'} {_clause(last, start, False, now)}"
    return f"which {noun.text} {_clause(last, start, noun.plural, now)}"


def _reached(route: Route, hops: list[Hop], now: datetime | None) -> _Phrase:
    phrase = _Phrase(("both " if route.shared else "") + names(route.starts), len({e.name for e in route.starts}) > 1)
    for hop in hops:
        noun = _noun(hop)
        text = f"the {noun.text} that {_clause(hop, phrase, noun.plural, now)}"
        phrase = _Phrase(f"{phrase.text} and {text}" if hop.keeps_start else text, noun.plural)
    return phrase


def _clause(hop: Hop, start: _Phrase, plural: bool, now: datetime | None) -> str:
    """The hop with a gap for what it reaches: "owns X", or "X runs on"."""
    verb = _verb(hop, plural if hop.direction == "in" else start.plural, now)
    if hop.transitive:
        verb = f"directly or indirectly {verb}"
    text = f"{verb} {start.text}" if hop.direction == "in" else f"{start.text} {verb}"
    text += _time(hop, now)
    if hop.within:
        noun = _reached(hop.within[0], list(hop.within[0].hops), now)
        text += f" (among {noun.text})"
    return text


def _verb(hop: Hop, plural: bool, now: datetime | None) -> str:
    wordings = [_OUTAGE] if hop.predicates == OUTAGE_PREDICATES else [_wording(name) for name in hop.predicates]
    start, end = hop.period
    if hop.when == "upcoming" or (now and start and start > now):
        return "will " + " or ".join(wording.plural.replace("are ", "be ") for wording in wordings)
    if hop.when not in ("during", "lately") or start is None or (now and end and end <= now):
        return " or ".join(wording.past for wording in wordings)
    return " or ".join(wording.plural if plural else wording.singular for wording in wordings)


def _wording(predicate: str) -> _Wording:
    spoken = predicate.replace("_", " ")
    return _WORDINGS.get(predicate) or _Wording(spoken, spoken, spoken, "thing", "thing")


def _noun(hop: Hop) -> _Phrase:
    if hop.kind and not hop.kind.loose:
        words = [hop.kind.hint] if hop.kind.hint else [_NOUNS.get(name, name) for name in sorted(hop.kind.types)]
        plural = hop.kind.plural
    else:
        wording = _wording(hop.predicates[0])
        words = [wording.subject if hop.direction == "in" else wording.object]
        plural = words[0] in ("system", "thing", "person")
    words = [_PLURALS.get(word, f"{word}s") if plural else word for word in words]
    return _Phrase(" or ".join(words).replace("_", " "), plural)


def _time(hop: Hop, now: datetime | None) -> str:
    """Empty for the present."""
    if hop.pivots:
        return f" {'after' if hop.when == 'after' else 'before'} {names(hop.pivots)}"
    if hop.when in ("upcoming", "lately"):
        return " next" if hop.when == "upcoming" else " now or most recently"
    return _WHEN.get(hop.when) or (
        "" if now and hop.period == Period.instant(now) else f" {describe_period(hop.period)}"
    )
