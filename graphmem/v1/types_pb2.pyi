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
    __slots__ = ("memory_id", "source", "line", "sentence", "page", "reader", "trust")
    MEMORY_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    SENTENCE_FIELD_NUMBER: _ClassVar[int]
    PAGE_FIELD_NUMBER: _ClassVar[int]
    READER_FIELD_NUMBER: _ClassVar[int]
    TRUST_FIELD_NUMBER: _ClassVar[int]
    memory_id: str
    source: str
    line: int
    sentence: str
    page: int
    reader: str
    trust: str
    def __init__(self, memory_id: _Optional[str] = ..., source: _Optional[str] = ..., line: _Optional[int] = ..., sentence: _Optional[str] = ..., page: _Optional[int] = ..., reader: _Optional[str] = ..., trust: _Optional[str] = ...) -> None: ...

class Fact(_message.Message):
    __slots__ = ("subject", "predicate", "object", "subject_type", "object_type", "valid_from", "valid_to", "recorded_at", "confidence", "contested", "evidence", "ended_by", "trust")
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
    TRUST_FIELD_NUMBER: _ClassVar[int]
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
    trust: str
    def __init__(self, subject: _Optional[str] = ..., predicate: _Optional[str] = ..., object: _Optional[str] = ..., subject_type: _Optional[str] = ..., object_type: _Optional[str] = ..., valid_from: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., valid_to: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., recorded_at: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., confidence: _Optional[float] = ..., contested: bool = ..., evidence: _Optional[_Iterable[_Union[Evidence, _Mapping]]] = ..., ended_by: _Optional[_Iterable[_Union[Evidence, _Mapping]]] = ..., trust: _Optional[str] = ...) -> None: ...

class Attribute(_message.Message):
    __slots__ = ("name", "value", "since", "memory_id", "source", "line")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    MEMORY_ID_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: str
    since: _timestamp_pb2.Timestamp
    memory_id: str
    source: str
    line: int
    def __init__(self, name: _Optional[str] = ..., value: _Optional[str] = ..., since: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., memory_id: _Optional[str] = ..., source: _Optional[str] = ..., line: _Optional[int] = ...) -> None: ...

