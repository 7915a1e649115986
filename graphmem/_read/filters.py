"""Checks a caller's `Filter`, and resolves the entity that it names."""

from graphmem._ledger.records import SEARCHABLE, STATUSES, labels_of
from graphmem._ledger.selection import COLUMNS, Selection
from graphmem._read.conditions import compiled, has_operators
from graphmem._read.directory import LedgerDirectory
from graphmem._wire.times import checked_time
from graphmem.errors import InvalidArgumentError
from graphmem.types import Filter


def select(given: Filter | None, directory: LedgerDirectory, statuses: tuple[str, ...] = SEARCHABLE) -> Selection:
    given = given or Filter()
    if given.status not in (None, *STATUSES):
        raise InvalidArgumentError(f"A filter's status must be one of {', '.join(STATUSES)}.")
    conditions = {name: value for name, value in (given.metadata or {}).items() if has_operators(name, value)}
    equal = {name: value for name, value in (given.metadata or {}).items() if name not in conditions}
    return Selection(
        statuses=(given.status,) if given.status else statuses,
        equal={column: value for column in COLUMNS if (value := getattr(given, column)) is not None},
        labels=frozenset(labels_of(given.tags, equal)),
        numbers=directory.session.memories.meeting(compiled(conditions)) if conditions else None,
        since=checked_time(given.since, "since"),
        until=checked_time(given.until, "until"),
        entities=None if given.entity is None else tuple(entity.key for entity in directory.named(given.entity)),
    )
