"""Keeps of a language model's answer what the text bears out, and says why the rest was not kept."""

import re
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple, Protocol, cast

from graphmem_extractors._by_model.instructions import types_of
from graphmem_extractors._keys import name_key
from graphmem_extractors._layout.blocks import blank_markup, split_blocks
from graphmem_extractors._layout.sentences import sentences_of
from graphmem_extractors._people import GROUP_OF, is_machine
from graphmem_extractors._prose.candidates import phrases_in
from graphmem_extractors._records import Findings, FoundClaim, FoundName, Passage, Status
from graphmem_extractors._vocabulary import Vocabulary

_SURE, _ARGUABLE = 0.95, 0.4  # a fact, and a lead
_STATUSES = ("holds", "ended", "unreal", "arguable")
_LONGEST_NAME = 200


class ReadName(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def type(self) -> str | None: ...
    @property
    def aliases(self) -> Sequence[str]: ...


class ReadClaim(Protocol):
    @property
    def subject(self) -> str: ...
    @property
    def predicate(self) -> str: ...
    @property
    def object(self) -> str: ...
    @property
    def sentence(self) -> str: ...
    @property
    def status(self) -> str | None: ...
    @property
    def since(self) -> str | None: ...


class _Name(NamedTuple):
    spelling: str
    type: str
    forms: tuple[str, ...]


class Checked(NamedTuple):
    findings: list[Findings]  # of each passage
    rejected: list[tuple[int, str]]  # a claim's number, and why


class _Text:
    """A passage, searched by its letters and digits alone, since a model may drop markup and rewrap lines."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self._versions = []
        plain = "\n".join(map(blank_markup, passage.text.split("\n")))
        for text in (passage.text, plain):
            places = [at for at, char in enumerate(text) if char.isalnum()]
            self._versions.append(("".join(text[at].lower()[0] for at in places), places))
        self.around = "\n".join(
            filter(
                None,
                (
                    passage.subject,
                    passage.title,
                    *passage.headings,
                    passage.speaker,
                    passage.text,
                    " ".join(plain.split()),
                ),
            )
        )

    def opens_a_sentence(self, start: int) -> bool:
        return bool(re.search(r"(?:^|[.!?\n])\W*$", self.passage.text[:start]))

    def locate(self, quote: str) -> tuple[int, int] | None:
        wanted = "".join(char.lower()[0] for char in quote if char.isalnum())
        for letters, places in self._versions:
            if wanted and (at := letters.find(wanted)) >= 0:
                start, end = places[at], places[at + len(wanted) - 1] + 1
                before = re.search(r"[`*\[\"“(]*$", self.passage.text[max(0, start - 4) : start])
                after = re.match(r"(?:\]\([^)\s]*\)|[`*)\"”.!?])*", self.passage.text[end : end + 400])
                return start - len(before[0] if before else ""), end + len(after[0] if after else "")
        return None


def check(
    passages: Sequence[Passage],
    names: Sequence[ReadName],
    claims: Sequence[ReadClaim],
    *,
    reader: str,
    source: str | None,
    vocabulary: Vocabulary,
) -> Checked:
    """With a `source`, the passages are one page or thread, and a name anywhere in it may be a claim's subject."""
    texts, known = [_Text(passage) for passage in passages], _known(names, claims, types_of(vocabulary))
    whole = "\n".join([source or "", *(text.around for text in texts)])
    kept: list[list[tuple[_Name, _Name, ReadClaim, int, int]]] = [[] for _ in texts]
    rejected = []
    for number, claim in enumerate(claims):
        ends = [known.get(_identity(spelling)) for spelling in (claim.subject, claim.object)]
        places = [(at, span) for at, text in enumerate(texts) if (span := text.locate(claim.sentence))]
        reason = _flaw(claim, vocabulary) or ("" if places else "its sentence is not in the page; copy it exactly")
        if ends[0] is None or ends[1] is None or reason:
            rejected.append((number, reason or "a name is blank or too long"))
            continue
        # The same words may stand in several sections, each time about another subject.
        named = {at: sum(_is_in(end, texts[at].around) for end in ends if end) for at, _ in places}
        best = [(at, span) for at, span in places if named[at] == max(named.values())]
        best = [(at, span) for at, span in best if texts[at].opens_a_sentence(span[0])] or best[:1]
        at = best[0][0]
        if missing := [end for end in ends if end and not _is_in(end, whole if source else texts[at].around)]:
            rejected.append(
                (number, f"the page does not name {missing[0].spelling}; give its spelling there as an alias")
            )
        elif claim.predicate in GROUP_OF and is_machine(texts[at].passage.speaker):
            rejected.append((number, "only a person's own words tell of a person"))
        elif not any(_is_in(end, texts[at].around) for end in ends if end):
            rejected.append((number, "neither name is in or above the passage that holds its sentence"))
        else:
            for at, span in best:
                if all(other[:2] != (ends[0], ends[1]) or other[2] != claim for other in kept[at]):
                    kept[at].append((ends[0], ends[1], claim, *span))
    distinct = list(dict.fromkeys(known.values()))
    return Checked([_findings(text, distinct, own, reader) for text, own in zip(texts, kept, strict=True)], rejected)


def _identity(spelling: str) -> tuple[str, bool]:
    return name_key(spelling), "team" in spelling.lower()


def _known(names: Sequence[ReadName], claims: Sequence[ReadClaim], types: list[str]) -> dict[tuple[str, bool], _Name]:
    listed = [
        _Name(" ".join(each.name.split()), kind if kind in types else "", (each.name, *each.aliases))
        for each in names
        for kind in [(each.type or "").lower()]
    ]
    unlisted = [_Name(" ".join(end.split()), "", (end,)) for claim in claims for end in (claim.subject, claim.object)]
    spelt = [(each.spelling, each) for each in unlisted]
    spelt += [(form, each) for each in listed for form in each.forms] + [(each.spelling, each) for each in listed]
    return {_identity(form): each for form, each in spelt if name_key(form) and len(each.spelling) <= _LONGEST_NAME}


def _flaw(claim: ReadClaim, vocabulary: Vocabulary) -> str:
    if claim.predicate not in vocabulary.predicates:
        return "its predicate is not one of those listed"
    return "" if claim.status in (None, "", *_STATUSES) else f"its status must be one of {', '.join(_STATUSES)}"


def _is_in(name: _Name, text: str) -> bool:
    return any(_pattern(form).search(text) for form in name.forms)


@lru_cache(2**10)
def _pattern(spelling: str) -> re.Pattern[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"(?i)^(?:the|team) | team$|(?<=\w\w\w)s$", "", spelling[:_LONGEST_NAME]))
    return re.compile(rf"(?<![^\W_]){'[^a-z0-9]{0,4}'.join(words) or '(?!)'}(?:e?s)?(?![^\W_])", re.IGNORECASE)


