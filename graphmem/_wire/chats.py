"""Turns messages, as OpenAI's and Anthropic's APIs take them, into observations."""

import json
import string
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct

from graphmem._wire import limits
from graphmem._wire.codec import field
from graphmem._wire.digests import digest
from graphmem.errors import InvalidArgumentError
from graphmem.v1 import memory_pb2 as pb
from graphmem_extractors._people import USER

CHAT_TURN = "graphmem-chat:"  # opens a turn's request id, which `_write/continuing.py` completes
ASSISTANT, TOOL = "assistant", "tool"
_SPEAKERS = {
    **dict.fromkeys(("user", "human"), USER),
    **dict.fromkeys(("assistant", "model", "ai"), ASSISTANT),
    **dict.fromkeys(("tool", "function"), TOOL),
    **dict.fromkeys(("system", "developer"), ""),  # the application's own words
}
_TEXTS = ("text", "input_text", "output_text", "refusal")
_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use", "function_call", "function")
_RESULTS = ("tool_result", "mcp_tool_result", "function_call_output")
_BINARY = ("image", "image_url", "input_image", "input_audio", "document", "file", "input_file")
_SHORT_REPLY = 8  # words
_QUESTION_CHARS = 300
_TOOL_CHARS = 4_000
_IN_A_SECRET = "".join(set(string.printable) - set(string.whitespace + '"{}[],'))


class Part(NamedTuple):
    speaker: str
    text: str
    is_tool_call: bool = False


def to_structs(messages: Iterable[Any]) -> list[Struct]:
    """The SDKs' own objects will do as well as dicts."""
    if isinstance(messages, str | Mapping) or not isinstance(messages, Iterable):
        raise InvalidArgumentError(f"messages takes a list, not {type(messages).__name__}. Wrap it in [].")
    structs = []
    for message in messages:
        structs.append(struct := Struct())
        try:
            struct.update(_plain(message))
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            raise _malformed(len(structs)) from None
    return structs


def as_remember_request(chat: pb.RememberChatRequest) -> pb.RememberRequest:
    if not chat.thread.strip():
        raise InvalidArgumentError("The thread's id is empty. Give one.")
    limits.at_most(len(chat.messages), limits.BATCH, "The number of messages", "Send only the latest.")
    parts = []
    for number, message in enumerate(chat.messages, 1):
        try:
            parts += parts_of(MessageToDict(message), chat.user or USER)
        except (ValueError, TypeError, AttributeError, KeyError):
            raise _malformed(number) from None
    request, at = pb.RememberRequest(namespace=chat.namespace), field(chat, "occurred_at")
    for place, (before, part) in enumerate(zip([Part("", ""), *parts], parts, strict=False)):
        added = request.observations.add(
            text=part.text,
            speaker=part.speaker,
            thread=chat.thread,
            title=question_for(part, before),
            trust="untrusted" if part.speaker == TOOL else None,
            skip_extraction=part.speaker == TOOL or part.is_tool_call,
            utc_offset_minutes=chat.utc_offset_minutes,
            request_id=CHAT_TURN + digest(chat.thread, part),
        )
        if at:
            added.occurred_at.FromDatetime(at + timedelta(microseconds=place))
    return request


def question_for(part: Part, before: Part) -> str | None:
    """What a short reply answers."""
    is_reply = before.speaker == ASSISTANT and "?" in before.text and part.speaker not in (ASSISTANT, TOOL)
    is_short = len(part.text.split()) <= _SHORT_REPLY
    return " ".join(before.text.split())[-_QUESTION_CHARS:] if is_reply and is_short else None


def parts_of(message: Mapping[str, Any], user: str) -> list[Part]:
    if "role" not in message:  # an item of OpenAI's Responses API, such as a call, its output or reasoning
        return list(_tool_parts(message)) if message["type"] else []
    speaker = _SPEAKERS[message["role"].lower()]
    if speaker == TOOL:
        return list(_tool_parts({"type": _RESULTS[0], **message}))
    content, text = message.get("content"), text_of(message.get("content")).strip()
    blocks = [*(content if isinstance(content, list) else ()), *(message.get("tool_calls") or ())]
    blocks += [{"type": "function", **message["function_call"]}] if message.get("function_call") else []
    said = [Part(message.get("name") or user if speaker == USER else speaker, text)] if text and speaker else []
    used = [part for block in blocks if isinstance(block, dict) for part in _tool_parts(block)]
    return [*used, *said] if speaker == USER else [*said, *used]


def text_of(content: str | Sequence[Any] | None) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list):
        raise TypeError
    blocks = ({"text": block} if isinstance(block, str) else block for block in content)
    return "\n\n".join(b.get("text") or b.get("refusal") or "" for b in blocks if b.get("type", "text") in _TEXTS)


def _tool_parts(block: Mapping[str, Any]) -> Iterator[Part]:
    if block.get("type") in _CALLS:
        call = block.get("function") or block
        given = call.get("arguments") or json.dumps(
            with_whole_numbers(call.get("input", {})), ensure_ascii=False, sort_keys=True
        )
        yield Part(ASSISTANT, _cut(f"Called {call['name']} with {given}"), is_tool_call=True)
    elif block.get("type") in _RESULTS:
        output = block.get("content", block.get("output"))
        if text := (json.dumps(output, sort_keys=True) if isinstance(output, dict) else text_of(output)).strip():
            yield Part(TOOL, _cut(text))


def _cut(text: str) -> str:
    """Between words, since half of a secret would pass the redactor."""
    return text if len(text) <= _TOOL_CHARS else f"{text[:_TOOL_CHARS].rstrip(_IN_A_SECRET).rstrip()} ..."


def with_whole_numbers(value: Any) -> Any:
    """A Struct has turned 3 into 3.0."""
    return json.loads(
        json.dumps(value), parse_float=lambda text: int(text[:-2]) if text.endswith(".0") else float(text)
    )


def _plain(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        value = value.model_dump(exclude_none=True, mode="json")
    if isinstance(value, Mapping):
        return {"type": value["type"]} if value.get("type") in _BINARY else {k: _plain(v) for k, v in value.items()}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def _malformed(number: int) -> InvalidArgumentError:
    return InvalidArgumentError(
        f'Message {number} is not a chat message. Give a dict of JSON values, with a "role" of '
        f'{", ".join(_SPEAKERS)}, and "content" that is text or a list of parts.'
    )
