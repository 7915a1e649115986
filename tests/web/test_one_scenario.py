"""Write, ask, correct, forget, and be refused another tenant's data: the same over each protocol."""

import asyncio
import re

import httpx
import httpx2
import mcp
import pytest
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_data_parts, new_data_part, new_message, new_text_part
from a2a.types import Role, SendMessageRequest
from a2a.utils.errors import A2AError
from mcp.client.streamable_http import streamable_http_client

import graphmem


class RefusedError(Exception):
    pass


class Grpc:
    def __init__(self, tenant, namespace):
        self.tenant, self.namespace = tenant, namespace

    def remember(self, text, *replaces):
        return self.send("remember", text, replaces=replaces).id

    def ask(self, question):
        return [answer.entity for answer in self.send("recall", question).answers]

    def forget(self, id_):
        self.send("forget", id_)

    def send(self, call, *arguments, **options):
        with graphmem.connect(self.tenant.server.address, namespace=self.namespace, token=self.tenant.token) as client:
            try:
                return getattr(client, call)(*arguments, **options)
            except graphmem.GraphmemError as error:
                raise RefusedError(error.reason) from None


class Http(Grpc):
    def remember(self, text, *replaces):
        return self.send("Remember", observations=[{"text": text, "replaces": replaces}])["results"][0]["id"]

    def ask(self, question):
        return [answer["entity"] for answer in self.send("Recall", query=question)["recall"]["answers"]]

    def forget(self, id_):
        self.send("Forget", ids=[id_])

    def send(self, call, **body):
        response = self.tenant.post(call, namespace=self.namespace, **body)
        if response.is_error:
            raise RefusedError(response.json()["reason"])
        return response.json()


class Mcp(Grpc):
    def remember(self, text, *replaces):
        return re.search("[0-9a-f]{16}", self.send("remember", text=text, replaces=" ".join(replaces)))[0]

    def ask(self, question):
        return re.findall('<answer entity="([^"]+)"', self.send("recall", query=question))

    def forget(self, id_):
        self.send("forget", id=id_)

    def send(self, tool, **arguments):
        result = self.with_session(lambda session: session.call_tool(tool, arguments))
        if result.is_error:
            raise RefusedError(result.content[0].text)
        return result.content[0].text

    def with_session(self, work):
        async def run():
            url = f"{self.tenant.url}/mcp?namespace={self.namespace}"
            async with (
                httpx2.AsyncClient(headers=self.tenant.headers, timeout=120) as http,
                mcp.Client(streamable_http_client(url, http_client=http)) as session,
            ):
                return await work(session)

        return asyncio.run(run())


class A2a(Grpc):
    def remember(self, text, *replaces):
        return self.send("remember", text, replaces=list(replaces))["results"][0]["id"]

    def ask(self, question):
        return [answer["entity"] for answer in self.send("recall", question, limit=3)["recall"]["answers"]]

    def forget(self, id_):
        self.send("forget", id_)

    def send(self, skill, text, **arguments):
        async def run():
            data = new_data_part({"skill": skill, "namespace": self.namespace, **arguments})
            message = new_message([new_text_part(text), data], role=Role.ROLE_USER)
            async with httpx.AsyncClient(headers=self.tenant.headers, timeout=120) as http:
                client = await create_client(self.tenant.url, ClientConfig(httpx_client=http))
                (reply,) = [each async for each in client.send_message(SendMessageRequest(message=message))]
                return get_data_parts(reply.message.parts)[0]

        try:
            return asyncio.run(run())
        except A2AError as error:
            raise RefusedError(error.message) from None


@pytest.mark.parametrize("protocol", [Grpc, Http, Mcp, A2a])
def test_the_scenario(protocol, tenant, new_tenant):
    agent, question = protocol(tenant, tenant.namespace), "Who owns geo-cache?"
    wrong = agent.remember("Team Ash owns geo-cache.")
    assert agent.ask(question) == ["Team Ash"]
    right = agent.remember("Team Oak owns geo-cache.", wrong)
    assert agent.ask(question) == ["Team Oak"]
    agent.forget(right)
    assert [(memory.id, memory.author) for memory in tenant.owner.memories()] == [(wrong, tenant.namespace)]

    stranger = protocol(new_tenant(), tenant.namespace)
    with pytest.raises(RefusedError, match="PERMISSION_DENIED"):
        stranger.ask(question)
    with pytest.raises(RefusedError):
        stranger.forget(wrong)
    audit = [(entry.who, entry.call, entry.outcome) for entry in tenant.owner.admin.audit()]
    assert {(tenant.namespace, "Forget", "ok"), (stranger.tenant.namespace, "Recall", "PERMISSION_DENIED")} < {*audit}
    assert tenant.owner.get(wrong)


@pytest.mark.parametrize(("role", "may_write"), [("read", False), ("write", True)])
def test_mcp_offers_what_the_token_allows_and_never_reads_the_servers_files(new_tenant, role, may_write):
    names = {tool.name for tool in Mcp(new_tenant(role), "").with_session(lambda s: s.list_tools()).tools}
    assert ("recall" in names, "remember" in names, "ingest" in names) == (True, may_write, False)


def test_a2a_hands_over_a_task_with_its_sources(tenant):
    tenant.owner.remember("The move of geo-cache is waiting for new disks.", source="ticket-7")
    tenant.owner.threads.append("move", "Step two is done.")
    handed = A2a(tenant, "").send("handover", "Finish the move of geo-cache.", thread="move")
    assert "Step two is done." in handed["text"] and handed["memories"][0]["source"] == "ticket-7"
    with pytest.raises(RefusedError, match="one of recall"):
        A2a(tenant, "").send("dance", "Now.")
