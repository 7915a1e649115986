import asyncio
import inspect

import pytest

import graphmem


def methods(value):
    return {name for name, member in inspect.getmembers(value, inspect.ismethod) if not name.startswith("_")}


def test_the_twin_has_every_method(embedded, tmp_path):
    twin = graphmem.aio.open(tmp_path / "store")
    assert methods(twin) == methods(embedded)
    assert methods(twin.admin) == methods(embedded.admin)
    assert methods(twin.threads) == methods(embedded.threads)
    asyncio.run(twin.close())


@pytest.mark.parametrize("mode", ["embedded", "grpc"])
def test_concurrent_calls_store_iterate_and_raise(mode, tmp_path, server_address):
    async def scenario():
        opening = (
            graphmem.aio.open(tmp_path) if mode == "embedded" else graphmem.aio.connect(server_address, timeout=300)
        )
        async with await opening as client:
            memory = client.with_namespace("async")
            texts = ["fare-rules depends on geo-cache.", "ticket-web calls fare-rules."]
            await asyncio.gather(*map(memory.remember, texts))
            with pytest.raises(graphmem.NotFoundError):
                await memory.get("no-such-id")
            return await memory.impact("geo-cache"), [fact async for fact in memory.facts()]

    result, facts = asyncio.run(scenario())
    assert [answer.entity for answer in result.answers] == ["fare-rules", "ticket-web"]
    assert len(facts) == 2
