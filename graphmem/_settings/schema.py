"""Every setting, with its default. docs/settings.md describes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from annotated_types import Ge, Le

from graphmem_extractors._vocabulary import BUILT_IN, Predicate, Vocabulary

PREFIX = "GRAPHMEM_"  # of the variables
DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DEFAULT_ADDRESS = "127.0.0.1:7717"
TEST_EMBEDDER = "hashing"  # needs no download, and knows only spelling
LEDGER_FILE = "ledger.sqlite3"
FOLLOWED_FILE = "followed.json"  # in its place, when the ledger is PostgreSQL

Language = Literal[
    "english", "multilingual", "arabic", "catalan", "chinese", "danish", "dutch", "finnish", "french", "german",
    "greek", "hindi", "hungarian", "indonesian", "italian", "japanese", "korean", "lithuanian", "norwegian", "polish",
    "portuguese", "romanian", "russian", "serbian", "spanish", "swedish", "thai", "turkish",
]  # fmt: skip
Count = Annotated[int, Ge(1)]
Amount = Annotated[float, Ge(0), Le(10**9)]


@dataclass(frozen=True)
class ModelSettings:
    embedder: str = DEFAULT_EMBEDDER
    language: Language = "english"  # any other makes the default embedder a multilingual one
    revision: str | None = None  # of the embedder; None: the one that the store first used
    device: str = "cpu"
    threads: Annotated[int, Ge(0)] = 0  # 0: the cores that this process may use, up to 4


@dataclass(frozen=True)
class ServerSettings:
    listen: str = DEFAULT_ADDRESS
    http: str | None = None
    http_hosts: tuple[str, ...] = ()  # the names, beside localhost and plain addresses, by which it is reached
    threads: Count = 64
    queue_length: Annotated[int, Ge(0)] = 256
    calls_per_second: Count = 1_000
    tls_cert: str | None = None
    tls_key: str | None = None
    client_ca: str | None = None
    behind_tls_proxy: bool = False  # something else encrypts the traffic, so it may listen beyond loopback without TLS
    metrics_listen: str | None = None
    log_level: Literal["info", "warning", "error"] = "info"
    grace_seconds: Amount = 10.0


@dataclass(frozen=True)
class TlsSettings:
    """How the command line trusts a server, and proves itself to one."""

    enabled: bool = False  # implied by any of the others
    ca: str | None = None
    cert: str | None = None
    key: str | None = None


@dataclass(frozen=True)
class RedactionSettings:
    enabled: bool = True
    emails: bool = False
    phones: bool = False


@dataclass(frozen=True)
class LedgerSettings:
    url: str | None = field(default=None, repr=False)  # of PostgreSQL; None: a SQLite file in the store's folder


@dataclass(frozen=True)
class EncryptionSettings:
    key: str | None = field(default=None, repr=False)
    key_file: str | None = None


@dataclass(frozen=True)
class AuditSettings:
    keep_days: Amount = 365  # 0: for ever


@dataclass(frozen=True)
class TracingSettings:
    endpoint: str | None = None  # of an OTLP collector, over HTTP


@dataclass(frozen=True)
class IndexSettings:
    open_namespaces: Count = 32  # about 15 MB each
    in_memory_windows: Annotated[int, Ge(0)] = 8_000  # a namespace with no more is searched exactly, without LanceDB
    graph_engine: Literal["kuzu", "ladybug"] = "kuzu"


@dataclass(frozen=True)
class RankingSettings:
    # Both are shares of a memory's own relevance, so they order close matches and cannot lift a poor one.
    recency: Amount = 0.05  # gained by a memory seen today
    importance: Amount = 0.1  # gained at importance 1, and lost at 0
    half_life_days: Annotated[float, Ge(1)] = 30.0
    diversity: Amount = 1.0  # scales what repeats and further chunks of a page lose; 0 keeps them all
    reranker: str | None = None  # a sentence-transformers cross-encoder
    reranker_revision: str | None = None  # None: the one that the store first used
    rerank_depth: Annotated[int, Ge(1)] = 20


@dataclass(frozen=True)
class PredicateSettings:
    phrases: tuple[str, ...] = ()
    parent: str | None = None
    one: Literal["subject", "object"] | None = None
    subject_types: tuple[str, ...] = ()
    object_types: tuple[str, ...] = ()


@dataclass(frozen=True)
class EndpointSettings:
    url: str | None = None
    model: str | None = None
    key_variable: str | None = None
    timeout_seconds: Amount = 300.0
    daily_tokens: Count = 2_000_000  # the spending cap, for the whole store


@dataclass(frozen=True)
class ExtractionSettings:
    names: Mapping[str, str] = field(default_factory=dict)
    types: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    predicates: Mapping[str, PredicateSettings] = field(default_factory=dict)
    plugins: tuple[str, ...] = ()
    endpoint: EndpointSettings = EndpointSettings()

    def vocabulary(self) -> Vocabulary:
        predicates = {predicate.name: predicate for predicate in BUILT_IN}
        for name, own in self.predicates.items():
            base = predicates.get(name, Predicate(name))
            parent, one = own.parent or base.parent, own.one or base.one
            sides = own.subject_types or base.subject_types, own.object_types or base.object_types
            predicates[name] = Predicate(name, parent, one, (*base.phrases, *own.phrases), *sides, base.meaning)
        return Vocabulary(predicates, self.types, self.names)


@dataclass(frozen=True)
class KindSettings:
    lifetime_days: Amount = 0  # 0: it never expires
    stale_after_days: Amount | None = None  # None: as `_STALE_AFTER_DAYS` says; 0: never
    schema: str | None = None  # a JSON Schema, or the path of one


# What happened stays true, and a decision stands until another replaces it. The rest drifts.
_STALE_AFTER_DAYS = {"semantic": 180, "preference": 365, "procedure": 365, "document": 365}


@dataclass(frozen=True)
class MaintenanceSettings:
    every_hours: Amount = 24  # on a server; 0: only on demand
    half_life_days: Count = 60
    promote_after_sightings: Annotated[int, Ge(2)] = 3
    summarise_after_days: Amount = 90


@dataclass(frozen=True)
class Settings:
    store: str = ".graphmem"
    namespace: str = "default"
    address: str | None = None
    token: str | None = field(default=None, repr=False)
    tls: TlsSettings = TlsSettings()
    ledger: LedgerSettings = LedgerSettings()
    redaction: RedactionSettings = RedactionSettings()
    encryption: EncryptionSettings = EncryptionSettings()
    audit: AuditSettings = AuditSettings()
    tracing: TracingSettings = TracingSettings()
    models: ModelSettings = ModelSettings()
    server: ServerSettings = ServerSettings()
    indexes: IndexSettings = IndexSettings()
    ranking: RankingSettings = field(default_factory=RankingSettings)
    extraction: ExtractionSettings = field(default_factory=ExtractionSettings)
    kinds: Mapping[str, KindSettings] = field(default_factory=dict)
    maintenance: MaintenanceSettings = MaintenanceSettings()

    def kind(self, name: str) -> KindSettings:
        """A kind's settings, with the built-in defaults filled in."""
        own = self.kinds.get(name, KindSettings())
        stale_after = _STALE_AFTER_DAYS.get(name, 0) if own.stale_after_days is None else own.stale_after_days
        return replace(own, stale_after_days=stale_after)
