from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from graphmem.v1 import types_pb2 as _types_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Claim(_message.Message):
    __slots__ = ("subject", "predicate", "object", "subject_type", "object_type", "valid_from", "valid_to")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    PREDICATE_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_TYPE_FIELD_NUMBER: _ClassVar[int]
    OBJECT_TYPE_FIELD_NUMBER: _ClassVar[int]
    VALID_FROM_FIELD_NUMBER: _ClassVar[int]
    VALID_TO_FIELD_NUMBER: _ClassVar[int]
    subject: str
    predicate: str
    object: str
    subject_type: str
    object_type: str
    valid_from: _timestamp_pb2.Timestamp
    valid_to: _timestamp_pb2.Timestamp
    def __init__(self, subject: _Optional[str] = ..., predicate: _Optional[str] = ..., object: _Optional[str] = ..., subject_type: _Optional[str] = ..., object_type: _Optional[str] = ..., valid_from: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., valid_to: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Observation(_message.Message):
    __slots__ = ("text", "kind", "key", "title", "source", "speaker", "thread", "author", "tags", "metadata", "importance", "trust", "occurred_at", "expires_at", "claims", "skip_extraction", "derived_from", "if_version", "request_id", "run", "pinned", "utc_offset_minutes", "replaces")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SPEAKER_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    IMPORTANCE_FIELD_NUMBER: _ClassVar[int]
    TRUST_FIELD_NUMBER: _ClassVar[int]
    OCCURRED_AT_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    SKIP_EXTRACTION_FIELD_NUMBER: _ClassVar[int]
    DERIVED_FROM_FIELD_NUMBER: _ClassVar[int]
    IF_VERSION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    PINNED_FIELD_NUMBER: _ClassVar[int]
    UTC_OFFSET_MINUTES_FIELD_NUMBER: _ClassVar[int]
    REPLACES_FIELD_NUMBER: _ClassVar[int]
    text: str
    kind: str
    key: str
    title: str
    source: str
    speaker: str
    thread: str
    author: str
    tags: _containers.RepeatedScalarFieldContainer[str]
    metadata: str
    importance: float
    trust: str
    occurred_at: _timestamp_pb2.Timestamp
    expires_at: _timestamp_pb2.Timestamp
    claims: _containers.RepeatedCompositeFieldContainer[Claim]
    skip_extraction: bool
    derived_from: _containers.RepeatedScalarFieldContainer[str]
    if_version: int
    request_id: str
    run: str
    pinned: bool
    utc_offset_minutes: int
    replaces: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, text: _Optional[str] = ..., kind: _Optional[str] = ..., key: _Optional[str] = ..., title: _Optional[str] = ..., source: _Optional[str] = ..., speaker: _Optional[str] = ..., thread: _Optional[str] = ..., author: _Optional[str] = ..., tags: _Optional[_Iterable[str]] = ..., metadata: _Optional[str] = ..., importance: _Optional[float] = ..., trust: _Optional[str] = ..., occurred_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., expires_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., claims: _Optional[_Iterable[_Union[Claim, _Mapping]]] = ..., skip_extraction: bool = ..., derived_from: _Optional[_Iterable[str]] = ..., if_version: _Optional[int] = ..., request_id: _Optional[str] = ..., run: _Optional[str] = ..., pinned: bool = ..., utc_offset_minutes: _Optional[int] = ..., replaces: _Optional[_Iterable[str]] = ...) -> None: ...

class Excerpt(_message.Message):
    __slots__ = ("memory_id", "text")
    MEMORY_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    memory_id: str
    text: str
    def __init__(self, memory_id: _Optional[str] = ..., text: _Optional[str] = ...) -> None: ...

class Remembered(_message.Message):
    __slots__ = ("id", "outcome", "version", "warnings", "redacted", "replaced", "conflicts")
    ID_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    REDACTED_FIELD_NUMBER: _ClassVar[int]
    REPLACED_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    id: str
    outcome: str
    version: int
    warnings: _containers.RepeatedScalarFieldContainer[str]
    redacted: _containers.RepeatedScalarFieldContainer[str]
    replaced: _containers.RepeatedCompositeFieldContainer[Excerpt]
    conflicts: _containers.RepeatedCompositeFieldContainer[Excerpt]
    def __init__(self, id: _Optional[str] = ..., outcome: _Optional[str] = ..., version: _Optional[int] = ..., warnings: _Optional[_Iterable[str]] = ..., redacted: _Optional[_Iterable[str]] = ..., replaced: _Optional[_Iterable[_Union[Excerpt, _Mapping]]] = ..., conflicts: _Optional[_Iterable[_Union[Excerpt, _Mapping]]] = ...) -> None: ...

