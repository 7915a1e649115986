"""The ledger's tables, as named migrations. A store's format version is the number of them that it has had.

Once a migration is released it never changes: append another. Times are microseconds since 1970, UTC. `ns` is a
namespace's number, and `memory` is a memory's number within it.
"""

import json
from collections.abc import Callable, Sequence

from graphmem._ledger.records import labels_of
from graphmem._ledger.sql import Database, Sql
from graphmem.errors import FailedPreconditionError

_FIRST_TABLES = """
CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- `seq` counts commits. `token` is random, so that an index is never taken for that of another store.
-- `purge_due` is the latest commit that deleted text, until a purge has erased it.
CREATE TABLE namespaces (
    ns INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, token TEXT NOT NULL,
    seq BIGINT NOT NULL DEFAULT 0, last_number BIGINT NOT NULL DEFAULT 0, policy TEXT NOT NULL DEFAULT '{}',
    purge_due BIGINT
);

CREATE TABLE tokens (
    id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, name TEXT NOT NULL, grants TEXT NOT NULL,
    created_at BIGINT NOT NULL, revoked_at BIGINT
);
CREATE TABLE audit (
    number INTEGER PRIMARY KEY, at BIGINT NOT NULL, namespace TEXT NOT NULL, who TEXT, call TEXT NOT NULL,
    outcome TEXT NOT NULL, ids TEXT NOT NULL
);
CREATE INDEX audit_by_time ON audit (at);

-- The latest commit that changed each memory or fact. It holds no content.
-- A shared ledger also notes here the latest commit of each era, and the latest before a purge.
CREATE TABLE feed (
    ns INTEGER, kind TEXT, id TEXT, seq BIGINT NOT NULL, PRIMARY KEY (ns, kind, id)
) WITHOUT ROWID;
CREATE INDEX feed_by_seq ON feed (ns, kind, seq);

CREATE TABLE memories (
    ns INTEGER NOT NULL, number BIGINT NOT NULL, id TEXT NOT NULL, fingerprint TEXT NOT NULL, status TEXT NOT NULL,
    kind TEXT NOT NULL, key TEXT, version BIGINT NOT NULL, source TEXT, line BIGINT, speaker TEXT, thread TEXT,
    author TEXT, importance DOUBLE PRECISION NOT NULL, trust TEXT NOT NULL, sightings BIGINT NOT NULL,
    occurred_at BIGINT NOT NULL, recorded_at BIGINT NOT NULL, last_seen_at BIGINT NOT NULL, expires_at BIGINT,
    withdrawn_at BIGINT, document TEXT, subject TEXT, title TEXT, headings TEXT NOT NULL, tags TEXT NOT NULL,
    run TEXT, pinned INTEGER NOT NULL, confirmed_at BIGINT, helped BIGINT NOT NULL, failed BIGINT NOT NULL,
    archived_because TEXT, event BIGINT, recalls BIGINT NOT NULL, recalled_at BIGINT,
    page BIGINT, is_converted INTEGER NOT NULL,
    derived_from TEXT NOT NULL, metadata TEXT NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (ns, number)
);
CREATE UNIQUE INDEX memories_by_id ON memories (ns, id);
CREATE INDEX memories_by_fingerprint ON memories (ns, fingerprint);
CREATE INDEX memories_by_key ON memories (ns, key) WHERE key IS NOT NULL;
CREATE INDEX memories_by_document ON memories (ns, document) WHERE document IS NOT NULL;
CREATE INDEX memories_by_thread ON memories (ns, thread, occurred_at, number) WHERE thread IS NOT NULL;
CREATE INDEX memories_pinned ON memories (ns, number) WHERE pinned = 1;
CREATE INDEX memories_by_expiry ON memories (ns, status, expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE sightings (ns INTEGER, memory BIGINT, at BIGINT, PRIMARY KEY (ns, memory, at)) WITHOUT ROWID;
CREATE TABLE labels (ns INTEGER, memory BIGINT, label TEXT, PRIMARY KEY (ns, memory, label)) WITHOUT ROWID;
CREATE TABLE derivations (ns INTEGER, memory BIGINT, parent BIGINT, PRIMARY KEY (ns, memory, parent)) WITHOUT ROWID;
CREATE INDEX derivations_by_parent ON derivations (ns, parent);
CREATE TABLE requests (
    ns INTEGER, id TEXT, memory BIGINT NOT NULL, fingerprint TEXT NOT NULL, outcome TEXT NOT NULL, PRIMARY KEY (ns, id)
) WITHOUT ROWID;
CREATE INDEX requests_by_memory ON requests (ns, memory);
CREATE TABLE documents (ns INTEGER, id TEXT, source TEXT NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (ns, id));

-- What the models made of each memory. Vectors are little-endian float32.
CREATE TABLE windows (
    ns INTEGER, memory BIGINT, position INTEGER, terms TEXT NOT NULL, vector BLOB NOT NULL,
    PRIMARY KEY (ns, memory, position)
);
CREATE TABLE extractions (
    ns INTEGER, memory BIGINT, reading_version INTEGER NOT NULL, explicit INTEGER NOT NULL, stated TEXT NOT NULL,
    votes TEXT NOT NULL, body BLOB NOT NULL, PRIMARY KEY (ns, memory)
);

CREATE TABLE threads (
    ns INTEGER, id TEXT, length BIGINT NOT NULL, updated_at BIGINT, summary TEXT, summarised BIGINT NOT NULL,
    reflected BIGINT NOT NULL, scratch TEXT NOT NULL, PRIMARY KEY (ns, id)
);
CREATE TABLE events (
    ns INTEGER, thread TEXT, position BIGINT, at BIGINT NOT NULL, type TEXT NOT NULL, role TEXT, name TEXT,
    request_id TEXT, metadata TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (ns, thread, position)
);
CREATE INDEX events_by_request ON events (ns, thread, request_id) WHERE request_id IS NOT NULL;

CREATE TABLE counters (ns INTEGER, name TEXT, value BIGINT NOT NULL, PRIMARY KEY (ns, name)) WITHOUT ROWID;
-- What maintenance did to each memory, with the fields before and after. It holds no text.
CREATE TABLE changes (
    ns INTEGER, run TEXT, position INTEGER, at BIGINT NOT NULL, memory BIGINT NOT NULL, action TEXT NOT NULL,
    related TEXT NOT NULL, before TEXT NOT NULL, after TEXT NOT NULL, PRIMARY KEY (ns, run, position)
);
CREATE INDEX changes_by_memory ON changes (ns, memory);

-- Corrections, with names as the user wrote them.
CREATE TABLE aliases (ns INTEGER, key TEXT, name TEXT NOT NULL, target TEXT, PRIMARY KEY (ns, key));
CREATE TABLE retractions (
    ns INTEGER, subject TEXT, predicate TEXT, object TEXT, last_number BIGINT NOT NULL,
    PRIMARY KEY (ns, subject, predicate, object)
);

-- Linking: the summed votes on each name, what they settle to, and which memories looked it up.
CREATE TABLE votes (
    ns INTEGER, key TEXT, facet TEXT, value TEXT, weight BIGINT NOT NULL, PRIMARY KEY (ns, key, facet, value)
) WITHOUT ROWID;
CREATE TABLE names (ns INTEGER, key TEXT, name TEXT NOT NULL, PRIMARY KEY (ns, key)) WITHOUT ROWID;
CREATE TABLE lookups (ns INTEGER, key TEXT, memory BIGINT, PRIMARY KEY (ns, key, memory)) WITHOUT ROWID;
CREATE INDEX lookups_by_memory ON lookups (ns, memory);
CREATE TABLE entities (
    ns INTEGER, key TEXT, name TEXT NOT NULL, type TEXT NOT NULL, PRIMARY KEY (ns, key)
) WITHOUT ROWID;
CREATE TABLE mentions (
    ns INTEGER, entity TEXT, memory BIGINT, spelling TEXT, is_alias INTEGER NOT NULL,
    PRIMARY KEY (ns, entity, memory, spelling)
) WITHOUT ROWID;
CREATE INDEX mentions_by_memory ON mentions (ns, memory);
CREATE INDEX mentions_of_aliases ON mentions (ns, entity, spelling) WHERE is_alias = 1;

CREATE TABLE claims (
    ns INTEGER NOT NULL, memory BIGINT NOT NULL, timeline TEXT NOT NULL, subject TEXT NOT NULL,
    predicate TEXT NOT NULL, object TEXT NOT NULL, said_at BIGINT NOT NULL, valid_from BIGINT, valid_to BIGINT,
    ended INTEGER NOT NULL, replaces INTEGER NOT NULL, confidence DOUBLE PRECISION NOT NULL, line BIGINT NOT NULL,
    sentence TEXT NOT NULL
);
CREATE INDEX claims_by_memory ON claims (ns, memory);
CREATE INDEX claims_by_timeline ON claims (ns, timeline);
CREATE INDEX claims_by_subject ON claims (ns, subject);
CREATE INDEX claims_by_object ON claims (ns, object);

-- The fold of the claims.
CREATE TABLE facts (
    ns INTEGER, id TEXT, timeline TEXT NOT NULL, subject TEXT NOT NULL, predicate TEXT NOT NULL, object TEXT NOT NULL,
    valid_from BIGINT NOT NULL, valid_to BIGINT, confidence DOUBLE PRECISION NOT NULL, contested INTEGER NOT NULL,
    PRIMARY KEY (ns, id)
) WITHOUT ROWID;
CREATE INDEX facts_by_timeline ON facts (ns, timeline);
CREATE INDEX facts_by_subject ON facts (ns, subject);
CREATE INDEX facts_by_object ON facts (ns, object);
CREATE INDEX facts_by_start ON facts (ns, valid_from, id);
CREATE TABLE evidence (
    ns INTEGER, fact TEXT, position INTEGER, memory BIGINT NOT NULL, ends INTEGER NOT NULL, line BIGINT NOT NULL,
    sentence TEXT NOT NULL, PRIMARY KEY (ns, fact, position)
);
CREATE INDEX evidence_by_memory ON evidence (ns, memory)
"""


