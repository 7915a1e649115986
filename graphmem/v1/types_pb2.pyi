from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Memory(_message.Message):
    __slots__ = ("id", "namespace", "text", "kind", "status", "occurred_at", "recorded_at", "last_seen_at", "sightings", "key", "version", "title", "source", "headings", "line", "speaker", "thread", "author", "tags", "metadata", "importance", "trust", "expires_at", "derived_from", "run", "pinned", "confirmed_at", "helped", "failed", "archived_because", "event", "page")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    OCCURRED_AT_FIELD_NUMBER: _ClassVar[int]
    RECORDED_AT_FIELD_NUMBER: _ClassVar[int]
    LAST_SEEN_AT_FIELD_NUMBER: _ClassVar[int]
    SIGHTINGS_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    HEADINGS_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    SPEAKER_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    IMPORTANCE_FIELD_NUMBER: _ClassVar[int]
    TRUST_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_AT_FIELD_NUMBER: _ClassVar[int]
    DERIVED_FROM_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    PINNED_FIELD_NUMBER: _ClassVar[int]
    CONFIRMED_AT_FIELD_NUMBER: _ClassVar[int]
    HELPED_FIELD_NUMBER: _ClassVar[int]
    FAILED_FIELD_NUMBER: _ClassVar[int]
    ARCHIVED_BECAUSE_FIELD_NUMBER: _ClassVar[int]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    id: str
    namespace: str
    text: str
    kind: str
    status: str
    occurred_at: _timestamp_pb2.Timestamp
    recorded_at: _timestamp_pb2.Timestamp
    last_seen_at: _timestamp_pb2.Timestamp
    sightings: int
    key: str
    version: int
    title: str
    source: str
    headings: _containers.RepeatedScalarFieldContainer[str]
    line: int
    speaker: str
    thread: str
    author: str
    tags: _containers.RepeatedScalarFieldContainer[str]
    metadata: str
    importance: float
    trust: str
    expires_at: _timestamp_pb2.Timestamp
    derived_from: _containers.RepeatedScalarFieldContainer[str]
    run: str
    pinned: bool
    confirmed_at: _timestamp_pb2.Timestamp
    helped: int
    failed: int
    archived_because: str
    event: int
    page: int
    def __init__(self, id: _Optional[str] = ..., namespace: _Optional[str] = ..., text: _Optional[str] = ..., kind: _Optional[str] = ..., status: _Optional[str] = ..., occurred_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., recorded_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., last_seen_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., sightings: _Optional[int] = ..., key: _Optional[str] = ..., version: _Optional[int] = ..., title: _Optional[str] = ..., source: _Optional[str] = ..., headings: _Optional[_Iterable[str]] = ..., line: _Optional[int] = ..., speaker: _Optional[str] = ..., thread: _Optional[str] = ..., author: _Optional[str] = ..., tags: _Optional[_Iterable[str]] = ..., metadata: _Optional[str] = ..., importance: _Optional[float] = ..., trust: _Optional[str] = ..., expires_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., derived_from: _Optional[_Iterable[str]] = ..., run: _Optional[str] = ..., pinned: bool = ..., confirmed_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., helped: _Optional[int] = ..., failed: _Optional[int] = ..., archived_because: _Optional[str] = ..., event: _Optional[int] = ..., page: _Optional[int] = ...) -> None: ...

class Filter(_message.Message):
    __slots__ = ("kind", "tags", "source", "author", "thread", "entity", "since", "until", "metadata", "key", "status")
    KIND_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    AUTHOR_FIELD_NUMBER: _ClassVar[int]
    THREAD_FIELD_NUMBER: _ClassVar[int]
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    KEY_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    kind: str
    tags: _containers.RepeatedScalarFieldContainer[str]
    source: str
    author: str
    thread: str
    entity: str
    since: _timestamp_pb2.Timestamp
    until: _timestamp_pb2.Timestamp
    metadata: str
    key: str
    status: str
    def __init__(self, kind: _Optional[str] = ..., tags: _Optional[_Iterable[str]] = ..., source: _Optional[str] = ..., author: _Optional[str] = ..., thread: _Optional[str] = ..., entity: _Optional[str] = ..., since: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., until: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., metadata: _Optional[str] = ..., key: _Optional[str] = ..., status: _Optional[str] = ...) -> None: ...

class Evidence(_message.Message):
    __slots__ = ("memory_id", "source", "line", "sentence", "page")
    MEMORY_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    memory_id: str
    source: str
    line: int
    sentence: str
    page: int
    def __init__(self, memory_id: _Optional[str] = ..., source: _Optional[str] = ..., line: _Optional[int] = ..., sentence: _Optional[str] = ..., page: _Optional[int] = ...) -> None: ...

