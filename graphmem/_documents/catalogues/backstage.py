"""Backstage's `catalog-info.yaml`."""

import re
from collections.abc import Iterator, Mapping, Sequence

from graphmem._documents.catalogues.entity_types import declared_type, suggested_type
from graphmem._documents.catalogues.entries import Link, Named, entry
from graphmem._documents.catalogues.yaml_tree import Fields
from graphmem._documents.parsed import Chunk, UnreadableFileError

_TYPES = {"component": "service", "api": "service", "resource": "datastore", "group": "team", "user": "person"}
_NOT_ENTITIES = frozenset({"location", "template", ""})
# Each field's predicate, the kind of a reference that names none, and whether the entity is the subject.
_RELATIONS = {
    "owner": ("owns", "group", False),
    "dependsOn": ("depends_on", "", True),
    "dependencyOf": ("depends_on", "", False),
    "consumesApis": ("calls", "api", True),
    "providesApis": ("depends_on", "api", False),  # so that the provider's outage reaches the API's callers
    "system": ("part_of", "system", True),
    "domain": ("part_of", "domain", True),
    "subcomponentOf": ("part_of", "component", True),
    "subdomainOf": ("part_of", "domain", True),
    "parent": ("part_of", "group", True),
    "children": ("part_of", "group", False),
    "members": ("member_of", "user", False),
    "memberOf": ("member_of", "group", True),
}

# Other annotations may hold keys.
_TELLING = re.compile(r"(?i)tier|channel|slack(?!.*(?:hook|token))|on-?call|critical|runbook|slug")
_RANKED = ("component", "resource", "system", "domain", "api")  # of two with one name, the later gets a longer one

_Defined = Mapping[tuple[str, str], str | None]  # the type of each kind and name in the file


def entries(documents: Sequence[Fields]) -> list[Chunk]:
    entities = [d for d in documents if _is_entity(d)]
    defined = {(_kind(entity), _name(entity).casefold()): _type(entity) for entity in entities}
    return [_entry(entity, defined) for entity in entities]


def _is_entity(document: Fields) -> bool:
    return document.text("apiVersion").startswith("backstage.io/") and _kind(document) not in _NOT_ENTITIES


def _entry(entity: Fields, defined: _Defined) -> Chunk:
    metadata, spec = entity.fields("metadata"), entity.fields("spec")
    attributes = metadata.fields("labels").texts() | {"Type": spec.text("type"), "Lifecycle": spec.text("lifecycle")}
    attributes |= {"Tags": ", ".join(metadata.names("tags")), "Email": spec.fields("profile").text("email")}
    attributes |= {key: value for key, value in metadata.fields("annotations").texts().items() if _TELLING.search(key)}
    remarks = {
        "Title": metadata.text("title") or spec.fields("profile").text("displayName"),
        "Description": metadata.text("description"),
        "Links": ", ".join(f"{link.text('title')} {link.text('url')}" for link in metadata.each("links")),
    }
    what = f"a Backstage {'API' if _kind(entity) == 'api' else _kind(entity)}"
    this = _named(_kind(entity), _name(entity), defined)
    return entry(this, what, entity.line, _links(this, entity, defined), attributes, remarks)


def _links(this: Named, entity: Fields, defined: _Defined) -> Iterator[Link]:
    for field, (predicate, usual_kind, is_subject) in _RELATIONS.items():
        for reference in entity.fields("spec").names(field):  # each is `[kind:][namespace/]name`
            kind, _, path = reference.rpartition(":")
            namespace, _, name = path.strip().rpartition("/")
            name = _qualified(namespace or entity.fields("metadata").text("namespace"), name)
            other = _named(kind.strip().casefold() or usual_kind, name, defined)
            yield Link(this, predicate, other) if is_subject else Link(other, predicate, this)


def _named(kind: str, name: str, defined: _Defined) -> Named:
    """An API that only repeats its provider's name is that provider."""
    key, above = name.casefold(), _RANKED[: _RANKED.index(kind)] if kind in _RANKED else ()
    clashes = any((other, key) in defined for other in above) and (kind != "api" or (kind, key) in defined)
    return Named(f"{name} ({kind})" if clashes else name, defined.get((kind, key), _usual_type(kind, name)))


def _qualified(namespace: str, name: str) -> str:
    return name if namespace.casefold() in ("", "default") else f"{namespace}/{name}"


def _type(entity: Fields) -> str | None:
    kind, label = _kind(entity), entity.fields("spec").text("type")
    declared = declared_type(label) if kind in ("component", "resource") else None
    return declared or _usual_type(kind, _name(entity))


def _usual_type(kind: str, name: str) -> str | None:
    return (suggested_type(name) if kind == "resource" else None) or _TYPES.get(kind)


def _kind(entity: Fields) -> str:
    return entity.text("kind").casefold()


def _name(entity: Fields) -> str:
    if not (name := entity.fields("metadata").text("name")):
        raise UnreadableFileError(f"line {entity.line}: the entity has no metadata.name; give it one")
    return _qualified(entity.fields("metadata").text("namespace"), name)
