"""Facts as rows, and rows as data frames."""

from collections.abc import Iterable, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any

from graphmem.errors import FailedPreconditionError
from graphmem.types import Evidence, Fact

if TYPE_CHECKING:
    from pandas import DataFrame

TIME = "datetime64[us, UTC]"  # nanoseconds would end in 2262, and a fact may hold for longer
TRIPLE = ("subject", "predicate", "object")
CITATION = ("sentence", "source", "line", "page")
DETAILS = ("valid_from", "valid_to", *CITATION, "confidence", "contested", "trust", "recorded_at", "memory_id")

_DTYPES = {
    **dict.fromkeys(("valid_from", "valid_to", "recorded_at", "at", "last_stated", "since"), TIME),
    **dict.fromkeys(("line", "page"), "Int64"),
    **dict.fromkeys(("hops", "size", "community", "facts", "dependents", "takes_down", "days"), "int64"),
    **dict.fromkeys(("name_facts", "of_facts"), "int64"),
    "confidence": "float64",
    "contested": "bool",
}


def load_pandas() -> ModuleType:
    try:
        import pandas
    except ImportError:
        raise FailedPreconditionError(
            "Data frames need pandas. Install graphmem's extra `explore`.", "EXTRA_MISSING"
        ) from None
    module: ModuleType = pandas
    return module


def frame(rows: Iterable[Mapping[str, Any]], columns: Sequence[str], *, untyped: Sequence[str] = ()) -> "DataFrame":
    """A frame with no rows has the same columns and types as any other."""
    pandas, listed = load_pandas(), list(rows)
    types = _DTYPES | dict.fromkeys(untyped, object)
    return pandas.DataFrame(
        {name: pandas.Series([row[name] for row in listed], dtype=types.get(name, object)) for name in columns}
    )


def citation(evidence: Sequence[Evidence]) -> dict[str, Any]:
    return {name: getattr(evidence[0], name) if evidence else None for name in (*CITATION, "memory_id")}


def fact_row(fact: Fact) -> dict[str, Any]:
    return {**vars(fact), **citation(fact.evidence)}


def in_order(facts: Iterable[Fact]) -> list[Fact]:
    """By name, since the store's order within one date differs from store to store."""
    return sorted(
        facts, key=lambda fact: (fact.subject, fact.predicate, fact.object, fact.subject_type, fact.object_type)
    )
