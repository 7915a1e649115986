"""The entity type that a catalogue's own words point to."""

import re

from graphmem_extractors._kinds import ENGINES, TYPE_NOUNS, words_in
from graphmem_extractors._kinds import suggested_type as _suggested
from graphmem_extractors._vocabulary import SYSTEM_TYPES

_TYPES = SYSTEM_TYPES | {"host"}
_OUTSIDE = ("third-party", "external", "outside", "saas")
# What an image's name adds to the product's. Any other word makes it a tool for the product, as in `kafka-ui`.
_PACKAGING = frozenset(
    {"image", "version", "tag", "server", "cp", "stack", "ha", "local", "ce", "oss", "community", "enterprise"}
    | {"cluster", "alpine", "native", "docker", "db"}
)


def declared_type(label: str) -> str | None:
    """From a type field, such as `s3-bucket`, `Kafka topic` or `third-party API`."""
    words = words_in(label)
    if any(word in label.casefold() for word in _OUTSIDE):
        return "external"
    engines = [ENGINES.get(word) for word in words]
    nouns = ["host"] if words == ["server"] else [TYPE_NOUNS.get(word) for word in reversed(words)]
    # "Redis cluster" is a datastore, and "Kafka consumer" a service.
    ranked = [*(noun for noun in nouns[:1] if noun != "host"), *engines, *nouns]
    return next((type_ for type_ in ranked if type_ in _TYPES), None)


def suggested_type(name: str) -> str | None:
    """From the last word of a name, such as `orders-queue`."""
    return type_ if (type_ := _suggested(name)) in _TYPES else None


def image_type(image: str) -> str | None:
    """`datastore` or `topic` for a known product's image, also where a variable such as `${REDIS_IMAGE}` names it."""
    image = re.sub(r"\$\{\w+:?-([^${}]*)\}", r"\1", image)
    parts = image.partition("@")[0].split("/")
    parts[-1] = parts[-1].partition(":")[0]
    for part in reversed(parts):
        if words := [word for word in words_in(part) if word not in _PACKAGING]:
            type_ = ENGINES.get(words[0]) if len(words) == 1 else None
            return type_ if type_ != "host" else None
    return None
