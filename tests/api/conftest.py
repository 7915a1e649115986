from datetime import UTC, datetime

import pytest

from graphmem import Claim


@pytest.fixture
def state(client):
    """Remember "subject predicate object" statements as one memory with explicit claims, and return its id."""

    def remember(*statements, at=None, valid_from=None, valid_to=None, text=None, **options):
        claims = [
            Claim(subject=s, predicate=p, object=o, valid_from=valid_from, valid_to=valid_to)
            for s, p, o in map(str.split, statements)
        ]
        return client.remember(text or " and ".join(statements) + ".", claims=claims, occurred_at=at, **options).id

    return remember


@pytest.fixture
def held(client):
    """The facts that a query gives, as sorted "subject predicate object" statements."""
    return lambda **query: sorted(f"{f.subject} {f.predicate} {f.object}" for f in client.facts(**query))


@pytest.fixture
def history(client):
    """Every fact, oldest first, as (subject, first day, day that it ended)."""

    def day(moment: datetime | None):
        return moment and moment.astimezone(UTC).date().isoformat()

    return lambda **query: [
        (f.subject, day(f.valid_from), day(f.valid_to)) for f in client.facts(history=True, **query)
    ]


@pytest.fixture
def write(tmp_path):
    """Write a file in the folder `tmp_path / "docs"`, and return that folder."""

    def write_file(name, content):
        path = tmp_path / "docs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "docs"

    return write_file
