"""What headings, fields, tables and diagrams say about names."""

import re

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon.kinds import SECTION_NOUNS
from graphmem_extractors._lexicon.relations import ROLE_PREDICATES
from graphmem_extractors._names.aliases import aliases
from graphmem_extractors._names.ballot import Ballot
from graphmem_extractors._names.descriptions import aside_type, described_type
from graphmem_extractors._names.facets import IMPLIED_TYPES, INTERNAL, SYSTEM, Facet
from graphmem_extractors._names.spelling import abbreviates
from graphmem_extractors._text.blocks import Span
from graphmem_extractors._text.fields import header_kind, role_of
from graphmem_extractors._text.outline import Entry, Heading
from graphmem_extractors._text.plain_names import may_be_name
from graphmem_extractors._text.register import GUIDE_SIGNS, Register, page_key
from graphmem_extractors._text.tokens import is_identifier, split_parts, tokenise

_LONGEST_TITLE_NAME = 8  # words; films and books have long names
_LONGEST_HEADING_NAME = 4


def heading_name(heading: Heading) -> str:
    """The heading without a label before it or a note after it, if what is left could be a name."""
    text = re.sub(r"(?i)^(?:service|system|component|application|team|host|database|topic)\s*:\s*", "", heading.text)
    text = re.sub(r"^(?i:the) ", "", re.split(r"\s*\(|\s+[-–—|]\s|:\s|,\s", text)[0].strip("` "))
    fits = 0 < len(text.split()) <= (_LONGEST_HEADING_NAME if heading.level else _LONGEST_TITLE_NAME)
    is_section = text.lower() in SECTION_NOUNS
    return text if fits and not is_section and not _is_role(text) else ""


def _is_role(text: str) -> bool:
    """As "Dependencies" is, but not "Data Platform", though both of its words can be labels."""
    return role_of(text) is not None and (" " not in text or text.lower().endswith(("dependencies", " on", " by")))


def vote_on_heading(heading: Heading, ballot: Ballot) -> None:
    passage, name = ballot.passage, heading_name(heading)
    is_one_name, ballot.at_section_start = heading.names == [name], False
    if is_one_name and heading.level and is_identifier(name):
        ballot.add(name, Facet.DECLARED)
    if heading.level and not ballot.in_guide and may_be_name(heading.text) and re.search(r"^[A-Z]", passage.text, re.M):
        ballot.add_name(name, Facet.FAINT, "service")  # a heading with a small letter, on a page that has capitals
    if not passage.headings and not heading.level and name[:1].isupper() and (is_one_name or name in passage.text):
        ballot.add(name, Facet.NAMED)  # the title of an article
    heads_page = heading.level == 1 and len(passage.headings) == 1 and not ballot.in_guide
    if heads_page and is_one_name and " " not in name and passage.text.count(name) > 1:
        ballot.add(name, Facet.ACTS, INTERNAL)
    if heading.names[:1] == [name] and heading.level == 2:
        ballot.add(name, Facet.SHORT, page_key(passage, "systems"))
    parent = passage.headings[heading.level - 2] if 1 < heading.level <= len(passage.headings) else ""
    if is_one_name and " " not in parent and (listed := header_kind(parent)) in ("team", "host", "datastore", "topic"):
        ballot.add_name(name, Facet.DESCRIBED, listed)  # "Billing" under "Teams"
    # On the page of `berth-api`, "Key Facts" is a part of that page and no topic of its own.
    is_part = heading.level > 1 and is_identifier(ballot.topic) and all(map(ballot.is_word, name.lower().split()))
    if name and not is_part and not (passage.subject and heading.level < 2):
        ballot.topic = name
        ballot.at_section_start = (name.istitle() or is_identifier(name)) and not (
            ballot.in_guide and heading.level > 1
        )
    parts = split_parts(tokenise(Span(heading.text, 0)))
    for alias, full_name in aliases(heading.text, 0, parts, ballot.topic):
        ballot.add_alias(alias, full_name)
    for part in parts:
        if part.after and (kind := aside_type(part, ballot.type_nouns)):
            ballot.add(part.after, Facet.DESCRIBED, kind)


def vote_on_entry(entry: Entry, ballot: Ballot) -> None:
    holder = entry.holder or ballot.topic
    match entry.role:
        case "listed":
            _listing(holder, entry.values[0], ballot)
        case "kind":
            _description(holder, entry.values[0], ballot)
        case "alias":
            for value in entry.values:
                ballot.add_alias(value, holder)
        case "channel":
            channel = re.sub(r"^(?:team|ask|help)-|-(?:team|help)$", "", entry.values[0].lstrip("#@"))
            if entry.holder and abbreviates(channel, holder):
                ballot.add(holder, Facet.SHORT, name_key(channel))
        case "systems":
            _values([value for value in entry.values if is_identifier(value)], SYSTEM, ballot)
            for value in entry.values if not ballot.in_guide else ():
                ballot.add(value, Facet.FAINT, SYSTEM)
        case "alert":
            _values([value for value in entry.values if is_identifier(value)], "alert", ballot)
        case "team":
            _values(entry.values, "team", ballot)
        case "edge" | "flow":
            _values([holder, *entry.values], SYSTEM, ballot)
            ballot.add(holder, Facet.ACTS, "service")
        case role if role in ROLE_PREDICATES:
            _relation(entry, holder, ballot)


def _listing(name: str, kind: str, ballot: Ballot) -> None:
    if kind == "name" or (kind == "system" and _is_prose(name, ballot)):
        return
    ballot.add(name, Facet.DECLARED)
    # A column headed "Service" often lists a database or two as well.
    ballot.add(name, Facet.ACTS if kind in ("system", "service") else Facet.DESCRIBED, kind)


def _description(name: str, text: str, ballot: Ballot) -> None:
    opening = re.split(r"[,(;]| (?:for|of|that|with|on) ", text)[0]
    kind = described_type(tokenise(Span(opening, 0)), ballot.type_nouns)
    if kind and not (kind == "host" and opening.endswith("ers")):  # "game servers" are programs
        ballot.add(name, Facet.DESCRIBED, kind)
    ballot.add_epithet(name, tokenise(Span(opening.lower(), 0)))


def _relation(entry: Entry, holder: str, ballot: Ballot) -> None:
    predicate, inverse = ROLE_PREDICATES[entry.role]
    holder_type, value_type = IMPLIED_TYPES[predicate][:: -1 if inverse else 1]
    _values(entry.values, value_type, ballot)
    for person in entry.values if entry.role == "lead" else ():
        ballot.add_leader(person, holder)
    if entry.role == "owner" and not entry.holder and ballot.passage.title and len(ballot.passage.headings) < 2:
        ballot.page_signs[Register.DESCRIPTION] = GUIDE_SIGNS
    if entry.holder or " " not in holder or holder.istitle() or ballot.passage.subject:
        ballot.add(holder, Facet.ACTS, holder_type)
        # Any page can have an owner in its front matter, so that alone does not make its title a name.
        is_front_matter = ballot.passage.text.startswith("---") and "\n#" not in ballot.passage.text[: entry.start]
        if not (is_front_matter and entry.role == "owner"):
            ballot.add(holder, Facet.NAMED)


def _values(values: list[str], kind: str, ballot: Ballot) -> None:
    for value in values:
        if not _is_prose(value, ballot):
            ballot.add_name(value, Facet.DESCRIBED if kind in ("host", "person", "alert") else Facet.ACTS, kind)


def _is_prose(value: str, ballot: Ballot) -> bool:
    _, space, last = value.rpartition(" ")
    return bool(space) and last.islower() and last not in ballot.type_nouns