def create_first_tables(sql: Sql) -> None:
    for statement in _FIRST_TABLES.split(";\n"):
        sql.run(statement)


_READING_TABLES = """
-- The reading queue. `stage` is 0 until the local reader has read a memory, 1 until a language model has, and then 2.
-- `work` is the id under which it was last handed out, and it is not handed out again before `due_at`.
CREATE TABLE readings (
    ns INTEGER, memory BIGINT, stage INTEGER NOT NULL, priority DOUBLE PRECISION NOT NULL, work TEXT,
    due_at BIGINT NOT NULL, attempts INTEGER NOT NULL, problem TEXT, PRIMARY KEY (ns, memory)
) WITHOUT ROWID;
CREATE INDEX readings_by_priority ON readings (ns, stage, priority);
CREATE INDEX readings_by_work ON readings (ns, work) WHERE work IS NOT NULL;
INSERT INTO readings SELECT ns, memory, 0, 0, NULL, 0, 0, NULL FROM extractions;

CREATE TABLE leads (
    ns INTEGER, memory BIGINT, position INTEGER, subject TEXT NOT NULL, predicate TEXT NOT NULL, object TEXT NOT NULL,
    ended INTEGER NOT NULL, confidence DOUBLE PRECISION NOT NULL, line BIGINT NOT NULL, names TEXT NOT NULL,
    sentence TEXT NOT NULL, PRIMARY KEY (ns, memory, position)
);
CREATE INDEX leads_by_subject ON leads (ns, subject);
CREATE INDEX leads_by_object ON leads (ns, object);

ALTER TABLE claims ADD COLUMN reader TEXT NOT NULL DEFAULT 'stated';
UPDATE claims SET reader = 'local' WHERE confidence < 1;
ALTER TABLE evidence ADD COLUMN reader TEXT NOT NULL DEFAULT 'stated';
UPDATE evidence SET reader = 'local' WHERE EXISTS (
    SELECT 1 FROM extractions x WHERE x.ns = evidence.ns AND x.memory = evidence.memory AND x.explicit = 0
);
ALTER TABLE memories ADD COLUMN utc_offset INTEGER NOT NULL DEFAULT 0;
-- Of a write that is held for review: the version of its key that it was made against.
ALTER TABLE memories ADD COLUMN if_version BIGINT;
CREATE INDEX memories_archived ON memories (ns, status, number) WHERE status = 'archived';
UPDATE memories SET status = 'active', archived_because = NULL
    WHERE archived_because IN ('decayed', 'retired') AND withdrawn_at IS NULL;
-- Digests of the text of its chunks that were forgotten, as a JSON list.
ALTER TABLE documents ADD COLUMN forgotten TEXT NOT NULL DEFAULT '[]'
"""


