"""The entity type that a catalogue's own words point to."""

import re
import unicodedata

from graphmem_extractors._lexicon.kinds import ENGINES, EXTERNAL_ADJECTIVES, TYPE_NOUNS, WEAK_IN_NAMES
from graphmem_extractors._vocabulary import SYSTEM_TYPES

_TYPES = SYSTEM_TYPES | {"host"}
# What an image's name adds to the product's. Any other word makes it a tool for the product, as in `kafka-ui`.
_PACKAGING = frozenset(
    {"image", "version", "tag", "server", "cp", "stack", "ha", "local", "ce", "oss", "community", "enterprise"}
    | {"cluster", "alpine", "native", "docker", "db"}
)


def declared_type(label: str) -> str | None:
    """From a type field, such as `s3-bucket`, `Kafka topic` or `third-party API`."""
    words = _words(label)
    if any(word in label.casefold() for word in EXTERNAL_ADJECTIVES - {"hosted"}):
        return "external"
    engines = [ENGINES.get(word) for word in words]
    nouns = [TYPE_NOUNS.get(word) for word in reversed(words) if word not in ("server", "library") or len(words) == 1]
    # "Redis cluster" is a datastore, and "Kafka consumer" a service.
    ranked = [*(noun for noun in nouns[:1] if noun != "host"), *engines, *nouns]
    return None if words == ["library"] else next((type_ for type_ in ranked if type_ in _TYPES), None)


def suggested_type(name: str) -> str | None:
    """From the last word of a name, such as `orders-queue`."""
    last = next(reversed(_words(name)), "")
    type_ = ENGINES.get(last) or (None if last in WEAK_IN_NAMES else TYPE_NOUNS.get(last))
    return type_ if type_ in _TYPES else None


def image_type(image: str) -> str | None:
    """`datastore` or `topic` for a known product's image, also where a variable such as `${REDIS_IMAGE}` names it."""
    image = re.sub(r"\$\{\w+:?-([^${}]*)\}", r"\1", image)
    parts = image.partition("@")[0].split("/")
    parts[-1] = parts[-1].partition(":")[0]
    for part in reversed(parts):
        if words := [word for word in _words(part) if word not in _PACKAGING]:
            type_ = ENGINES.get(words[0]) if len(words) == 1 else None
            return type_ if type_ != "host" else None
    return None


def _words(text: str) -> list[str]:
    words = re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKC", text).casefold())
    return [word for word in words if not word.isdigit()]
