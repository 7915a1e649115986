"""A coding agent's day, through the official MCP client, in two editor windows on one store."""

import re
import sys
from xml.etree import ElementTree

import mcp
import pytest

RUNBOOK = """# Releasing

## Prepare

1. Freeze the main branch, and wait for the running builds.
2. Tag the commit with the new version.

## Rollback

Point the alias at the previous image, and tell the channel.
"""


@pytest.fixture
def anyio_backend():
    return "asyncio"


def window(project):
    arguments = ["-m", "graphmem", "mcp", "--store", str(project / ".graphmem"), "--allow-writes"]
    return mcp.Client(mcp.StdioServerParameters(command=sys.executable, args=arguments, cwd=project))


async def call(session, tool, **arguments):
    result = await session.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text


async def items(session, tool, **arguments):
    return list(ElementTree.fromstring(await call(session, tool, **arguments)).iter("item"))


def id_in(reply):
    return re.search(r"[0-9a-f]{16}", reply)[0]


@pytest.mark.anyio
async def test_a_day(tmp_path):
    (tmp_path / "releasing.md").write_text(RUNBOOK)
    async with window(tmp_path) as second:
        async with window(tmp_path) as first:
            await call(first, "remember", text="We use npm", kind="convention")
            assert "We use npm" in await call(second, "remember", text="We switched from npm to pnpm", kind="decision")
            found = await items(first, "recall", query="Which package manager do we use?")
            assert [(i.text, bool(i.get("superseded"))) for i in found[:2]] == [
                ("We switched from npm to pnpm", False),
                ("We use npm", True),
            ]
            await call(first, "remember", text="shared-redis is down")
            await call(first, "remember", text="shared-redis is healthy again")

        assert "healthy" in (await items(second, "recall", query="Is shared-redis down?"))[0].text
        old = id_in(await call(second, "remember", text="Reviews need two approvals.", kind="convention"))
        assert "two approvals" in await call(second, "remember", text="One is enough for a merge.", replaces=old)
        assert "Redacted" in await call(second, "remember", text="Staging is at https://ci:hunter2xy@stage/main.")

        await call(second, "ingest", path=".")
        hit = next(i for i in await items(second, "recall", query="tag the commit") if "Freeze" in i.text)
        assert "previous image" in await call(second, "get", id=hit.get("id"), part="next")
        assert len(await items(second, "get", id=hit.get("id"), part="page")) == 2

        await call(second, "remember", text="Tests sit beside the code.", kind="convention", key="layout")
        await call(second, "pin", id=id_in(await call(second, "remember", text="Sign commits.", kind="episodic")))
        briefing = await call(second, "context")
        assert all(words in briefing for words in ("Sign commits", "beside the code", "pnpm", "Freeze the main"))
        assert not any(words in briefing for words in ("We use npm", "two approvals", "is down"))
        assert "beside the code" in await call(second, "get", key="layout")
        assert "beside the code" in await call(second, "recall", kind="convention")

        await call(second, "remember", text="kiosk-ui depends on seat-map.")
        assert "retracted: 1" in await call(second, "forget", fact=["kiosk-ui", "depends_on", "seat-map"])
