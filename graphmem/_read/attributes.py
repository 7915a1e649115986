"""Attributes in questions and in answers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from graphmem._facts.edges import Period
from graphmem._index.attributes import Attributes, attribute_name, comparable
from graphmem._ledger.facts import FactQuery
from graphmem._read.view import View
from graphmem._text.terms import STOP_WORDS
from graphmem.types import Attribute, Entity
from graphmem_extractors._kinds import TYPE_NOUNS
from graphmem_extractors._records import Referent

_WORD = re.compile(r"[^\W_]+")
_WHOM_TO_TELL = re.compile(
    r"(?i),? (?:and|so) whom? (?:\w+ ){0,4}(?:tell|told|notify|contact|page|warn|inform|alert)\b[^?.]{0,30}(?=\??\s*$)"
)
_LINKING = ("with", "in", "of", "at", "on", "whose", "is", "are", "that", "have", "has", "labelled", "labeled")
_LONGEST_VALUE, _LONGEST_QUESTION = 3, 400  # words, and characters


def described(referents: Sequence[Referent], view: View) -> list[Entity]:
    entities = view.directory.describe(referents)

    def of_each(index: Attributes) -> list[Entity]:
        # A team that shares a service's name has none of its attributes.
        return [
            entity if "#" in referent.key else replace(entity, attributes=index.of([entity.name, *entity.aliases]))
            for referent, entity in zip(referents, entities, strict=True)
        ]

    return view.namespace.attributes.use(view.session, of_each)


def attributes_of(
    referents: Sequence[Referent], view: View, *, with_owners: bool = False
) -> list[tuple[Attribute, ...]]:
    has_any = bool(referents) and view.namespace.attributes.use(view.session, lambda index: bool(index.names_of))
    found: list[tuple[Attribute, ...]]
    found = [each.attributes for each in described(referents, view)] if has_any else [() for _ in referents]
    return [(*own, *_owners(each, view)) for each, own in zip(referents, found, strict=True)] if with_owners else found


def has_all(attributes: Sequence[Attribute], wanted: Mapping[str, str]) -> bool:
    held = {each.name: comparable(each.name, each.value) for each in attributes}
    names = {attribute_name(label): value for label, value in wanted.items()}
    return all(held.get(name, set()) & comparable(name, value) for name, value in names.items())


def without_whom_to_tell(text: str) -> str:
    return _WHOM_TO_TELL.sub("", text) if len(text) <= _LONGEST_QUESTION else text


def split_conditions(text: str, view: View) -> tuple[str, dict[str, str]]:
    """Takes "tier 1", "with tier 1" or the "production" of "production services" out of a question."""
    if len(text) > _LONGEST_QUESTION:
        return text, {}
    return view.namespace.attributes.use(
        view.session, lambda index: _split(text, index) if index.names_of else (text, {})
    )


def _split(text: str, index: Attributes) -> tuple[str, dict[str, str]]:
    words = list(_WORD.finditer(text)) if index.names_of else []
    plain = [word[0].casefold() for word in words]
    spans = [(at, count) for count in range(_LONGEST_VALUE, 0, -1) for at in range(1, len(words) - count + 1)]
    for start, size in spans:
        stop, value = start + size, " ".join(plain[start : start + size])
        names = sorted(+index.names_of[value]) if value in index.names_of else []
        for name in names:
            first, last, label = start, stop, name.split("_")
            before = start - (plain[start - 1] == "is")
            if plain[max(before - len(label), 0) : before] == label:
                first = before - len(label)
            elif plain[stop : stop + len(label)] == label:
                last += len(label)
            elif len(names) > 1 or value in STOP_WORDS or not _is_a_type("".join(plain[stop : stop + 1])):
                continue
            while first > 1 and plain[first - 1] in _LINKING and not _is_a_type("".join(plain[last : last + 1])):
                first -= 1
            before_it, after_it = text[: words[first].start()], text[words[last - 1].end() :]
            if before_it.endswith(" ") and not re.match(r"[-_.]\w", after_it):  # or it is part of a name
                rest, more = _split(before_it.rstrip() + after_it, index)
                return rest, {name: value, **more}
    return text, {}


def _is_a_type(word: str) -> bool:
    """In the plural, as "the payments service" is a name."""
    return word.endswith("s") and word[:-1] in (*TYPE_NOUNS, "one", "dependent", "dependant", "alert")


def _owners(owned: Referent, view: View) -> list[Attribute]:
    facts = view.session.facts
    page = facts.page(FactQuery(Period.instant(view.now), predicates=["owns"], objects=[owned.key]), None, 10)
    ids = view.selected_facts([id_ for _, id_ in page])
    found, shown = [], facts.describe(ids)
    for edge in facts.edges(ids):
        fact = shown[edge.fact_id]
        cited, since = fact.evidence[-1], fact.valid_from or fact.recorded_at
        place = {"memory_id": cited.memory_id, "source": cited.source, "line": cited.line}
        if fact.trust == "trusted":
            found.append(Attribute(name="owner", value=fact.subject, since=since, **place))  # type: ignore[arg-type]
            found += [replace(each, name=f"owner_{each.name}") for each in attributes_of([edge.subject], view)[0]]
    return found
