"""Joins what the chat reader found to the other reader's findings."""

import re
from collections.abc import Iterable

from graphmem_extractors._chat.tagger import Span, Told
from graphmem_extractors._people import GROUP_OF, INSTRUCTS, PLANS, USER, is_machine
from graphmem_extractors._records import Findings, FoundClaim, FoundName, Passage, Topic
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

MAY_TELL = 0.03  # below this, a note is not worth the tagger's time
_SURE_NAME, _SURE_CLAIM, _LONGEST_VALUE = 0.95, 0.9, 200
_TYPES = {"lives_in": "place", "comes_from": "place", "works_for": "organisation", "studies_at": "organisation"}
_RELATIVES = ("has_partner", "has_child", "has_parent", "has_sibling", "has_relative", "has_friend")
_UNDATED = (PLANS, INSTRUCTS, "born_on", "has_age", "worked_as")  # a date beside these is not when they began
_SENTENCE_END = re.compile(r"(?:[!?]|(?<!\b[A-Z][a-z])(?<!\bMrs)\.)[.!?]*[\"”’)]*\s+|\n+")
_OWN = re.compile(r"(?i)(?:my|our|me|the) (?=\w)")
_OUTSIDER = re.compile(r"\b(?:colleague|co-?worker|boss|manager|client|customer|friend|neighbou?r|guest)s?\b")
_GREETS = re.compile(r"(?i)\b(?:hi|hey|hello|dear|bye|thanks|thank you|wow|oh|yes|yeah|sure|morning)[, ]+$")
_TAKEN_OUT = re.compile(r"\[REDACTED[^\]]*\]|(?<!\w)__+(?!\w)")


def with_told(findings: Findings, passage: Passage, told: Iterable[Told], topic: Topic | None) -> Findings:
    """What a speaker tells of themselves is the chat reader's to say, and a machine tells nothing of anyone."""
    names, text = list(findings.names), passage.text
    told = list(told)
    theirs = {passage.speaker, *(text[slice(*t.value)] for t in told if t.predicate == "has_name" and not t.subject)}
    claims = [
        claim
        for claim in findings.claims
        if claim.predicate not in GROUP_OF
        or not (is_machine(passage.speaker) or (topic and names[claim.subject].spelling in theirs))
    ]
    gaps = [found.span() for found in _TAKEN_OUT.finditer(text)]
    of_systems = [claim for claim in claims if claim.predicate not in GROUP_OF and claim.confidence >= _SURE_CLAIM]
    for each in told:
        subject, value = _subject(each.subject, passage), " ".join(text[slice(*each.value)].split())
        if not subject or len(value) > _LONGEST_VALUE or any(a < each.value[1] and each.value[0] < b for a, b in gaps):
            continue
        if not passage.speaker and subject != USER and any(c.start <= each.value[0] < c.end for c in of_systems):
            continue  # a team's note, such as who has moved to which team, and not a person's own story
        start, end = _sentence_around(each.value, text)
        if each.predicate == "has_name" and _GREETS.search(text, start, each.value[0]):
            continue
        is_named_relative = each.predicate in _RELATIVES and value[0].isupper()
        kind = "person" if is_named_relative else _TYPES.get(each.predicate, UNKNOWN_TYPE)
        is_person = each.predicate != "is_a" and (each.subject is None or GROUP_OF[each.predicate] != "health and diet")
        names += [FoundName(subject, "person" if is_person else "", _SURE_NAME), FoundName(value, kind, _SURE_NAME)]
        is_news = each.ended or bool(topic and topic.changes >= 0.5) or "since" in text[start:end].lower()
        claims.append(
            FoundClaim(
                len(names) - 2,
                each.predicate,
                len(names) - 1,
                "ended" if each.ended else "holds",
                round(each.confidence, 4),
                start,
                end,
                each.value[0],
                is_told=True,
                is_dated=is_news and each.predicate not in _UNDATED,
            )
        )
    return findings._replace(names=names, claims=claims)


def _subject(span: Span | None, passage: Passage) -> str | None:
    """Whoever has no name is known by their speaker's: "my dad" is "Lena's dad"."""
    words = " ".join(passage.text[slice(*span)].split()) if span else "I"
    bare = _OWN.sub("", words, 1) if _OWN.match(words) else words
    if bare.lower() == USER:
        return USER
    if bare.lower() in ("i", "we", "me", "my", "our"):
        return passage.speaker
    if bare.lower() in ("he", "she", "they", "it", "his", "her", "their", "him"):
        return None
    is_owned = bare != words or (span and _OWN.match(passage.text, max(0, span[0] - 3)) and bare.islower())
    if _OUTSIDER.search(bare):
        return None
    if is_owned:
        return f"{passage.speaker}'s {bare}" if passage.speaker else None
    is_name = words[0].isupper() or (passage.speaker and len(words.split()) == 1)  # people type names in lower case
    return words if is_name else None


def _sentence_around(value: Span, text: str) -> Span:
    earliest = max(0, value[0] - 400)
    start = max((found.end() for found in _SENTENCE_END.finditer(text, earliest, value[0])), default=earliest)
    end = _SENTENCE_END.search(text, value[1], value[1] + 400)
    return start, end.end() if end else min(len(text), value[1] + 400)
