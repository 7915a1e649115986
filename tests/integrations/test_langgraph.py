import asyncio
import json
import uuid

import pytest
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.base import GetOp, PutOp
from langgraph.store.memory import InMemoryStore
from langmem import create_manage_memory_tool, create_search_memory_tool

import graphmem
from graphmem.integrations.langgraph import GraphmemStore

ITEMS = {
    (("users", "al"), "tea"): {"text": "Likes green tea", "topic": "food", "stars": 5, "by": {"app": "web"}},
    (("users", "al"), "bike"): {"text": "Rides a red bike", "topic": "travel", "stars": 2, "tags": ["a", "b"]},
    (("users", "al", "work"), "desk"): {"text": "Sits by the window", "topic": "office", "stars": 3.0},
    (("users", "alex"), "tea"): {"text": "Hates black tea", "topic": "food", "stars": 1},
    (("teams", "work"), "rota"): {"text": "Takes turns on call", "topic": "office", "stars": 4},
}


@pytest.fixture
def store(graphmem_client):
    return GraphmemStore(graphmem_client)


@pytest.fixture(scope="module")
def filled(quick_server):
    """Ours over gRPC, and LangGraph's own as the reference, holding the same items."""
    with graphmem.connect(quick_server, namespace="langgraph") as client:
        client.remember("Green tea, but not an item of the store.", kind="langgraph", claims=[])
        stores = GraphmemStore(client), InMemoryStore()
        for each in stores:
            each.batch(PutOp(namespace, key, value) for (namespace, key), value in ITEMS.items())
        yield stores


def keys(items):
    return [item.key for item in items]


@pytest.mark.parametrize("prefix", [(), ("users",), ("users", "al"), ("user",), ("users", "*")])
@pytest.mark.parametrize(
    "wanted",
    [
        None,
        {"topic": "food"},
        {"stars": 3},
        {"stars": {"$gt": 1, "$lte": 4}, "topic": {"$ne": "travel"}},
        {"by": {"app": "web"}},
        {"tags": ["a", "b"]},
        {"by": None},
    ],
)
def test_a_search_finds_what_langgraphs_own_store_finds(filled, prefix, wanted):
    ours, theirs = ({(i.namespace, i.key): i.value for i in each.search(prefix, filter=wanted)} for each in filled)
    assert ours == theirs


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"prefix": ("users", "al")},
        {"prefix": ("*", "al")},
        {"suffix": ("work",)},
        {"prefix": ("users",), "suffix": ("*", "work")},
        {"max_depth": 1},
        {"limit": 2, "offset": 1},
    ],
)
def test_namespaces_are_listed_as_langgraphs_own_store_lists_them(filled, options):
    ours, theirs = filled
    assert ours.list_namespaces(**options) == theirs.list_namespaces(**options)


def test_a_query_ranks_within_the_prefix_and_the_filter(filled):
    store, _ = filled
    best = store.search(("users", "al"), query="green tea")[0]
    assert (best.namespace, best.key, best.score > 0) == (("users", "al"), "tea", True)
    assert [i.namespace for i in store.search((), query="green tea", filter={"stars": {"$lt": 2}}, limit=1)] == [
        ("users", "alex")
    ]


@pytest.mark.parametrize("query", [None, "green tea window bike call"])
def test_pages_follow_one_another(filled, query):
    store, _ = filled
    pages = [item for offset in (0, 2, 4, 6) for item in store.search((), query=query, limit=2, offset=offset)]
    assert pages == store.search((), query=query)
    assert len(pages) == len(ITEMS)


def test_a_comparison_skips_items_without_the_field_and_an_unknown_operator_is_refused(filled):
    store, _ = filled
    assert store.search((), filter={"absent": {"$gt": 1}}) == []
    with pytest.raises(ValueError, match="operator"):
        store.search((), filter={"stars": {"$near": 1}})


def test_any_labels_and_keys_round_trip_and_stay_apart(store):
    places = [
        (("a/b",), "c"),
        (("a", "b"), "c"),
        (("a",), "b/c"),
        (("A",), "b/c"),
        (("名前 🙂", "' OR 1=1 --", "*", " "), ""),
        (("x" * 2_000,), "k\0\n" * 1_000),
        (tuple(map(str, range(150))), "deep"),
    ]
    for number, (namespace, key) in enumerate(places):
        store.put(namespace, key, {"n": number}, index=False)
    for number, (namespace, key) in enumerate(places):
        item = store.get(namespace, key)
        assert (item.namespace, item.key, item.value) == (namespace, key, {"n": number})
    assert store.list_namespaces() == sorted(namespace for namespace, _ in places)
    assert store.search((*map(str, range(100)), "other")) == []


