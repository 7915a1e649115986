import pytest

import graphmem

CHATTER = [
    f"The {thing} {event}."
    for thing in ("office printer", "staff kitchen", "quarterly report", "visitor badge", "bike shed", "wall clock")
    for event in ("was moved upstairs", "needs a new label", "looks better in green", "is nobody's favourite")
]


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    with graphmem.open(tmp_path_factory.mktemp("retrieval") / "s") as opened:
        yield opened


@pytest.fixture
def memory(store, request):
    """A namespace with some unrelated notes in it, so that a test cannot pass for want of rivals."""
    client = store.with_namespace(f"t{abs(hash(request.node.nodeid))}")
    client.remember_many([graphmem.Observation(text, claims=[]) for text in CHATTER])
    return client


@pytest.fixture
def found(memory):
    """The texts that a question finds, best first."""
    return lambda question, **options: [hit.memory.text for hit in memory.recall(question, **options).hits]
