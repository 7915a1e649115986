"""A table of services with their owners, dependencies and hosts."""

import re
from collections.abc import Iterator, Mapping, Sequence

from graphmem._documents.catalogues.entity_types import declared_type
from graphmem._documents.catalogues.entries import Link, Named, entry
from graphmem._documents.parsed import Chunk, Parsed
from graphmem._documents.rows.columns import Roles, Row, broken, is_blank, is_error, plain_name, several, unmarked
from graphmem_extractors._kinds import suggested_type

_ROLES = Roles(
    service="""service servicename services microservice component componentname application applicationname app appname
        system systemname name""",
    owner="owner owners ownedby owningteam ownerteam teamowner serviceowner team teamname squad maintainer maintainers",
    needs="dependson dependencies dependency deps requires uses calls upstream upstreams",
    needed_by="dependents dependants dependencyof usedby calledby consumers",
    host="host hosts hostname runson hostedon server servers cluster",
    type="type kind servicetype componenttype",
)
# Each role's predicate, and whether the row's service is the subject.
_RELATIONS = {
    "owner": ("owns", False),
    "needs": ("depends_on", True),
    "needed_by": ("depends_on", False),
    "host": ("runs_on", True),
}
_CATALOGUE_NAME = re.compile(r"service|system|component|application|apps|catalog|inventory|owner", re.IGNORECASE)
_UNDECIDED = frozenset({"tbd", "tbc", "todo", "unknown", "unowned", "unassigned", "nobody", "nothing", "na"})
_REMARK = re.compile(r" \([^()]*\)$")


def role_of(column: str) -> str | None:
    return _ROLES.of(column.rstrip("0123456789"))  # "Dependency 1", "Dependency 2"


def is_catalogue(columns: Sequence[str], name: str) -> bool:
    roles = set(map(role_of, columns))
    service = _ROLES.choose(columns).get("service")
    if service is None or not roles & _RELATIONS.keys():
        return False
    # A name and a team may as well be a list of people.
    return plain_name(service) != "name" or bool(roles & {"needs", "needed_by"} or _CATALOGUE_NAME.search(name))


def read_services(rows: Sequence[Row]) -> Parsed:
    chosen = _ROLES.choose(rows[0].values)
    failed = [row.line for row in rows if is_error(row.values[chosen["service"]])]
    for row in (row for row in rows if row.line not in failed):
        if is_blank(row.values[chosen["service"]]) and any(_values(row, role) for role in _RELATIONS):
            raise broken(row.line, "the row names no service; fill it in, also where cells were merged")
    named = [(_name(row.values[chosen["service"]]), row) for row in rows if not is_blank(row.values[chosen["service"]])]
    types = {name.casefold(): declared_type(row.values.get(chosen.get("type", ""), "")) for name, row in named}
    return Parsed(
        [_entry(name, row, chosen["service"], types) for name, row in named],
        warnings=tuple(
            f"line {line}: the service is a spreadsheet's error, so the row was left out" for line in failed
        ),
    )


def _entry(name: str, row: Row, name_column: str, types: Mapping[str, str | None]) -> Chunk:
    read = {name_column, *(column for role in _RELATIONS for column in _columns(row, role))}
    # A cell with a remark is kept as it was written, since the fact has only the name.
    details = {
        column: value
        for column, value in row.values.items()
        if not is_blank(value) and (column not in read or "(" in value)
    }
    return entry(
        Named(name, types.get(name.casefold()) or suggested_type(name)),
        "in the service catalogue",
        row.line,
        _links(name, row, types),
        details,
    )


def _links(name: str, row: Row, types: Mapping[str, str | None]) -> Iterator[Link]:
    this = Named(name, types.get(name.casefold()))
    for role, (predicate, is_subject) in _RELATIONS.items():
        for column, value in _values(row, role):
            # "Risk and Fraud" is one team, or one service if it has a row.
            joiners = " / " if role == "owner" else " (?:/|and|&|[+]) "
            for part in [value] if value.casefold() in types else re.split(joiners, value):
                other = Named(part, _type(part, role, column, types))
                yield Link(this, predicate, other) if is_subject else Link(other, predicate, this)


def _type(name: str, role: str, column: str, types: Mapping[str, str | None]) -> str | None:
    if role == "owner":  # a plain "owner" may be a person, unless a service has that name too
        is_team = re.search("team|squad", column, re.IGNORECASE) or suggested_type(name) == "team"
        is_team = is_team or name.casefold() in types
        return "team" if is_team else None
    return "host" if role == "host" else types.get(name.casefold())


def _columns(row: Row, role: str) -> list[str]:
    return [column for column in row.values if role_of(column) == role]


def _values(row: Row, role: str) -> list[tuple[str, str]]:
    cells = [
        (column, _name(value)) for column in _columns(row, role) for value in several(unmarked(row.values[column]))
    ]
    return [(column, name) for column, name in cells if name.casefold() not in _UNDECIDED and not is_blank(name)]


def _name(value: str) -> str:
    return _REMARK.sub("", " ".join(unmarked(value).split())).removeprefix("- ").removeprefix("and ")
