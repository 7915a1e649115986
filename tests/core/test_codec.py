from dataclasses import fields
from datetime import UTC, datetime

import numpy as np
import pytest

from graphmem import InvalidArgumentError, types
from graphmem._wire.codec import decode, encode
from graphmem.v1 import admin_pb2, graph_pb2, memory_pb2, reading_pb2, thread_pb2, types_pb2

CLIENT_SIDE = {"When", "IngestProgress", "IngestReport", "IngestedFile", "Reextracted", "Snapshot"}
MESSAGE_OF = {
    "Context": "GetContextResponse",
    "Forgotten": "ForgetResponse",
    "Subgraph": "TraverseResponse",
    "Schema": "GetSchemaResponse",
    "Submitted": "SubmitWorkResponse",
    "ReadingProgress": "GetReadingProgressResponse",
    "Profile": "GetProfileResponse",
    "Status": "StatusResponse",
}
ONLY_ON_THE_WIRE = {"skip_extraction", "utc_offset_minutes"}


def message_type(name):
    modules = (types_pb2, memory_pb2, graph_pb2, thread_pb2, admin_pb2, reading_pb2)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


@pytest.mark.parametrize("name", sorted(set(types.__all__) - CLIENT_SIDE))
def test_each_dataclass_has_the_fields_of_its_message(name):
    on_the_wire = set(message_type(MESSAGE_OF.get(name, name)).DESCRIPTOR.fields_by_name)
    assert {field.name for field in fields(getattr(types, name))} == on_the_wire - ONLY_ON_THE_WIRE


def over_the_wire(value):
    message = message_type(type(value).__name__)
    return decode(type(value), message.FromString(encode(message, value).SerializeToString()))


@pytest.mark.parametrize("year", [101, 1969, 1970, 8999])
def test_times_keep_their_microseconds(year):
    claim = types.Claim(subject="a", predicate="p", object="b", valid_from=datetime(year, 1, 1, 0, 0, 0, 1, tzinfo=UTC))
    assert over_the_wire(claim) == claim


def test_zero_and_empty_differ_from_unset():
    zero = over_the_wire(types.Observation("x", importance=0, if_version=0, key="", occurred_at="1970-01-01"))
    unset = over_the_wire(types.Observation("x"))
    assert (zero.importance, zero.if_version, zero.key, zero.occurred_at.year) == (0, 0, "", 1970)
    assert (unset.importance, unset.if_version, unset.key, unset.occurred_at) == (None,) * 4


def test_numpy_values_pass_for_plain_ones():
    given = types.Observation(np.str_("x"), importance=np.float32(0.5), if_version=np.int64(2), tags=np.array(["a"]))
    sent = over_the_wire(given)
    assert (sent.text, sent.importance, sent.if_version, sent.tags) == ("x", 0.5, 2, ("a",))


@pytest.mark.parametrize("text", ["[1]", "{", '{"n": NaN}', '{"s": "\\ud83d"}'])
def test_metadata_from_another_client_must_be_a_json_object(text):
    with pytest.raises(InvalidArgumentError, match="metadata"):
        decode(types.Observation, message_type("Observation")(text="x", metadata=text))