def add_readers(sql: Sql) -> None:
    for statement in _READING_TABLES.split(";\n"):
        sql.run(statement)
    # From this format on, 5.0 has the label of 5.
    for ns, number, tags, metadata in sql.rows(
        "SELECT ns, number, tags, metadata FROM memories WHERE metadata LIKE '%.0%'"
    ):
        labels = ((ns, number, label) for label in labels_of(json.loads(tags), json.loads(metadata)))
        sql.each("INSERT INTO labels VALUES (?, ?, ?) ON CONFLICT DO NOTHING", labels)


_NOTE_TABLES = """
-- What each note bears on. The vector is little-endian float16.
CREATE TABLE topics (
    ns INTEGER, memory BIGINT, tells DOUBLE PRECISION NOT NULL, changes DOUBLE PRECISION NOT NULL,
    lasts DOUBLE PRECISION NOT NULL, vector BLOB NOT NULL, PRIMARY KEY (ns, memory)
);
-- `memory` makes `old` untrue from `at`. `stale` is a JSON list of places in the old text, and empty for all of it.
CREATE TABLE replacements (
    ns INTEGER, old BIGINT, memory BIGINT, at BIGINT NOT NULL, confidence DOUBLE PRECISION NOT NULL,
    reader TEXT NOT NULL, stale TEXT NOT NULL, PRIMARY KEY (ns, old, memory)
) WITHOUT ROWID;
CREATE INDEX replacements_by_memory ON replacements (ns, memory);
UPDATE readings SET stage = 0, due_at = 0, work = NULL WHERE EXISTS (
    SELECT 1 FROM memories m WHERE m.ns = readings.ns AND m.number = readings.memory AND m.headings = '[]'
    AND (m.speaker IS NOT NULL OR m.title IS NULL)
);
DROP INDEX memories_by_key;
CREATE INDEX memories_by_key ON memories (ns, key, occurred_at, number) WHERE key IS NOT NULL;
CREATE INDEX memories_by_version ON memories (ns, key, trust, version) WHERE key IS NOT NULL;
ALTER TABLE retractions ADD COLUMN at BIGINT;
CREATE INDEX memories_described ON memories (ns, number) WHERE document IS NOT NULL AND metadata != '{}';
CREATE INDEX facts_by_predicate ON facts (ns, predicate)
"""


