"""What the settings ask of each kind of memory: a lifetime, and a schema for its state."""

import json
from collections.abc import Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from graphmem._settings.schema import Settings
from graphmem.errors import InvalidArgumentError

_LONGEST_DAYS = 1_000_000


class Kinds:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._validators = {name: _validator(name, kind.schema) for name, kind in settings.kinds.items() if kind.schema}

    def expiry(self, kind: str, now: datetime) -> datetime | None:
        days = self._settings.kind(kind).lifetime_days
        return now + timedelta(days=min(days, _LONGEST_DAYS)) if days else None

    def check_state(self, kind: str, metadata: Mapping[str, Any]) -> None:
        if kind not in self._validators:
            return
        from referencing.exceptions import Unresolvable

        try:
            error = next(self._validators[kind].iter_errors(metadata), None)
        except Unresolvable:
            raise InvalidArgumentError(
                f"kinds.{kind}.schema has a $ref outside itself. Inline it.", "BAD_SETTING"
            ) from None
        if error is not None:
            # The library's own message would quote the value.
            rule = f"{error.validator}: {json.dumps(error.validator_value)[:200]}"
            raise InvalidArgumentError(
                f"The metadata of a {kind} memory breaks its schema at {error.json_path} ({rule}). Correct it.",
                "SCHEMA_VIOLATION",
            )


def _validator(kind: str, source: str) -> Any:
    import jsonschema
    from referencing import Registry

    try:
        schema = json.loads(source if source.lstrip().startswith("{") else Path(source).expanduser().read_bytes())
        validator_type = jsonschema.validators.validator_for(schema)
        validator_type.check_schema(schema)
    except (OSError, ValueError, TypeError, jsonschema.SchemaError) as error:
        raise InvalidArgumentError(
            f"kinds.{kind}.schema is neither a JSON Schema nor the path of one ({type(error).__name__}). Correct it.",
            "BAD_SETTING",
        ) from None
    return validator_type(schema, registry=Registry())  # an empty registry: no $ref is ever fetched