class Fact(_message.Message):
    __slots__ = ("subject", "predicate", "object", "subject_type", "object_type", "valid_from", "valid_to", "recorded_at", "confidence", "contested", "evidence", "ended_by")
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    PREDICATE_FIELD_NUMBER: _ClassVar[int]
    OBJECT_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_TYPE_FIELD_NUMBER: _ClassVar[int]
    OBJECT_TYPE_FIELD_NUMBER: _ClassVar[int]
    VALID_FROM_FIELD_NUMBER: _ClassVar[int]
    VALID_TO_FIELD_NUMBER: _ClassVar[int]
    RECORDED_AT_FIELD_NUMBER: _ClassVar[int]
    CONFIDENCE_FIELD_NUMBER: _ClassVar[int]
    CONTESTED_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    ENDED_BY_FIELD_NUMBER: _ClassVar[int]
    subject: str
    predicate: str
    object: str
    subject_type: str
    object_type: str
    valid_from: _timestamp_pb2.Timestamp
    valid_to: _timestamp_pb2.Timestamp
    recorded_at: _timestamp_pb2.Timestamp
    confidence: float
    contested: bool
    evidence: _containers.RepeatedCompositeFieldContainer[Evidence]
    ended_by: _containers.RepeatedCompositeFieldContainer[Evidence]
    def __init__(self, subject: _Optional[str] = ..., predicate: _Optional[str] = ..., object: _Optional[str] = ..., subject_type: _Optional[str] = ..., object_type: _Optional[str] = ..., valid_from: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., valid_to: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., recorded_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., confidence: _Optional[float] = ..., contested: bool = ..., evidence: _Optional[_Iterable[_Union[Evidence, _Mapping]]] = ..., ended_by: _Optional[_Iterable[_Union[Evidence, _Mapping]]] = ...) -> None: ...

class Entity(_message.Message):
    __slots__ = ("name", "type", "aliases")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: str
    aliases: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., aliases: _Optional[_Iterable[str]] = ...) -> None: ...

class Plan(_message.Message):
    __slots__ = ("strategy", "why", "steps")
    STRATEGY_FIELD_NUMBER: _ClassVar[int]
    WHY_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    strategy: str
    why: str
    steps: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, strategy: _Optional[str] = ..., why: _Optional[str] = ..., steps: _Optional[_Iterable[str]] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("entity", "type", "path")
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    entity: str
    type: str
    path: _containers.RepeatedCompositeFieldContainer[Fact]
    def __init__(self, entity: _Optional[str] = ..., type: _Optional[str] = ..., path: _Optional[_Iterable[_Union[Fact, _Mapping]]] = ...) -> None: ...

class Hit(_message.Message):
    __slots__ = ("memory", "score", "snippet", "superseded", "path", "signals", "stale")
    class SignalsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    MEMORY_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SNIPPET_FIELD_NUMBER: _ClassVar[int]
    SUPERSEDED_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    SIGNALS_FIELD_NUMBER: _ClassVar[int]
    STALE_FIELD_NUMBER: _ClassVar[int]
    memory: Memory
    score: float
    snippet: str
    superseded: bool
    path: _containers.RepeatedCompositeFieldContainer[Fact]
    signals: _containers.ScalarMap[str, float]
    stale: bool
    def __init__(self, memory: _Optional[_Union[Memory, _Mapping]] = ..., score: _Optional[float] = ..., snippet: _Optional[str] = ..., superseded: bool = ..., path: _Optional[_Iterable[_Union[Fact, _Mapping]]] = ..., signals: _Optional[_Mapping[str, float]] = ..., stale: bool = ...) -> None: ...

class Recall(_message.Message):
    __slots__ = ("plan", "answers", "hits", "truncated", "note", "unknown", "suggestions")
    PLAN_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    HITS_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    SUGGESTIONS_FIELD_NUMBER: _ClassVar[int]
    plan: Plan
    answers: _containers.RepeatedCompositeFieldContainer[Answer]
    hits: _containers.RepeatedCompositeFieldContainer[Hit]
    truncated: bool
    note: str
    unknown: _containers.RepeatedScalarFieldContainer[str]
    suggestions: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, plan: _Optional[_Union[Plan, _Mapping]] = ..., answers: _Optional[_Iterable[_Union[Answer, _Mapping]]] = ..., hits: _Optional[_Iterable[_Union[Hit, _Mapping]]] = ..., truncated: bool = ..., note: _Optional[str] = ..., unknown: _Optional[_Iterable[str]] = ..., suggestions: _Optional[_Iterable[str]] = ...) -> None: ...
