"""The OpenAI Agents SDK and Google's ADK, each run for real on a scripted model."""

import asyncio

import agents
from google.adk.agents import LlmAgent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.adk.tools import load_memory
from google.genai.types import Content, FunctionCall, Part
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText

from graphmem.integrations.adk import GraphmemMemoryService
from graphmem.integrations.openai_agents import GraphmemSession

agents.set_tracing_disabled(True)


class Scripted(agents.Model):
    """Calls its tool once, and then says "Noted."."""

    def __init__(self):
        self.given = []

    async def get_response(self, system_instructions, input, *_, **__):
        self.given.append(input)
        text = ResponseOutputText(type="output_text", text="Noted.", annotations=[])
        said = ResponseOutputMessage(id="m", type="message", role="assistant", status="completed", content=[text])
        call = ResponseFunctionToolCall(type="function_call", call_id="c", name="weather", arguments="{}")
        return agents.ModelResponse([said if self.given[1:] else call], agents.Usage(), None)

    def stream_response(self, *_, **__):
        raise NotImplementedError


def test_an_openai_session_keeps_the_conversation_and_remembers_what_lasts(graphmem_client):
    @agents.function_tool
    def weather() -> str:
        return "I live in Oslo."

    async def talk():
        model = Scripted()
        agent = agents.Agent(name="helper", model=model, tools=[weather])
        first = await agents.Runner.run(agent, "I live in Tartu.", session=GraphmemSession(graphmem_client, "s"))
        session = GraphmemSession(graphmem_client, "s")
        assert isinstance(session, agents.Session) and await session.get_items() == first.to_input_list()
        await agents.Runner.run(agent, "I'm allergic to walnuts.", session=session)
        assert model.given[-1][:4] == first.to_input_list() and len(await session.get_items(limit=2)) == 2
        assert {line.value for line in graphmem_client.profile().lines} == {"Tartu", "walnuts"}

        await session.pop_item()
        assert (await session.pop_item())["content"] == "I'm allergic to walnuts."
        assert await session.get_items() == first.to_input_list()
        assert "walnuts" not in repr((graphmem_client.threads.read("s"), graphmem_client.profile()))
        await session.clear_session()
        assert await session.pop_item() is None and not list(graphmem_client.memories())

    asyncio.run(talk())


class Looking(BaseLlm):
    """Looks a question up in memory, and repeats what it finds."""

    async def generate_content_async(self, llm_request, stream=False):
        last = llm_request.contents[-1].parts[0]
        if last.text and last.text.endswith("?"):
            part = Part(function_call=FunctionCall(name="load_memory", args={"query": last.text}))
        else:
            part = Part(text=str(last.function_response.response) if last.function_response else "Noted.")
        yield LlmResponse(content=Content(role="model", parts=[part]))


def test_an_adk_agent_finds_an_earlier_session_of_its_own_user_only(graphmem_client):
    service, sessions = GraphmemMemoryService(graphmem_client), InMemorySessionService()
    agent = LlmAgent(name="helper", model=Looking(model="scripted"), tools=[load_memory])
    runner = Runner(app_name="shop", agent=agent, session_service=sessions, memory_service=service)

    async def say(user, text):
        id_ = (await sessions.create_session(app_name="shop", user_id=user)).id
        message = Content(role="user", parts=[Part(text=text)])
        events = [event async for event in runner.run_async(user_id=user, session_id=id_, new_message=message)]
        return await sessions.get_session(app_name="shop", user_id=user, session_id=id_), events[-1].content.parts[
            0
        ].text

    async def talk():
        for text in ("I live in Tartu.", "We moved to Porto last week."):
            session, _ = await say("ana/b", text)
            await service.add_session_to_memory(session)
            await service.add_session_to_memory(session)
        (_, own), (_, others) = await say("ana/b", "Where do I live?"), await say("ana", "Where do I live?")
        assert "Porto" in own and "Tartu" not in own and "Porto" not in others
        assert {memory.sightings for memory in service.client_for("shop", "ana/b").memories()} == {1}

    asyncio.run(talk())