@pytest.mark.parametrize(
    "value",
    [{}, {"a": [3, 3.0, None, True, 2**70], "b": {"": "nul \0"}, "langgraph": " "}, {"blob": "é\0 " * 8_000, "t": "x"}],
    ids=["empty", "odd", "large"],
)
def test_values_round_trip_exactly(store, value):
    store.put(("n",), "k", value)
    assert json.dumps(store.get(("n",), "k").value, sort_keys=True) == json.dumps(value, sort_keys=True)


def test_a_value_that_is_not_json_is_refused(store):
    with pytest.raises(graphmem.InvalidArgumentError, match="JSON"):
        store.put(("n",), "k", {"a": {1, 2}})


def test_a_put_replaces_the_item_and_a_delete_leaves_no_old_version(store, graphmem_client):
    store.put(("n",), "k", {"text": "Drinks tea"})
    first = store.get(("n",), "k")
    for text in ("Drinks coffee", "Drinks water", "Drinks water"):
        store.put(("n",), "k", {"text": text})
    (item,) = store.search(("n",), query="Drinks tea")
    assert item.value == {"text": "Drinks water"}
    assert first.created_at == item.created_at < item.updated_at
    store.delete(("n",), "k")
    store.delete(("n",), "never stored")
    assert (store.get(("n",), "k"), store.list_namespaces(), list(graphmem_client.memories())) == (None, [], [])


def test_index_chooses_what_a_query_can_find(store):
    store.put(("n",), "hidden", {"text": "walrus"}, index=False)
    store.put(("n",), "in the body", {"title": "pelican", "body": "walrus"}, index=["title"])
    store.put(("n",), "in the title", {"title": "walrus", "body": "pelican"}, index=["title"])
    assert keys(store.search(("n",), query="walrus")) in (["in the title"], ["in the title", "in the body"])
    assert keys(store.search(("n",))) == ["in the title", "in the body", "hidden"]


def test_an_item_goes_when_its_ttl_ends_and_no_older_value_returns(store, graphmem_clock):
    for key, ttls in {"short": (None, 600, 600, 5), "lasting": (5, 5, None)}.items():
        for ttl in ttls:
            store.put(("n",), key, {"a": 1}, index=False, ttl=ttl)
    graphmem_clock.advance(minutes=60)
    assert store.get(("n",), "short") is None
    assert keys(store.search(("n",))) == ["lasting"]


def test_reading_renews_a_ttl_unless_told_not_to(store, graphmem_client):
    store.put(("n",), "k", {"a": 1}, index=False, ttl=60)
    expiries = [next(graphmem_client.memories()).expires_at]
    for refresh in (False, True):
        store.get(("n",), "k", refresh_ttl=refresh)
        expiries.append(next(graphmem_client.memories()).expires_at)
    assert expiries[0] == expiries[1] < expiries[2]


def test_an_async_batch_runs_in_order(store):
    put, get, delete = PutOp(("n",), "k", {"a": 1}, index=False), GetOp(("n",), "k"), PutOp(("n",), "k", None)
    results = asyncio.run(store.abatch([get, put, get, delete, get]))
    assert [result and result.value for result in results] == [None, None, {"a": 1}, None, None]


def test_langmems_tools_work_in_a_graph_and_feed_the_fact_graph(store, graphmem_client):
    namespace = ("memories", "{user}")
    tools = ToolNode([create_manage_memory_tool(namespace), create_search_memory_tool(namespace)])
    graph = StateGraph(MessagesState).add_node("tools", tools).add_edge(START, "tools").compile(store=store)

    def call(tool, user="alex", **arguments):
        message = {"role": "ai", "content": "", "tool_calls": [{"name": tool, "args": arguments, "id": "1"}]}
        return graph.invoke({"messages": [message]}, {"configurable": {"user": user}})["messages"][-1].content

    def found(query, user="alex"):
        return [each["value"]["content"] for each in json.loads(call("search_memory", user, query=query))]

    id_ = str(uuid.UUID(call("manage_memory", content="Alex prefers dark mode.").split()[-1]))
    call("manage_memory", content="fare-rules depends on geo-cache.")
    assert found("dark mode")[0] == "Alex prefers dark mode."
    assert found("dark mode", user="sam") == []
    assert [answer.entity for answer in graphmem_client.recall("What depends on geo-cache?").answers] == ["fare-rules"]
    call("manage_memory", action="update", id=id_, content="Alex prefers light mode.")
    assert [text for text in found("dark mode") if "mode" in text] == ["Alex prefers light mode."]
    call("manage_memory", action="delete", id=id_)
    assert not [text for text in found("mode") if "mode" in text]
