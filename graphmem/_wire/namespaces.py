"""Namespace names."""

import re

from graphmem.errors import InvalidArgumentError

_SEGMENT = r"\w[\w.@+:=-]*"
_NAME = re.compile(rf"{_SEGMENT}(?:/{_SEGMENT})*")
_MAX_CHARS = 200


def checked_namespace(name: object) -> str:
    if not isinstance(name, str) or len(name) > _MAX_CHARS or not _NAME.fullmatch(name):
        raise InvalidArgumentError(
            f"A namespace has up to {_MAX_CHARS} letters, digits and _ . @ + : = -, with / between its parts, "
            "such as acme/users/alex. Correct it.",
            "BAD_NAMESPACE",
        )
    return name
