import pytest

from graphmem import Claim


@pytest.fixture
def state():
    """Store facts written as "subject[:type] predicate object[:type]". The type is "service" unless given."""

    def store(client, *facts, at="2026-01-05", text="From the inventory.", **options):
        claims = []
        for fact in facts:
            subject, predicate, object_ = fact.split() if isinstance(fact, str) else fact
            (subject, _, subject_type), (object_, _, object_type) = subject.partition(":"), object_.partition(":")
            types = {"subject_type": subject_type or "service", "object_type": object_type or "service"}
            claims.append(Claim(subject=subject, predicate=predicate, object=object_, **types))
        return client.remember(text, claims=claims, occurred_at=at, **options)

    return store
