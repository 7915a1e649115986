"""The services of a Compose file. Only names and images are read: the environment and commands hold secrets."""

from graphmem._documents.catalogues.entity_types import image_type, suggested_type
from graphmem._documents.catalogues.entries import Link, Named, entry
from graphmem._documents.catalogues.yaml_tree import Fields
from graphmem._documents.parsed import Chunk, UnreadableFileError

_SECTIONS = frozenset({"version", "name", "include", "services", "networks", "volumes", "configs", "secrets", "models"})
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
        needed = [other for service in lineage for other in _dependencies(service)]
        links = [Link(Named(name, types[name]), "depends_on", Named(other, types.get(other))) for other in needed]
        chunks.append(entry(name, "a Compose service", services.lines[name], links, {"Image": _image(lineage)}))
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


def _dependencies(service: Fields) -> list[str]:
    conditions = service.get("depends_on")
    names = list(conditions) if isinstance(conditions, Fields) else service.names("depends_on")
    return names + [link.partition(":")[0] for link in service.names("links")]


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
