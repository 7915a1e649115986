from google.protobuf import timestamp_pb2 as _timestamp_pb2
from graphmem.v1 import memory_pb2 as _memory_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Event(_message.Message):
    __slots__ = ("text", "type", "role", "name", "metadata", "at", "position")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    text: str
    type: str
    role: str
    name: str
    metadata: str
    at: _timestamp_pb2.Timestamp
    position: int
    def __init__(self, text: _Optional[str] = ..., type: _Optional[str] = ..., role: _Optional[str] = ..., name: _Optional[str] = ..., metadata: _Optional[str] = ..., at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., position: _Optional[int] = ...) -> None: ...

class ThreadInfo(_message.Message):
    __slots__ = ("id", "length", "updated_at", "redacted")
    ID_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    UPDATED_AT_FIELD_NUMBER: _ClassVar[int]
    REDACTED_FIELD_NUMBER: _ClassVar[int]
    id: str
    length: int
    updated_at: _timestamp_pb2.Timestamp
    redacted: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, id: _Optional[str] = ..., length: _Optional[int] = ..., updated_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., redacted: _Optional[_Iterable[str]] = ...) -> None: ...

class Thread(_message.Message):
    __slots__ = ("id", "length", "events", "summary", "scratch")
    ID_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    SCRATCH_FIELD_NUMBER: _ClassVar[int]
    id: str
    length: int
    events: _containers.RepeatedCompositeFieldContainer[Event]
    summary: str
    scratch: str
    def __init__(self, id: _Optional[str] = ..., length: _Optional[int] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., summary: _Optional[str] = ..., scratch: _Optional[str] = ...) -> None: ...

class AppendEventsRequest(_message.Message):
    __slots__ = ("namespace", "thread", "events", "if_length", "request_id")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    IF_LENGTH_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    thread: str
    events: _containers.RepeatedCompositeFieldContainer[Event]
    if_length: int
    request_id: str
    def __init__(self, namespace: _Optional[str] = ..., thread: _Optional[str] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ..., if_length: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class AppendEventsResponse(_message.Message):
    __slots__ = ("thread",)
    THREAD_FIELD_NUMBER: _ClassVar[int]
    thread: ThreadInfo
    def __init__(self, thread: _Optional[_Union[ThreadInfo, _Mapping]] = ...) -> None: ...

class ReadThreadRequest(_message.Message):
    __slots__ = ("namespace", "thread", "originals", "page_token")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    ORIGINALS_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    thread: str
    originals: bool
    page_token: str
    def __init__(self, namespace: _Optional[str] = ..., thread: _Optional[str] = ..., originals: bool = ..., page_token: _Optional[str] = ...) -> None: ...

class ReadThreadResponse(_message.Message):
    __slots__ = ("thread", "next_page_token")
    THREAD_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    thread: Thread
    next_page_token: str
    def __init__(self, thread: _Optional[_Union[Thread, _Mapping]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListThreadsRequest(_message.Message):
    __slots__ = ("namespace", "page_token")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    page_token: str
    def __init__(self, namespace: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListThreadsResponse(_message.Message):
    __slots__ = ("threads", "next_page_token")
    THREADS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    threads: _containers.RepeatedCompositeFieldContainer[ThreadInfo]
    next_page_token: str
    def __init__(self, threads: _Optional[_Iterable[_Union[ThreadInfo, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DeleteThreadRequest(_message.Message):
    __slots__ = ("namespace", "thread", "with_memories")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    WITH_MEMORIES_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    thread: str
    with_memories: bool
    def __init__(self, namespace: _Optional[str] = ..., thread: _Optional[str] = ..., with_memories: bool = ...) -> None: ...

class DeleteThreadResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CompactThreadRequest(_message.Message):
    __slots__ = ("namespace", "thread", "keep", "summary", "if_length")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    KEEP_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    IF_LENGTH_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    thread: str
    keep: int
    summary: str
    if_length: int
    def __init__(self, namespace: _Optional[str] = ..., thread: _Optional[str] = ..., keep: _Optional[int] = ..., summary: _Optional[str] = ..., if_length: _Optional[int] = ...) -> None: ...

class CompactThreadResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ReflectThreadRequest(_message.Message):
    __slots__ = ("namespace", "thread")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    thread: str
    def __init__(self, namespace: _Optional[str] = ..., thread: _Optional[str] = ...) -> None: ...

class ReflectThreadResponse(_message.Message):
    __slots__ = ("results", "more")
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    MORE_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[_memory_pb2.Remembered]
    more: bool
    def __init__(self, results: _Optional[_Iterable[_Union[_memory_pb2.Remembered, _Mapping]]] = ..., more: bool = ...) -> None: ...

class SetScratchRequest(_message.Message):
    __slots__ = ("namespace", "thread", "scratch")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    SCRATCH_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    thread: str
    scratch: str
    def __init__(self, namespace: _Optional[str] = ..., thread: _Optional[str] = ..., scratch: _Optional[str] = ...) -> None: ...

class SetScratchResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
