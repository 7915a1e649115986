"""The services of a Compose file. Only names, images and owners are read: the environment and commands hold secrets."""

import re

from graphmem._documents.catalogues.entity_types import image_type, suggested_type
from graphmem._documents.catalogues.entries import Link, Named, entry, owners_in
from graphmem._documents.catalogues.yaml_tree import Fields
from graphmem._documents.parsed import CONFIGURED, Chunk, UnreadableFileError

_SECTIONS = frozenset({"version", "name", "include", "services", "networks", "volumes", "configs", "secrets", "models"})
_DEFAULT = re.compile(r"\$\{\w+:?-([^${}]*)\}")  # what a variable is when nobody sets it
_SHARED = ("network_mode", "ipc", "pid")  # each may be another service's
_EXTENDS_DEPTH = 20


def entries(document: Fields, *, is_named: bool) -> list[Chunk]:
    """`is_named` is whether the file's name says Compose, which is all that tells of a file of overrides."""
    services = document.fields("services")
    if not is_named and not _is_compose(document):
        return []
    for name, service in services.items():
        if not isinstance(service, Fields | None):
            raise UnreadableFileError(
                f"line {services.lines[name]}: a service must be a mapping; check its indentation"
            )
    lineages = {name: _lineage(name, services) for name in services if not name.startswith("x-")}
    types = {name: _type(name, lineage) for name, lineage in lineages.items()}
    chunks = []
    for name, lineage in lineages.items():
        needed = [found for other in _dependencies(lineage) if "$" not in (found := _DEFAULT.sub(r"\1", other))]
        links = [Link(Named(name, types[name]), "depends_on", Named(other, types.get(other))) for other in needed]
        this, image = Named(name, types[name]), {"Image": _image(lineage)}
        labels = {key: value for service in reversed(lineage) for key, value in _labels(service).items()}
        links += owners_in(labels, this)
        chunks.append(entry(this, "a Compose service", services.lines[name], links, image, tag=CONFIGURED))
    return chunks


def _is_compose(document: Fields) -> bool:
    """CI pipelines and Helm values have `services` too, beside sections that Compose does not."""
    services = [service for service in document.fields("services").values() if isinstance(service, Fields)]
    if any("depends_on" in service for service in services):
        return True
    has_own_sections = all(key in _SECTIONS or key.startswith("x-") for key in document)
    return has_own_sections and any(service.text("image") or "build" in service for service in services)


def _lineage(name: str, services: Fields) -> list[Fields]:
    """A service, and those of this file that it extends."""
    names = [name]
    for _ in range(_EXTENDS_DEPTH):
        service = services.fields(names[-1])
        extends = service.fields("extends")
        base = service.text("extends") or ("" if "file" in extends else extends.text("service"))
        if not base or base in names:
            break
        names.append(base)
    return [services.fields(name) for name in names]


def _dependencies(lineage: list[Fields]) -> list[str]:
    merged: dict[str, list[str]] = {}
    for service in reversed(lineage):
        for key in (key for key in ("depends_on", "links", "volumes_from", *_SHARED) if key in service):
            given, is_whole = service[key], key in service.tags or key in _SHARED
            names = [
                *([] if is_whole else merged.get(key, [])),
                *(given if isinstance(given, Fields) else service.names(key)),
            ]
            merged[key] = [name for name in names if service.fields(key).tags.get(name) != "!reset"]
    linked = [name.partition(":")[0] for key in ("links", "volumes_from") for name in merged.get(key, [])]
    shared = [name.removeprefix("service:") for key in _SHARED for name in merged.get(key, []) if "service:" in name]
    return [*merged.get("depends_on", []), *(name for name in linked if name != "container"), *shared]


def _labels(service: Fields) -> dict[str, str]:
    listed = service.get("labels")
    pairs = [str(each).partition("=") for each in listed] if isinstance(listed, list) else []
    return service.fields("labels").texts() | {key: value for key, _, value in pairs}


def _image(lineage: list[Fields]) -> str:
    return next(filter(None, (service.text("image") for service in lineage)), "")


def _type(name: str, lineage: list[Fields]) -> str | None:
    image = _image(lineage)
    if product := image_type(image):
        return product
    if not image and not any("build" in service for service in lineage):
        return None  # another file defines it
    suggested = suggested_type(name)
    return suggested if suggested in ("datastore", "topic") else "service"
