from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class StatusRequest(_message.Message):
    __slots__ = ("namespace",)
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    def __init__(self, namespace: _Optional[str] = ...) -> None: ...

class StatusResponse(_message.Message):
    __slots__ = ("namespace", "memories", "documents", "entities", "facts", "embedder", "format_version", "version")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    ENTITIES_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    EMBEDDER_FIELD_NUMBER: _ClassVar[int]
    FORMAT_VERSION_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    memories: int
    documents: int
    entities: int
    facts: int
    embedder: str
    format_version: int
    version: str
    def __init__(self, namespace: _Optional[str] = ..., memories: _Optional[int] = ..., documents: _Optional[int] = ..., entities: _Optional[int] = ..., facts: _Optional[int] = ..., embedder: _Optional[str] = ..., format_version: _Optional[int] = ..., version: _Optional[str] = ...) -> None: ...

class ListNamespacesRequest(_message.Message):
    __slots__ = ("page_token",)
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_token: str
    def __init__(self, page_token: _Optional[str] = ...) -> None: ...

class ListNamespacesResponse(_message.Message):
    __slots__ = ("namespaces", "next_page_token")
    NAMESPACES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    namespaces: _containers.RepeatedScalarFieldContainer[str]
    next_page_token: str
    def __init__(self, namespaces: _Optional[_Iterable[str]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ReextractRequest(_message.Message):
    __slots__ = ("namespace", "page_token")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    page_token: str
    def __init__(self, namespace: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ReextractResponse(_message.Message):
    __slots__ = ("memories", "warnings", "next_page_token")
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    memories: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    next_page_token: str
    def __init__(self, memories: _Optional[int] = ..., warnings: _Optional[_Iterable[str]] = ..., next_page_token: _Optional[str] = ...) -> None: ...
