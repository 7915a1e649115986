"""Where what is documented, what is deployed and what is seen disagree."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from graphmem._client.client import Client
from graphmem._documents.parsed import CONFIGURED, TRACED
from graphmem.explore._audit import lacking, owned, with_runbook
from graphmem.explore._frames import CITATION, citation, frame
from graphmem.types import Evidence, Filter
from graphmem_extractors._keys import name_key

if TYPE_CHECKING:
    from pandas import DataFrame

COLUMNS = ("finding", "entity", "other", *CITATION)
_DOCUMENTED = "documented"


def drift(client: Client) -> "DataFrame":
    """Calls that are seen but not documented or the reverse, disputed owners, and missing owners and runbooks."""
    return frame(findings(client), COLUMNS)


def findings(client: Client) -> Iterator[dict[str, Any]]:
    entries = {tag: list(client.memories(filter=Filter(tags=[tag]))) for tag in (CONFIGURED, TRACED)}
    origin = {memory.id: tag for tag, own in entries.items() for memory in own}
    covered = {tag: {name_key(memory.title or "") for memory in own} for tag, own in entries.items()}
    stated: dict[tuple[str, str], dict[str, Evidence]] = defaultdict(dict)
    for fact in client.facts(predicate="depends_on"):
        stated[fact.subject, fact.object] |= {origin.get(each.memory_id, _DOCUMENTED): each for each in fact.evidence}
    rows = []
    for (entity, other), by in stated.items():
        # Silence means something only for a service that the traces, or else the manifests, know.
        witness = next((tag for tag in (TRACED, CONFIGURED) if name_key(entity) in covered[tag]), None)
        if _DOCUMENTED not in by:
            rows.append((f"{'seen' if TRACED in by else CONFIGURED} but not documented", entity, other, [*by.values()]))
        if witness and witness not in by and TRACED not in by:
            claimed = _DOCUMENTED if _DOCUMENTED in by else CONFIGURED
            how = "never seen" if witness == TRACED else "not configured"
            rows.append((f"{claimed} but {how}", entity, other, [by[claimed]]))
    rows += _disputed_owners(client)
    for finding, having in (("no owner", owned(client)), ("no runbook", with_runbook(client))):
        rows += [(finding, row["entity"], "", []) for row in lacking(having, client, ["service"], None)]
    for finding, entity, other, evidence in sorted(rows, key=lambda row: (row[0].startswith("no "), row[:3])):
        yield {"finding": finding, "entity": entity, "other": other or None, **citation(evidence)}


def _disputed_owners(client: Client) -> Iterator[tuple[str, str, str, list[Evidence]]]:
    """A file that still names an owner whom another source has replaced."""
    holding = {(fact.subject, fact.object) for fact in client.facts(predicate="owns")}
    for fact in client.facts(predicate="owns", history=True):
        if (fact.subject, fact.object) not in holding:
            if standing := [e for e in fact.evidence if e.line and client.get(e.memory_id).status == "active"]:
                yield "owner out of date", fact.object, fact.subject, standing
        elif fact.contested and fact.valid_to is None:
            yield "owner disputed", fact.object, fact.subject, list(fact.evidence)
            yield from _rivals(client, fact.object, {owner for owner, owned_ in holding if owned_ == fact.object})


def _rivals(client: Client, entity: str, owners: set[str]) -> Iterator[tuple[str, str, str, list[Evidence]]]:
    """An entry that lost a tie made no fact, so its own sentence is all there is to show."""
    keys = set(map(name_key, owners))
    for entry in client.memories(filter=Filter(entity=entity, status="active")):
        said = re.search(rf"(?m)^(.+) owns? {re.escape(entry.title or '')}\.$", entry.text)
        if (
            said
            and name_key(entry.title or "") == name_key(entity)
            and keys.isdisjoint(map(name_key, said[1].split(" and ")))
        ):
            cited = Evidence(memory_id=entry.id, source=entry.source, line=entry.line, sentence=said[0])
            yield "owner disputed", entity, said[1], [cited]