class RememberRequest(_message.Message):
    __slots__ = ("namespace", "observations")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    OBSERVATIONS_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    observations: _containers.RepeatedCompositeFieldContainer[Observation]
    def __init__(self, namespace: _Optional[str] = ..., observations: _Optional[_Iterable[_Union[Observation, _Mapping]]] = ...) -> None: ...

class RememberChatRequest(_message.Message):
    __slots__ = ("namespace", "thread", "messages", "user", "occurred_at", "utc_offset_minutes")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    MESSAGES_FIELD_NUMBER: _ClassVar[int]
    USER_FIELD_NUMBER: _ClassVar[int]
    OCCURRED_AT_FIELD_NUMBER: _ClassVar[int]
    UTC_OFFSET_MINUTES_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    thread: str
    messages: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Struct]
    user: str
    occurred_at: _timestamp_pb2.Timestamp
    utc_offset_minutes: int
    def __init__(self, namespace: _Optional[str] = ..., thread: _Optional[str] = ..., messages: _Optional[_Iterable[_Union[_struct_pb2.Struct, _Mapping]]] = ..., user: _Optional[str] = ..., occurred_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., utc_offset_minutes: _Optional[int] = ...) -> None: ...

class RememberResponse(_message.Message):
    __slots__ = ("results",)
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    results: _containers.RepeatedCompositeFieldContainer[Remembered]
    def __init__(self, results: _Optional[_Iterable[_Union[Remembered, _Mapping]]] = ...) -> None: ...

class RecallRequest(_message.Message):
    __slots__ = ("namespace", "query", "limit", "strategy", "as_of", "filter", "explain", "namespaces")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    STRATEGY_FIELD_NUMBER: _ClassVar[int]
    AS_OF_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    EXPLAIN_FIELD_NUMBER: _ClassVar[int]
    NAMESPACES_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    query: str
    limit: int
    strategy: str
    as_of: _timestamp_pb2.Timestamp
    filter: _types_pb2.Filter
    explain: bool
    namespaces: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, namespace: _Optional[str] = ..., query: _Optional[str] = ..., limit: _Optional[int] = ..., strategy: _Optional[str] = ..., as_of: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., filter: _Optional[_Union[_types_pb2.Filter, _Mapping]] = ..., explain: bool = ..., namespaces: _Optional[_Iterable[str]] = ...) -> None: ...

class RecallResponse(_message.Message):
    __slots__ = ("recall",)
    RECALL_FIELD_NUMBER: _ClassVar[int]
    recall: _types_pb2.Recall
    def __init__(self, recall: _Optional[_Union[_types_pb2.Recall, _Mapping]] = ...) -> None: ...

class FindSkillsRequest(_message.Message):
    __slots__ = ("namespace", "task", "limit")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    TASK_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    task: str
    limit: int
    def __init__(self, namespace: _Optional[str] = ..., task: _Optional[str] = ..., limit: _Optional[int] = ...) -> None: ...

class FindSkillsResponse(_message.Message):
    __slots__ = ("hits",)
    HITS_FIELD_NUMBER: _ClassVar[int]
    hits: _containers.RepeatedCompositeFieldContainer[_types_pb2.Hit]
    def __init__(self, hits: _Optional[_Iterable[_Union[_types_pb2.Hit, _Mapping]]] = ...) -> None: ...

class GetContextRequest(_message.Message):
    __slots__ = ("namespace", "query", "budget", "thread", "filter")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    BUDGET_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    query: str
    budget: int
    thread: str
    filter: _types_pb2.Filter
    def __init__(self, namespace: _Optional[str] = ..., query: _Optional[str] = ..., budget: _Optional[int] = ..., thread: _Optional[str] = ..., filter: _Optional[_Union[_types_pb2.Filter, _Mapping]] = ...) -> None: ...

class GetContextResponse(_message.Message):
    __slots__ = ("text", "tokens", "memories")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    text: str
    tokens: int
    memories: _containers.RepeatedCompositeFieldContainer[_types_pb2.Memory]
    def __init__(self, text: _Optional[str] = ..., tokens: _Optional[int] = ..., memories: _Optional[_Iterable[_Union[_types_pb2.Memory, _Mapping]]] = ...) -> None: ...