def add_notes(sql: Sql) -> None:
    for statement in _NOTE_TABLES.split(";\n"):
        sql.run(statement)


Migration = Callable[[Sql], None]

MIGRATIONS: tuple[Migration, ...] = (create_first_tables, add_readers, add_notes)
FORMAT_VERSION = len(MIGRATIONS)


def migrate(database: Database, migrations: Sequence[Migration] = MIGRATIONS) -> None:
    """Bring a ledger up to date, all or nothing. One from a later version is left untouched."""

    def remaining(sql: Sql) -> Sequence[Migration]:
        version = int(get_meta(sql, "format_version") or 0) if database.has_tables(sql) else 0
        refuse_newer(version, len(migrations))
        return migrations[version:]

    with database.reading() as sql:
        if not remaining(sql):
            return
    with database.migrating() as sql:
        for migration in remaining(sql):  # another server may have come first
            migration(sql)
        set_meta(sql, "format_version", str(len(migrations)))


def refuse_newer(version: int, known: int = FORMAT_VERSION) -> None:
    if version > known:
        raise FailedPreconditionError(
            f"This store has format {version}, and this graphmem reads up to {known}. Upgrade graphmem.",
            "STORE_TOO_NEW",
        )


def get_meta(sql: Sql, name: str) -> str | None:
    value: str | None = sql.value("SELECT value FROM meta WHERE name = ?", name)
    return value


def set_meta(sql: Sql, name: str, value: str) -> None:
    sql.run("INSERT INTO meta VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value", name, value)
