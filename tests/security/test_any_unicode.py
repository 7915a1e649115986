"""Every string field of every request, found from the descriptors, gets hostile text in an otherwise sound request."""

import base64
import json
from contextlib import suppress

import pytest
from google.protobuf.json_format import ParseDict
from google.protobuf.message_factory import GetMessageClass
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import graphmem

AWKWARD = [
    "\0",
    "a\0b",
    "",
    " ",
    "\x1b[2J\x7f\x85",
    "\u202e\u200d\ufeff\uffff",
    "'\"\\%_*?",
    "<|endoftext|>",
    "İß\u0301👩‍👩‍👧",
]
TEXT = st.lists(st.text(max_size=8) | st.sampled_from([*AWKWARD, "gateway", " depends on "]), max_size=4).map("".join)
SEEDED = {"derandomize": True, "database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}
SEEDED |= {"phases": [Phase.generate]}  # each example changes the store, so shrinking would mislead
HALF = "half \ud83d an emoji"
SOUND = {
    **dict.fromkeys(("query", "task", "start", "entity", "subject", "name", "of"), "gateway"),
    **{"text": "gateway calls ledger-db.", "end": "ledger-db", "object": "ledger-db", "predicate": "calls"},
    **{"thread": "chat", "source": "a.md", "mode": "open", "budget": 300, "approve": True, "grants": ["read:x"]},
}
REFUSALS = {"INVALID_ARGUMENT", "NOT_FOUND", "FAILED_PRECONDITION"}


def string_paths(message):
    for field in message.fields:
        if field.type == field.TYPE_STRING:
            yield (field,)
        elif field.message_type and field.message_type.GetOptions().map_entry:
            continue
        elif field.message_type and field.message_type.name != "Struct":  # test_people.py sends odd chats
            yield from ((field, *rest) for rest in string_paths(field.message_type))


def request_with(message, path, text, sound):
    own = {f.name for f in message.fields if not (f.has_presence or f.is_repeated) or f.name == "approve"}
    values = {name: value for name, value in sound.items() if name in own}
    field, *rest = path
    value = request_with(field.message_type, rest, text, sound) if rest else text
    return values | {field.name: [value] if field.is_repeated else value}


@pytest.fixture
def sound(memory):
    """Values for the other fields, so that a request gets past its checks and meets stored data."""
    claims = [graphmem.Claim(subject="gateway", predicate="calls", object="ledger-db")]
    id_ = memory.remember("gateway calls ledger-db.", kind="procedure", claims=claims).id
    memory.threads.append("chat", "I prefer aisle seats.")
    return {**SOUND, "namespace": memory.namespace, "id": id_, "chunks": [{"text": "A page."}]}


def test_no_text_in_any_field_is_an_internal_error(rpc, site, memory, sound):
    failures = {}

    def attempt(text):
        for path in string_paths(rpc.input_type):
            as_json = [json.dumps({text: [text]})] if path[-1].name in ("metadata", "scratch", "lines") else []
            for value in (text, *as_json):
                request = ParseDict(request_with(rpc.input_type, path, value, sound), GetMessageClass(rpc.input_type)())
                status, message = site.send(rpc, request.SerializeToString(), site.admin)
                if status != "OK" and status not in REFUSALS:
                    failures[".".join(field.name for field in path)] = value, message

    for text in ("gate\0way", "", "".join(AWKWARD[3:])):
        attempt(text)
    settings(max_examples=4, **SEEDED)(given(TEXT)(attempt))()
    assert failures == {}
    memory.recall("What does gateway call?")  # what was stored can still be indexed and read
    memory.context("gateway", budget=1000, thread="chat")


def test_half_a_character_on_the_wire_is_refused_as_bad_input(rpc, site, sound):
    for path in string_paths(rpc.input_type):
        request_type = GetMessageClass(rpc.input_type)
        data = ParseDict(request_with(rpc.input_type, path, "§§§", sound), request_type()).SerializeToString()
        broken = data.replace("§§§".encode(), "\ud83d\ud83d".encode(errors="surrogatepass"))
        assert site.send(rpc, broken, site.admin)[0] == "INVALID_ARGUMENT"
        if path[-1].name in ("metadata", "scratch", "lines", "page_token"):  # JSON can smuggle one in as an escape
            value = json.dumps({"a": HALF})
            if path[-1].name == "page_token":
                value = base64.urlsafe_b64encode(json.dumps([HALF]).encode()).decode()
            data = ParseDict(request_with(rpc.input_type, path, value, sound), request_type()).SerializeToString()
            assert site.send(rpc, data, site.admin)[0] == "INVALID_ARGUMENT", path[-1].name


def test_the_client_stores_any_text_as_it_is_or_refuses_it(memory):
    @settings(max_examples=25, **SEEDED)
    @given(TEXT | st.text(st.characters(categories=["Cs", "Cc", "Cf", "Mn", "Ll"]), max_size=6))
    def attempt(text):
        with suppress(graphmem.InvalidArgumentError):
            assert memory.get(memory.remember(f"Note {text}.").id).text == f"Note {text}."
        with suppress(graphmem.InvalidArgumentError):
            memory.threads.append(text, text)
        with suppress(graphmem.InvalidArgumentError):
            memory.recall(text)

    attempt()
