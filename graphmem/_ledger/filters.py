"""A `Selection` as an SQL condition on `memories m`."""

from graphmem._ledger.selection import Selection
from graphmem._ledger.sql import marks
from graphmem._wire.times import to_micros


def condition(selection: Selection) -> tuple[str, list[object]]:
    clauses = [f"m.status IN ({marks(len(selection.statuses))})"]
    parameters: list[object] = list(selection.statuses)
    tests: list[tuple[str, object]] = [(f"m.{column} = ?", value) for column, value in selection.equal.items()]
    tests += [("m.occurred_at >= ?", to_micros(selection.since)), ("m.occurred_at < ?", to_micros(selection.until))]
    has_label = "EXISTS (SELECT 1 FROM labels l WHERE l.ns = m.ns AND l.memory = m.number AND l.label = ?)"
    tests += [(has_label, label) for label in sorted(selection.labels)]
    for clause, value in tests:
        if value is not None:
            clauses.append(clause)
            parameters.append(value)
    if selection.entities is not None:
        listed = marks(len(selection.entities)) or "NULL"
        clauses.append(f"m.number IN (SELECT memory FROM mentions WHERE ns = m.ns AND entity IN ({listed}))")
        parameters += selection.entities
    if selection.numbers is not None:  # written out, as there may be more than a statement takes as parameters
        clauses.append(f"m.number IN ({','.join(map(str, sorted(selection.numbers))) or 'NULL'})")
    return " AND ".join(clauses), parameters