def _findings(
    text: _Text, known: list[_Name], claims: list[tuple[_Name, _Name, ReadClaim, int, int]], reader: str
) -> Findings:
    passage = text.passage
    here = list(
        dict.fromkeys(
            [*(end for each in claims for end in each[:2]), *(n for n in known if n.type and _is_in(n, text.around))]
        )
    )
    found = [
        FoundClaim(
            here.index(a),
            claim.predicate,
            here.index(b),
            cast(Status, claim.status if claim.status in ("ended", "unreal") else "holds"),
            _ARGUABLE if claim.status == "arguable" else _SURE,
            start,
            end,
            end,
            _day(claim.since, text),
        )
        for a, b, claim, start, end in claims
    ]
    aliases = [(form, name.spelling) for name in here for form in name.forms[1:] if _pattern(form).search(text.around)]
    phrases = phrases_in(passage, sentences_of(passage.text, split_blocks(passage.text)))
    return Findings(reader, [*(FoundName(name.spelling, name.type, 1.0) for name in here), *phrases], found, aliases)


def _day(proposed: str | None, text: _Text) -> str | None:
    """Only where the passage has the year. Linking reads the other dates itself, and no model has to count."""
    try:
        day = date.fromisoformat(proposed or "")
    except ValueError:
        return None
    return day.isoformat() if day.year > 1900 and str(day.year) in text.around else None
