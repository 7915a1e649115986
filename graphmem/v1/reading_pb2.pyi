from google.protobuf import timestamp_pb2 as _timestamp_pb2
from graphmem.v1 import types_pb2 as _types_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Work(_message.Message):
    __slots__ = ("id", "instructions", "text", "source", "memory_ids")
    ID_FIELD_NUMBER: _ClassVar[int]
    INSTRUCTIONS_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    MEMORY_IDS_FIELD_NUMBER: _ClassVar[int]
    id: str
    instructions: str
    text: str
    source: str
    memory_ids: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., instructions: _Optional[str] = ..., text: _Optional[str] = ..., source: _Optional[str] = ..., memory_ids: _Optional[_Iterable[str]] = ...) -> None: ...

class ReadName(_message.Message):
    __slots__ = ("name", "type", "aliases")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: str
    aliases: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., aliases: _Optional[_Iterable[str]] = ...) -> None: ...

class ReadClaim(_message.Message):
    __slots__ = ("subject", "predicate", "object", "sentence", "status", "since")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    PREDICATE_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    subject: str
    predicate: str
    object: str
    sentence: str
    status: str
    since: str
    def __init__(self, subject: _Optional[str] = ..., predicate: _Optional[str] = ..., object: _Optional[str] = ..., sentence: _Optional[str] = ..., status: _Optional[str] = ..., since: _Optional[str] = ...) -> None: ...

class TakeWorkRequest(_message.Message):
    __slots__ = ("namespace",)
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    def __init__(self, namespace: _Optional[str] = ...) -> None: ...

class TakeWorkResponse(_message.Message):
    __slots__ = ("work",)
    WORK_FIELD_NUMBER: _ClassVar[int]
    work: Work
    def __init__(self, work: _Optional[_Union[Work, _Mapping]] = ...) -> None: ...

class SubmitWorkRequest(_message.Message):
    __slots__ = ("namespace", "id", "names", "claims", "reader")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    READER_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    id: str
    names: _containers.RepeatedCompositeFieldContainer[ReadName]
    claims: _containers.RepeatedCompositeFieldContainer[ReadClaim]
    reader: str
    def __init__(self, namespace: _Optional[str] = ..., id: _Optional[str] = ..., names: _Optional[_Iterable[_Union[ReadName, _Mapping]]] = ..., claims: _Optional[_Iterable[_Union[ReadClaim, _Mapping]]] = ..., reader: _Optional[str] = ...) -> None: ...

class SubmitWorkResponse(_message.Message):
    __slots__ = ("accepted", "rejected", "waiting")
    ACCEPTED_FIELD_NUMBER: _ClassVar[int]
    REJECTED_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    accepted: int
    rejected: _containers.RepeatedScalarFieldContainer[str]
    waiting: int
    def __init__(self, accepted: _Optional[int] = ..., rejected: _Optional[_Iterable[str]] = ..., waiting: _Optional[int] = ...) -> None: ...

class GetReadingProgressRequest(_message.Message):
    __slots__ = ("namespace",)
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    def __init__(self, namespace: _Optional[str] = ...) -> None: ...

class GetReadingProgressResponse(_message.Message):
    __slots__ = ("read", "waiting", "failed", "unread", "endpoint", "tokens_today", "problem")
    READ_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    UNREAD_FIELD_NUMBER: _ClassVar[int]
    ENDPOINT_FIELD_NUMBER: _ClassVar[int]
    TOKENS_TODAY_FIELD_NUMBER: _ClassVar[int]
    PROBLEM_FIELD_NUMBER: _ClassVar[int]
    read: int
    waiting: int
    failed: int
    unread: int
    endpoint: str
    tokens_today: int
    problem: str
    def __init__(self, read: _Optional[int] = ..., waiting: _Optional[int] = ..., failed: _Optional[int] = ..., unread: _Optional[int] = ..., endpoint: _Optional[str] = ..., tokens_today: _Optional[int] = ..., problem: _Optional[str] = ...) -> None: ...

class RetryReadingRequest(_message.Message):
    __slots__ = ("namespace",)
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    def __init__(self, namespace: _Optional[str] = ...) -> None: ...

class RetryReadingResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Lead(_message.Message):
    __slots__ = ("subject", "predicate", "object", "subject_type", "object_type", "confidence", "ended", "evidence", "said_at")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    PREDICATE_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_TYPE_FIELD_NUMBER: _ClassVar[int]
    OBJECT_TYPE_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    SAID_AT_FIELD_NUMBER: _ClassVar[int]
    subject: str
    predicate: str
    object: str
    subject_type: str
    object_type: str
    confidence: float
    ended: bool
    evidence: _types_pb2.Evidence
    said_at: _timestamp_pb2.Timestamp
    def __init__(self, subject: _Optional[str] = ..., predicate: _Optional[str] = ..., object: _Optional[str] = ..., subject_type: _Optional[str] = ..., object_type: _Optional[str] = ..., confidence: _Optional[float] = ..., ended: bool = ..., evidence: _Optional[_Union[_types_pb2.Evidence, _Mapping]] = ..., said_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ListLeadsRequest(_message.Message):
    __slots__ = ("namespace", "about", "page_token")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    ABOUT_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    about: str
    page_token: str
    def __init__(self, namespace: _Optional[str] = ..., about: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListLeadsResponse(_message.Message):
    __slots__ = ("leads", "next_page_token")
    LEADS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    leads: _containers.RepeatedCompositeFieldContainer[Lead]
    next_page_token: str
    def __init__(self, leads: _Optional[_Iterable[_Union[Lead, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...
