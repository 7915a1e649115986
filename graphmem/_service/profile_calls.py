"""The calls of MemoryService on a person's profile."""

from dataclasses import replace

from graphmem._read.profile import profile_of
from graphmem._service.handler import Call, handler
from graphmem._wire.codec import encode
from graphmem._write.admission import checked_name
from graphmem._write.profile import correct_line, forget_line
from graphmem.v1 import memory_pb2 as pb
from graphmem_extractors._people import USER


@handler
def get_profile(call: Call, request: pb.GetProfileRequest) -> pb.GetProfileResponse:
    subject = checked_name(request.subject, "subject") if request.HasField("subject") else USER
    with call.view() as view:
        return encode(pb.GetProfileResponse, profile_of(view, subject, history=request.history))


@handler
def correct_profile(call: Call, request: pb.CorrectProfileRequest) -> pb.CorrectProfileResponse:
    result = correct_line(call.writer, call.namespace, request.line, checked_name(request.value, "value"))
    return encode(pb.CorrectProfileResponse, result=replace(result, redacted=tuple(call.redacted[0])))


@handler
def forget_profile(call: Call, request: pb.ForgetProfileRequest) -> pb.ForgetResponse:
    return encode(pb.ForgetResponse, forget_line(call.writer, call.namespace, request.line))