class UpdateMemoryRequest(_message.Message):
    __slots__ = ("namespace", "id", "text", "kind", "tags", "set_tags", "metadata", "importance", "pinned", "expires_at", "never_expires", "archived", "confirm")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    SET_TAGS_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    IMPORTANCE_FIELD_NUMBER: _ClassVar[int]
    PINNED_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    NEVER_EXPIRES_FIELD_NUMBER: _ClassVar[int]
    ARCHIVED_FIELD_NUMBER: _ClassVar[int]
    CONFIRM_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    id: str
    text: str
    kind: str
    tags: _containers.RepeatedScalarFieldContainer[str]
    set_tags: bool
    metadata: str
    importance: float
    pinned: bool
    expires_at: _timestamp_pb2.Timestamp
    never_expires: bool
    archived: bool
    confirm: bool
    def __init__(self, namespace: _Optional[str] = ..., id: _Optional[str] = ..., text: _Optional[str] = ..., kind: _Optional[str] = ..., tags: _Optional[_Iterable[str]] = ..., set_tags: bool = ..., metadata: _Optional[str] = ..., importance: _Optional[float] = ..., pinned: bool = ..., expires_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., never_expires: bool = ..., archived: bool = ..., confirm: bool = ...) -> None: ...

class UpdateMemoryResponse(_message.Message):
    __slots__ = ("memory",)
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    memory: _types_pb2.Memory
    def __init__(self, memory: _Optional[_Union[_types_pb2.Memory, _Mapping]] = ...) -> None: ...

class FeedbackRequest(_message.Message):
    __slots__ = ("namespace", "id", "helped", "request_id")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    HELPED_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    id: str
    helped: bool
    request_id: str
    def __init__(self, namespace: _Optional[str] = ..., id: _Optional[str] = ..., helped: bool = ..., request_id: _Optional[str] = ...) -> None: ...

class FeedbackResponse(_message.Message):
    __slots__ = ("memory",)
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    memory: _types_pb2.Memory
    def __init__(self, memory: _Optional[_Union[_types_pb2.Memory, _Mapping]] = ...) -> None: ...

class ReviewRequest(_message.Message):
    __slots__ = ("namespace", "id", "approve", "reviewer")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    APPROVE_FIELD_NUMBER: _ClassVar[int]
    REVIEWER_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    id: str
    approve: bool
    reviewer: str
    def __init__(self, namespace: _Optional[str] = ..., id: _Optional[str] = ..., approve: bool = ..., reviewer: _Optional[str] = ...) -> None: ...

class ReviewResponse(_message.Message):
    __slots__ = ("memory",)
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    memory: _types_pb2.Memory
    def __init__(self, memory: _Optional[_Union[_types_pb2.Memory, _Mapping]] = ...) -> None: ...

class GetMemoryRequest(_message.Message):
    __slots__ = ("namespace", "id", "key")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    id: str
    key: str
    def __init__(self, namespace: _Optional[str] = ..., id: _Optional[str] = ..., key: _Optional[str] = ...) -> None: ...

class GetMemoryResponse(_message.Message):
    __slots__ = ("memory",)
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    memory: _types_pb2.Memory
    def __init__(self, memory: _Optional[_Union[_types_pb2.Memory, _Mapping]] = ...) -> None: ...

class GetPageRequest(_message.Message):
    __slots__ = ("namespace", "id", "after", "page_token")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    id: str
    after: bool
    page_token: str
    def __init__(self, namespace: _Optional[str] = ..., id: _Optional[str] = ..., after: bool = ..., page_token: _Optional[str] = ...) -> None: ...

