"""A catalogue's entry as a chunk: a sentence for each fact, and then what else is worth searching."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from graphmem._documents.parsed import Chunk, UnreadableFileError
from graphmem._wire import limits
from graphmem.types import Claim
from graphmem_extractors._keys import name_key

_WORDING = {
    "depends_on": "depends on",
    "calls": "calls",
    "owns": "owns",
    "runs_on": "runs on",
    "member_of": "is a member of",
    "part_of": "is part of",
    "reads_from": "reads from",
    "writes_to": "writes to",
    "publishes_to": "publishes to",
    "consumes_from": "consumes from",
    "runbook_for": "is for the alert",
}
_DETAIL_CHARS = 4_000
_ATTRIBUTES, _ATTRIBUTE_CHARS = 40, 250
_OWNER_KEY = re.compile(r"(?i)(?:.*/)?(?:team|squad|owners?|own(?:ed|ing|er)[-_]?(?:by|team)|team[-_]?(?:name|owner))")


class Named(NamedTuple):
    name: str
    type: str | None = None  # a stated type outranks all others, so None where the catalogue does not tell


class Link(NamedTuple):
    subject: Named
    predicate: str
    object: Named
    remark: str = ""  # ends the sentence, so that the fact's evidence shows it


def entry(
    this: Named,
    what: str,
    line: int,
    links: Iterable[Link],
    attributes: Mapping[str, str],
    remarks: Mapping[str, str] | None = None,
    tag: str | None = None,
) -> Chunk:
    """`what` completes "It is ...", as in "a Compose service". `remarks` can be searched, but are no attributes."""
    name, attributes = this.name, {label: " ".join(value.split()) for label, value in attributes.items() if value}
    details = {**attributes, **(remarks or {})}
    kept = sorted((link for link in dict.fromkeys(links) if _is_fact(link)), key=_evidence_order)
    names = [name, *(end.name for link in kept for end in (link.subject, link.object))]
    if len(kept) > limits.CLAIMS or max(map(len, names)) > limits.NAME_CHARS:
        problem = f"an entry has over {limits.CLAIMS:,} facts, or a name of over {limits.NAME_CHARS:,} characters"
        raise UnreadableFileError(f"line {line}: {problem}; shorten it")
    lines = [*dict.fromkeys(_sentences(kept)), f"{name} is {what}."]
    lines += [f"{label}: {' '.join(value.split())[:_DETAIL_CHARS]}" for label, value in details.items() if value]
    # A claim from a name to itself makes no fact, but does make the entity known.
    claims = tuple(map(_claim, kept or [Link(alone := Named(name, this.type or "service"), "depends_on", alone)]))
    short = [(label, value) for label, value in attributes.items() if len(label + value) <= _ATTRIBUTE_CHARS]
    return Chunk(
        text="\n".join(lines),
        title=name,
        subject=name,
        line=line,
        claims=claims,
        skip_extraction=True,
        metadata=dict(short[:_ATTRIBUTES]) or None,
        tags=(tag,) if tag else (),
    )


def owners_in(labels: Mapping[str, str], of: Named) -> list[Link]:
    """From labels, annotations or tags. A team's outranks an owner's, which is often one of its members."""
    keys = sorted((k for k in labels if _OWNER_KEY.fullmatch(k) and labels[k]), key=lambda k: "own" in k.lower())
    names = [name.strip() for key in keys[:1] for name in labels[key].split(",")]
    return [Link(Named(name.lstrip("@"), None if "@" in name[1:] else "team"), "owns", of) for name in names if name]


def _claim(link: Link) -> Claim:
    (subject, subject_type), predicate, (object_, object_type), _ = link
    return Claim(
        subject=subject, predicate=predicate, object=object_, subject_type=subject_type, object_type=object_type
    )


def _is_fact(link: Link) -> bool:
    """A team may share its name with what it owns, but nothing depends on itself."""
    subject, object_ = name_key(link.subject.name), name_key(link.object.name)
    is_loop = (
        subject == object_
        and link.predicate != "owns"
        and (link.subject.type == "team") == (link.object.type == "team")
    )
    return bool(subject and object_) and not is_loop


def _evidence_order(link: Link) -> tuple[object, ...]:
    """A fact's evidence is the first sentence with both names, so `cart` must come before `cart-db`."""
    short, long = sorted((link.subject.name.casefold(), link.object.name.casefold()), key=len)
    return short not in long, len(short) + len(long), link.predicate, link.subject.name, link.object.name


def _sentences(links: list[Link]) -> Iterator[str]:
    # Joint owners share a sentence. In separate ones they would be rivals, and only one would hold.
    owners = list(dict.fromkeys(link.subject.name for link in links if link.predicate == "owns"))
    for subject, predicate, object_, remark in links:
        if predicate == "owns" and len(owners) > 1:
            yield f"{' and '.join(owners)} own {object_.name}."
        else:
            yield f"{subject.name} {_WORDING[predicate]} {object_.name}{f': {remark}' if remark else '.'}"


def line_of(value: str, text: str) -> int:
    """Where a JSON text first has this string."""
    return text.count("\n", 0, max(text.find(json.dumps(value, ensure_ascii=False)), 0)) + 1
