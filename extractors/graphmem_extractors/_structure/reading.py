"""Adds a passage's exact statements to what the model found in its prose."""

import re
from collections.abc import Iterator, Sequence

from graphmem_extractors._keys import name_key
from graphmem_extractors._kinds import suggested_type
from graphmem_extractors._layout.blocks import Block
from graphmem_extractors._records import Findings, FoundClaim, FoundName, Passage
from graphmem_extractors._structure.diagrams import read_diagram
from graphmem_extractors._structure.fields import read_fields, read_front_matter, read_lists, read_manifest, read_table
from graphmem_extractors._structure.roles import ALERT, ALIAS, PROPERTIES, Entry, values_of
from graphmem_extractors._vocabulary import UNKNOWN_TYPE, Vocabulary

_CONFIDENCE = 1.0  # how far it counts then rests on its names alone
_LOOKS_LIKE_A_NAME = 0.1  # under a label that asks for a name, the model need only not rule it out
_DRAWN = 0.3  # a box is as often a person, a step or a piece of data, so it counts once other text names it
_ALERT_NAME = re.compile(r"(?:[A-Z]+[a-z0-9]+){3,}")
_RUNBOOK_SECTIONS = ("diagnosis", "mitigation", "remediation", "triage")
_READERS = {
    "front": read_front_matter,
    "manifest": read_manifest,
    "diagram": read_diagram,
    "table": read_table,
    "paragraph": read_fields,
    "item": read_fields,
}


def with_structure(found: Findings, passage: Passage, blocks: Sequence[Block], vocabulary: Vocabulary) -> Findings:
    names, claims, aliases = list(found.names), list(found.claims), list(found.aliases)
    tagged = {name_key(name.spelling): name for name in sorted(found.names, key=lambda name: name.score)}
    topic = _topic(passage, tagged)

    def add(spelling: str, kinds: Sequence[str], entry: Entry) -> int:
        seen = tagged.get(name_key(spelling), FoundName(spelling, "", 0.0))
        is_name = entry.is_certain or seen.score >= _LOOKS_LIKE_A_NAME or re.fullmatch(r"\w+[-_.][\w.-]+", spelling)
        fitting = (kind for kind in (seen.type, suggested_type(spelling)) if kind and (not kinds or kind in kinds))
        score = 1.0 if is_name or (entry.is_drawn and suggested_type(spelling)) else seen.score
        names.append(FoundName(spelling, next(fitting, "".join(kinds[:1])), max(score, _DRAWN * entry.is_drawn)))
        return len(names) - 1

    for entry in _entries(passage, blocks):
        holder, predicate = entry.holder or topic, entry.role.removeprefix("by_")
        if entry.role == ALERT and passage.title and not entry.holder:
            runbook = passage.title if "runbook" in passage.title.lower() else f"{passage.title} runbook"
            holder, predicate, entry = runbook, "runbook_for", entry._replace(is_certain=True)
        if not holder or predicate == ALERT:
            continue
        if predicate == ALIAS:
            aliases += [(value, holder) for value in entry.values]
            continue
        is_reversed = entry.role.startswith("by_")
        if entry.holder_type == "person" and entry.role == "by_owns":  # a person's "Team"
            predicate, is_reversed = "member_of", False
        known = vocabulary.get(predicate)
        near, far = (known.subject_types, known.object_types)[:: -1 if is_reversed else 1]
        own = add(
            holder, [entry.holder_type] if entry.holder_type not in ("", UNKNOWN_TYPE, "service") else near, entry
        )
        for value in entry.values:
            subject, object_ = (own, add(value, far, entry))[:: -1 if is_reversed else 1]
            claims.append(FoundClaim(subject, predicate, object_, "holds", _CONFIDENCE, entry.start, entry.end))
    return Findings(found.reader, names, claims, aliases)


def _entries(passage: Passage, blocks: Sequence[Block]) -> Iterator[Entry]:
    for block in blocks:
        kind = "front" if passage.headings[-1:] == (PROPERTIES,) else block.kind
        yield from _READERS[kind](block.lines) if kind in _READERS else ()
    yield from read_lists(blocks)
    # A page that is headed by an alert's name and tells how to diagnose it is that alert's runbook.
    first, *rest = passage.headings or ("",)
    if rest and _ALERT_NAME.fullmatch(first[:80]) and rest[-1].lower() in _RUNBOOK_SECTIONS:
        yield Entry(0, len(passage.text.partition("\n")[0]), "", ALERT, [first])


def _topic(passage: Passage, tagged: dict[str, FoundName]) -> str:
    """The nearest heading that is a name, or else what the page says that it is about."""
    nearest = [passage.subject] if passage.headings[-1:] == (PROPERTIES,) else []
    for heading in (*nearest, *reversed(passage.headings), passage.subject, passage.title):
        for spelling in values_of(heading or "", may_hold_and=True)[: heading != PROPERTIES]:
            if heading == passage.subject or tagged.get(name_key(spelling), FoundName("", "", 0)).score >= 0.3:
                return spelling
    return ""