class GetPageResponse(_message.Message):
    __slots__ = ("memories", "next_page_token")
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    memories: _containers.RepeatedCompositeFieldContainer[_types_pb2.Memory]
    next_page_token: str
    def __init__(self, memories: _Optional[_Iterable[_Union[_types_pb2.Memory, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ProfileLine(_message.Message):
    __slots__ = ("id", "group", "text", "subject", "predicate", "value", "since", "until", "evidence")
    ID_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    PREDICATE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    id: str
    group: str
    text: str
    subject: str
    predicate: str
    value: str
    since: _timestamp_pb2.Timestamp
    until: _timestamp_pb2.Timestamp
    evidence: _types_pb2.Evidence
    def __init__(self, id: _Optional[str] = ..., group: _Optional[str] = ..., text: _Optional[str] = ..., subject: _Optional[str] = ..., predicate: _Optional[str] = ..., value: _Optional[str] = ..., since: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., until: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., evidence: _Optional[_Union[_types_pb2.Evidence, _Mapping]] = ...) -> None: ...

class GetProfileRequest(_message.Message):
    __slots__ = ("namespace", "subject", "history")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    subject: str
    history: bool
    def __init__(self, namespace: _Optional[str] = ..., subject: _Optional[str] = ..., history: bool = ...) -> None: ...

class GetProfileResponse(_message.Message):
    __slots__ = ("subject", "lines", "history")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    LINES_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    subject: str
    lines: _containers.RepeatedCompositeFieldContainer[ProfileLine]
    history: _containers.RepeatedCompositeFieldContainer[ProfileLine]
    def __init__(self, subject: _Optional[str] = ..., lines: _Optional[_Iterable[_Union[ProfileLine, _Mapping]]] = ..., history: _Optional[_Iterable[_Union[ProfileLine, _Mapping]]] = ...) -> None: ...

class CorrectProfileRequest(_message.Message):
    __slots__ = ("namespace", "line", "value")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    line: str
    value: str
    def __init__(self, namespace: _Optional[str] = ..., line: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class CorrectProfileResponse(_message.Message):
    __slots__ = ("result",)
    RESULT_FIELD_NUMBER: _ClassVar[int]
    result: Remembered
    def __init__(self, result: _Optional[_Union[Remembered, _Mapping]] = ...) -> None: ...

class ForgetProfileRequest(_message.Message):
    __slots__ = ("namespace", "line")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    line: str
    def __init__(self, namespace: _Optional[str] = ..., line: _Optional[str] = ...) -> None: ...

class ListMemoriesRequest(_message.Message):
    __slots__ = ("namespace", "filter", "page_token")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    filter: _types_pb2.Filter
    page_token: str
    def __init__(self, namespace: _Optional[str] = ..., filter: _Optional[_Union[_types_pb2.Filter, _Mapping]] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListMemoriesResponse(_message.Message):
    __slots__ = ("memories", "next_page_token")
    MEMORIES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    memories: _containers.RepeatedCompositeFieldContainer[_types_pb2.Memory]
    next_page_token: str
    def __init__(self, memories: _Optional[_Iterable[_Union[_types_pb2.Memory, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ForgetRequest(_message.Message):
    __slots__ = ("namespace", "ids", "filter", "everything", "dry_run")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    FILTER_FIELD_NUMBER: _ClassVar[int]
    EVERYTHING_FIELD_NUMBER: _ClassVar[int]
    DRY_RUN_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    filter: _types_pb2.Filter
    everything: bool
    dry_run: bool
    def __init__(self, namespace: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., filter: _Optional[_Union[_types_pb2.Filter, _Mapping]] = ..., everything: bool = ..., dry_run: bool = ...) -> None: ...

class ForgetResponse(_message.Message):
    __slots__ = ("count", "ids", "restored")
    COUNT_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    RESTORED_FIELD_NUMBER: _ClassVar[int]
    count: int
    ids: _containers.RepeatedScalarFieldContainer[str]
    restored: _containers.RepeatedCompositeFieldContainer[_types_pb2.Fact]
    def __init__(self, count: _Optional[int] = ..., ids: _Optional[_Iterable[str]] = ..., restored: _Optional[_Iterable[_Union[_types_pb2.Fact, _Mapping]]] = ...) -> None: ...

class Chunk(_message.Message):
    __slots__ = ("text", "title", "headings", "subject", "line", "page", "is_converted", "is_entry", "claims", "skip_extraction", "kind", "key", "source", "speaker", "thread", "author", "tags", "metadata", "importance", "trust", "occurred_at", "expires_at", "utc_offset_minutes")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    IS_CONVERTED_FIELD_NUMBER: _ClassVar[int]
    IS_ENTRY_FIELD_NUMBER: _ClassVar[int]
    CLAIMS_FIELD_NUMBER: _ClassVar[int]
    SKIP_EXTRACTION_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    SPEAKER_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    IMPORTANCE_FIELD_NUMBER: _ClassVar[int]
    TRUST_FIELD_NUMBER: _ClassVar[int]
    OCCURRED_AT_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    UTC_OFFSET_MINUTES_FIELD_NUMBER: _ClassVar[int]
    text: str
    title: str
    headings: _containers.RepeatedScalarFieldContainer[str]
    subject: str
    line: int
    page: int
    is_converted: bool
    is_entry: bool
    claims: _containers.RepeatedCompositeFieldContainer[Claim]
    skip_extraction: bool
    kind: str
    key: str
    source: str
    speaker: str
    thread: str
    author: str
    tags: _containers.RepeatedScalarFieldContainer[str]
    metadata: str
    importance: float
    trust: str
    occurred_at: _timestamp_pb2.Timestamp
    expires_at: _timestamp_pb2.Timestamp
    utc_offset_minutes: int
    def __init__(self, text: _Optional[str] = ..., title: _Optional[str] = ..., headings: _Optional[_Iterable[str]] = ..., subject: _Optional[str] = ..., line: _Optional[int] = ..., page: _Optional[int] = ..., is_converted: bool = ..., is_entry: bool = ..., claims: _Optional[_Iterable[_Union[Claim, _Mapping]]] = ..., skip_extraction: bool = ..., kind: _Optional[str] = ..., key: _Optional[str] = ..., source: _Optional[str] = ..., speaker: _Optional[str] = ..., thread: _Optional[str] = ..., author: _Optional[str] = ..., tags: _Optional[_Iterable[str]] = ..., metadata: _Optional[str] = ..., importance: _Optional[float] = ..., trust: _Optional[str] = ..., occurred_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., expires_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., utc_offset_minutes: _Optional[int] = ...) -> None: ...

class Document(_message.Message):
    __slots__ = ("id", "source", "digest", "occurred_at", "chunks")
    ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    OCCURRED_AT_FIELD_NUMBER: _ClassVar[int]
    CHUNKS_FIELD_NUMBER: _ClassVar[int]
    id: str
    source: str
    digest: str
    occurred_at: _timestamp_pb2.Timestamp
    chunks: _containers.RepeatedCompositeFieldContainer[Chunk]
    def __init__(self, id: _Optional[str] = ..., source: _Optional[str] = ..., digest: _Optional[str] = ..., occurred_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., chunks: _Optional[_Iterable[_Union[Chunk, _Mapping]]] = ...) -> None: ...

class StoredDocument(_message.Message):
    __slots__ = ("id", "source", "digest", "chunks", "forgotten")
    ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    CHUNKS_FIELD_NUMBER: _ClassVar[int]
    FORGOTTEN_FIELD_NUMBER: _ClassVar[int]
    id: str
    source: str
    digest: str
    chunks: int
    forgotten: int
    def __init__(self, id: _Optional[str] = ..., source: _Optional[str] = ..., digest: _Optional[str] = ..., chunks: _Optional[int] = ..., forgotten: _Optional[int] = ...) -> None: ...

class PutDocumentsRequest(_message.Message):
    __slots__ = ("namespace", "documents", "revive")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    REVIVE_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    documents: _containers.RepeatedCompositeFieldContainer[Document]
    revive: bool
    def __init__(self, namespace: _Optional[str] = ..., documents: _Optional[_Iterable[_Union[Document, _Mapping]]] = ..., revive: bool = ...) -> None: ...

class PutDocumentsResponse(_message.Message):
    __slots__ = ("warnings",)
    WARNINGS_FIELD_NUMBER: _ClassVar[int]
    warnings: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, warnings: _Optional[_Iterable[str]] = ...) -> None: ...

class ListDocumentsRequest(_message.Message):
    __slots__ = ("namespace", "page_token")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    page_token: str
    def __init__(self, namespace: _Optional[str] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListDocumentsResponse(_message.Message):
    __slots__ = ("documents", "next_page_token")
    DOCUMENTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    documents: _containers.RepeatedCompositeFieldContainer[StoredDocument]
    next_page_token: str
    def __init__(self, documents: _Optional[_Iterable[_Union[StoredDocument, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class DocumentMove(_message.Message):
    __slots__ = ("id", "new_id", "source")
    ID_FIELD_NUMBER: _ClassVar[int]
    NEW_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    id: str
    new_id: str
    source: str
    def __init__(self, id: _Optional[str] = ..., new_id: _Optional[str] = ..., source: _Optional[str] = ...) -> None: ...

class MoveDocumentsRequest(_message.Message):
    __slots__ = ("namespace", "moves")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    moves: _containers.RepeatedCompositeFieldContainer[DocumentMove]
    def __init__(self, namespace: _Optional[str] = ..., moves: _Optional[_Iterable[_Union[DocumentMove, _Mapping]]] = ...) -> None: ...

class MoveDocumentsResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class DeleteDocumentsRequest(_message.Message):
    __slots__ = ("namespace", "ids", "retire_at", "trim")
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    IDS_FIELD_NUMBER: _ClassVar[int]
    RETIRE_AT_FIELD_NUMBER: _ClassVar[int]
    TRIM_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    ids: _containers.RepeatedScalarFieldContainer[str]
    retire_at: _timestamp_pb2.Timestamp
    trim: bool
    def __init__(self, namespace: _Optional[str] = ..., ids: _Optional[_Iterable[str]] = ..., retire_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., trim: bool = ...) -> None: ...

class DeleteDocumentsResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...
