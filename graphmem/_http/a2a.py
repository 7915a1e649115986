"""A2A, on the official SDK. Each skill answers at once with a message, so no task is kept for anyone else to find."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple

from a2a import types
from a2a.helpers import get_data_parts, get_message_text, new_data_part, new_message, new_text_part
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import DefaultServerCallContextBuilder, create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.utils.errors import InternalError, InvalidParamsError, InvalidRequestError
from google.protobuf.json_format import MessageToDict
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from graphmem._http.visit import Visit, visit_of
from graphmem._mcp import replies
from graphmem._wire.as_json import from_json, to_json
from graphmem._wire.chats import with_whole_numbers
from graphmem._wire.codec import decode
from graphmem._wire.methods import METHODS
from graphmem.errors import GraphmemError, InvalidArgumentError
from graphmem.types import Recall, Remembered

CARD = "/.well-known/agent-card.json"
_PATH = "/a2a"
_BUDGET = 1_500  # tokens


class _Skill(NamedTuple):
    call: str
    request: Callable[[str, dict[str, Any]], dict[str, Any]]  # from the message's text, and its other arguments
    in_words: Callable[[Any], str]
    about: str
    example: str


_SKILLS = {
    "recall": _Skill(
        "Recall",
        lambda text, more: {"query": text, **more},
        lambda response: replies.of_recall(decode(Recall, response.recall)),
        "Answers a question from memory, with the source of each step. It is the skill of a message that names none.",
        "What breaks if geo-cache goes down?",
    ),
    "remember": _Skill(
        "Remember",
        lambda text, more: {"observations": [{"text": text, **more}]},
        lambda response: replies.of_remembered(decode(Remembered, response.results[0])),
        "Keeps the text. To correct a memory, give its id in the list `replaces`.",
        "Team Oak took over geo-cache.",
    ),
    "handover": _Skill(
        "GetContext",
        lambda text, more: {"query": text or None, "budget": _BUDGET, **more},
        lambda response: response.text or replies.NOTHING,
        "Gives all that an agent needs to take over a task: what bears on the text, and the latest of a `thread`.",
        "Finish the move of geo-cache.",
    ),
    "forget": _Skill(
        "Forget",
        lambda text, more: {"ids": text.split(), **more},
        lambda response: f"Memories forgotten: {response.count}.",
        "Deletes the memories with these ids, for good.",
        "5aa50a7065779c95",
    ),
}
_BY_NAME = {method.name: method for method in METHODS.values()}


def routes(*, is_behind_tls: bool) -> list[Route]:
    async def card(request: Request) -> Response:
        url = request.url.replace(path=_PATH, query="", scheme="https" if is_behind_tls else request.url.scheme)
        response: Response = await create_agent_card_routes(_card(str(url)))[0].endpoint(request)
        return response

    handler = _Handler(None, InMemoryTaskStore(), _card(_PATH))  # type: ignore[arg-type]
    return [Route(CARD, card), *create_jsonrpc_routes(handler, _PATH, _WithVisit(), enable_v0_3_compat=True)]


def _card(url: str) -> types.AgentCard:
    bearer = types.SecurityScheme(http_auth_security_scheme=types.HTTPAuthSecurityScheme(scheme="bearer"))
    return types.AgentCard(
        name="graphmem",
        description='Long-term memory. Name a skill and its arguments in a data part, such as {"skill": "remember"}.',
        version=version("graphmem"),
        supported_interfaces=[
            types.AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version=each) for each in ("1.0", "0.3")
        ],
        capabilities=types.AgentCapabilities(streaming=False, push_notifications=False),
        security_schemes={"token": bearer},
        security_requirements=[types.SecurityRequirement(schemes={"token": types.StringList()})],
        default_input_modes=["text/plain", "application/json"],
        default_output_modes=["text/plain", "application/json"],
        skills=[
            types.AgentSkill(id=name, name=name, description=each.about, tags=["memory"], examples=[each.example])
            for name, each in _SKILLS.items()
        ],
    )


class _WithVisit(DefaultServerCallContextBuilder):
    def build(self, request: Request) -> ServerCallContext:
        context = super().build(request)
        context.state["visit"] = visit_of(request)
        return context


class _Handler(DefaultRequestHandler):
    async def on_message_send(self, params: types.SendMessageRequest, context: ServerCallContext) -> types.Message:
        visit: Visit = context.state["visit"]
        try:
            return await visit.run(partial(_reply, params, visit))
        except GraphmemError as error:
            is_ours = error.retryable or error._status == "INTERNAL"
            kind = InvalidParamsError if isinstance(error, InvalidArgumentError) else InvalidRequestError
            raise (InternalError if is_ours else kind)(f"{error.reason}: {error}", {"reason": error.reason}) from None


def _reply(params: types.SendMessageRequest, visit: Visit) -> types.Message:
    message, metadata = params.message, MessageToDict(params.metadata) | MessageToDict(params.message.metadata)
    given: dict[str, Any] = {name: metadata[name] for name in ("skill", "namespace") if name in metadata}
    for part in get_data_parts(message.parts):
        exact = with_whole_numbers(part)
        given |= exact if isinstance(exact, dict) else {"skill": None}
    skill = _SKILLS.get(str(given.pop("skill", "recall")))
    if skill is None:
        raise InvalidArgumentError(f"A data part is an object, and its skill is one of {', '.join(_SKILLS)}.")
    namespace = visit.client(given.pop("namespace", params.tenant)).namespace
    fields = {**skill.request(get_message_text(message), given), "namespace": namespace}
    response = visit.send(skill.call, partial(from_json, _BY_NAME[skill.call].input_type, fields))
    parts = [new_text_part(skill.in_words(response)), new_data_part(to_json(response))]
    return new_message(parts, context_id=message.context_id or None)