class Entity(_message.Message):
    __slots__ = ("name", "type", "aliases", "attributes")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    ALIASES_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    name: str
    type: str
    aliases: _containers.RepeatedScalarFieldContainer[str]
    attributes: _containers.RepeatedCompositeFieldContainer[Attribute]
    def __init__(self, name: _Optional[str] = ..., type: _Optional[str] = ..., aliases: _Optional[_Iterable[str]] = ..., attributes: _Optional[_Iterable[_Union[Attribute, _Mapping]]] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ("predicates", "direction", "repeat", "type", "when", "relative_to")
    PREDICATES_FIELD_NUMBER: _ClassVar[int]
    DIRECTION_FIELD_NUMBER: _ClassVar[int]
    REPEAT_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    RELATIVE_TO_FIELD_NUMBER: _ClassVar[int]
    predicates: _containers.RepeatedScalarFieldContainer[str]
    direction: str
    repeat: bool
    type: str
    when: str
    relative_to: str
    def __init__(self, predicates: _Optional[_Iterable[str]] = ..., direction: _Optional[str] = ..., repeat: bool = ..., type: _Optional[str] = ..., when: _Optional[str] = ..., relative_to: _Optional[str] = ...) -> None: ...

class Route(_message.Message):
    __slots__ = ("start", "steps", "start_type")
    START_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    START_TYPE_FIELD_NUMBER: _ClassVar[int]
    start: _containers.RepeatedScalarFieldContainer[str]
    steps: _containers.RepeatedCompositeFieldContainer[Step]
    start_type: str
    def __init__(self, start: _Optional[_Iterable[str]] = ..., steps: _Optional[_Iterable[_Union[Step, _Mapping]]] = ..., start_type: _Optional[str] = ...) -> None: ...

class PathQuery(_message.Message):
    __slots__ = ("routes", "type", "lacking", "targets", "excluding", "since", "until", "counts", "then_search", "where", "with_owners")
    class WhereEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ROUTES_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    LACKING_FIELD_NUMBER: _ClassVar[int]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    EXCLUDING_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    UNTIL_FIELD_NUMBER: _ClassVar[int]
    COUNTS_FIELD_NUMBER: _ClassVar[int]
    THEN_SEARCH_FIELD_NUMBER: _ClassVar[int]
    WHERE_FIELD_NUMBER: _ClassVar[int]
    WITH_OWNERS_FIELD_NUMBER: _ClassVar[int]
    routes: _containers.RepeatedCompositeFieldContainer[Route]
    type: str
    lacking: Step
    targets: _containers.RepeatedScalarFieldContainer[str]
    excluding: _containers.RepeatedScalarFieldContainer[str]
    since: _timestamp_pb2.Timestamp
    until: _timestamp_pb2.Timestamp
    counts: bool
    then_search: str
    where: _containers.ScalarMap[str, str]
    with_owners: bool
    def __init__(self, routes: _Optional[_Iterable[_Union[Route, _Mapping]]] = ..., type: _Optional[str] = ..., lacking: _Optional[_Union[Step, _Mapping]] = ..., targets: _Optional[_Iterable[str]] = ..., excluding: _Optional[_Iterable[str]] = ..., since: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., until: _Optional[_Union[_timestamp_pb2.Timestamp, _Mapping]] = ..., counts: bool = ..., then_search: _Optional[str] = ..., where: _Optional[_Mapping[str, str]] = ..., with_owners: bool = ...) -> None: ...

class Plan(_message.Message):
    __slots__ = ("strategy", "why", "steps", "query", "not_understood")
    STRATEGY_FIELD_NUMBER: _ClassVar[int]
    WHY_FIELD_NUMBER: _ClassVar[int]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    QUERY_FIELD_NUMBER: _ClassVar[int]
    NOT_UNDERSTOOD_FIELD_NUMBER: _ClassVar[int]
    strategy: str
    why: str
    steps: _containers.RepeatedScalarFieldContainer[str]
    query: PathQuery
    not_understood: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, strategy: _Optional[str] = ..., why: _Optional[str] = ..., steps: _Optional[_Iterable[str]] = ..., query: _Optional[_Union[PathQuery, _Mapping]] = ..., not_understood: _Optional[_Iterable[str]] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("entity", "type", "path", "trust", "attributes")
    ENTITY_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    TRUST_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTES_FIELD_NUMBER: _ClassVar[int]
    entity: str
    type: str
    path: _containers.RepeatedCompositeFieldContainer[Fact]
    trust: str
    attributes: _containers.RepeatedCompositeFieldContainer[Attribute]
    def __init__(self, entity: _Optional[str] = ..., type: _Optional[str] = ..., path: _Optional[_Iterable[_Union[Fact, _Mapping]]] = ..., trust: _Optional[str] = ..., attributes: _Optional[_Iterable[_Union[Attribute, _Mapping]]] = ...) -> None: ...

class Hit(_message.Message):
    __slots__ = ("memory", "score", "snippet", "superseded", "path", "signals", "stale", "retracted", "relevance")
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
    RETRACTED_FIELD_NUMBER: _ClassVar[int]
    RELEVANCE_FIELD_NUMBER: _ClassVar[int]
    memory: Memory
    score: float
    snippet: str
    superseded: bool
    path: _containers.RepeatedCompositeFieldContainer[Fact]
    signals: _containers.ScalarMap[str, float]
    stale: bool
    retracted: _containers.RepeatedScalarFieldContainer[str]
    relevance: float
    def __init__(self, memory: _Optional[_Union[Memory, _Mapping]] = ..., score: _Optional[float] = ..., snippet: _Optional[str] = ..., superseded: bool = ..., path: _Optional[_Iterable[_Union[Fact, _Mapping]]] = ..., signals: _Optional[_Mapping[str, float]] = ..., stale: bool = ..., retracted: _Optional[_Iterable[str]] = ..., relevance: _Optional[float] = ...) -> None: ...

class Recall(_message.Message):
    __slots__ = ("plan", "answers", "hits", "truncated", "note", "unknown", "suggestions", "count", "verdict", "incomplete")
    PLAN_FIELD_NUMBER: _ClassVar[int]
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    HITS_FIELD_NUMBER: _ClassVar[int]
    TRUNCATED_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    SUGGESTIONS_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    plan: Plan
    answers: _containers.RepeatedCompositeFieldContainer[Answer]
    hits: _containers.RepeatedCompositeFieldContainer[Hit]
    truncated: bool
    note: str
    unknown: _containers.RepeatedScalarFieldContainer[str]
    suggestions: _containers.RepeatedScalarFieldContainer[str]
    count: int
    verdict: str
    incomplete: bool
    def __init__(self, plan: _Optional[_Union[Plan, _Mapping]] = ..., answers: _Optional[_Iterable[_Union[Answer, _Mapping]]] = ..., hits: _Optional[_Iterable[_Union[Hit, _Mapping]]] = ..., truncated: bool = ..., note: _Optional[str] = ..., unknown: _Optional[_Iterable[str]] = ..., suggestions: _Optional[_Iterable[str]] = ..., count: _Optional[int] = ..., verdict: _Optional[str] = ..., incomplete: bool = ...) -> None: ...
