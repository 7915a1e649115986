"""What is missing from the graph, and what in it is doubtful."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from graphmem._client.client import Client
from graphmem._facts.ageing import known_as_of
from graphmem._text.steps import is_procedure
from graphmem._wire.times import checked_time, system_clock
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.explore._frames import CITATION, DETAILS, TRIPLE, fact_row, frame
from graphmem.explore._graph import Node, ends, entities_in, selected_facts
from graphmem.types import Entity, Filter, Memory, When
from graphmem_extractors._keys import name_key

if TYPE_CHECKING:
    from pandas import DataFrame

_RUN_BY_US = ("service", "datastore", "topic")  # nobody here owns a vendor
_COLUMNS = ("entity", "type", "dependents")
_WORD = re.compile(r"\w+(?:[-.]\w+)*[+#]*")
_WORDS_IN_A_NAME = 5


def unowned(client: Client, *, types: Sequence[str] = _RUN_BY_US, as_of: When | None = None) -> "DataFrame":
    """The systems that nobody owns, those with the most direct `dependents` first."""
    return frame(lacking(owned(client, as_of), client, types, as_of), _COLUMNS)


def owned(client: Client, as_of: When | None = None) -> set[Node]:
    return {ends(fact)[1] for fact in client.facts(predicate="owns", as_of=as_of)}


def without_runbook(client: Client, *, types: Sequence[str] = _RUN_BY_US, as_of: When | None = None) -> "DataFrame":
    """The systems that no runbook covers, those with the most direct `dependents` first.

    A runbook covers what it is `runbook_for`, whatever is named in the text that says so, such as an alert's rule, and
    whatever the title or headings of a procedure name. A mention in one of a procedure's steps does not count.
    """
    return frame(lacking(with_runbook(client, as_of), client, types, as_of), _COLUMNS)


def with_runbook(client: Client, as_of: When | None = None) -> set[Node]:
    facts = list(client.facts(predicate="runbook_for", as_of=as_of))
    stating = {evidence.memory_id for fact in facts for evidence in fact.evidence}
    until = checked_time(as_of, "as_of")
    texts = [fact.object for fact in facts]
    for memory in client.memories():
        if until is None or memory.occurred_at <= until:
            texts += [*_subject_of(memory) * is_procedure(memory), *[memory.text] * (memory.id in stating)]
    named = {key for text in texts for key in _name_keys(text)} | {name_key(fact.object) for fact in facts}
    return {
        (entity.name, entity.type)
        for entity in client.entities()
        if any(name_key(name) in named for name in (entity.name, *entity.aliases))
        or any("runbook" in each.name for each in entity.attributes)
    }


def _subject_of(procedure: Memory) -> list[str]:
    return [procedure.title or procedure.text.strip().partition("\n")[0], *procedure.headings]


def _name_keys(text: str) -> Iterator[str]:
    words = _WORD.findall(text)
    for start in range(len(words)):
        for stop in range(start + 1, min(start + _WORDS_IN_A_NAME, len(words)) + 1):
            yield name_key(" ".join(words[start:stop]))


def lacking(left_out: set[Node], client: Client, types: Sequence[str], as_of: When | None) -> list[dict[str, Any]]:
    wanted = {types} if isinstance(types, str) else set(types)
    pairs = set(map(ends, selected_facts(client, predicates=["depends_on", "runs_on"], as_of=as_of)))
    dependents = Counter(needed for _, needed in pairs)
    known = set(entities_in(client.facts(as_of=as_of)))
    known |= {(each.name, each.type) for each in catalogued(client)} if as_of is None else set()
    systems = [node for node in sorted(known) if node[1] in wanted and node not in left_out]
    systems.sort(key=lambda node: -dependents[node])
    return [{"entity": node[0], "type": node[1], "dependents": dependents[node]} for node in systems]


def catalogued(client: Client) -> list[Entity]:
    """Those that have an entry of their own, which need state no fact."""
    titles = {name_key(each.title or "") for each in client.memories(filter=Filter(kind="document")) if _is_entry(each)}
    return [entity for entity in client.entities() if name_key(entity.name) in titles]


def _is_entry(memory: Memory) -> bool:
    return bool(memory.title) and not memory.headings[1:] and memory.text.startswith(f"{memory.title} is ")


def contested(client: Client, *, as_of: When | None = None) -> "DataFrame":
    """The facts that stand although a source disagrees."""
    facts = (fact for fact in selected_facts(client, as_of=as_of) if fact.contested)
    return frame(map(fact_row, facts), (*TRIPLE, *(name for name in DETAILS if name != "contested")))


def stale(client: Client, *, days: float = 180, as_of: When | None = None) -> "DataFrame":
    """The facts that still hold, but that nobody has stated or confirmed for more than `days`, oldest first."""
    if not isinstance(days, int | float) or not days >= 0:
        raise InvalidArgumentError("days must be a number, 0 or more.")
    now = checked_time(as_of, "as_of") or system_clock()
    memories = {memory.id: memory for memory in client.memories()}
    rows = []
    for fact in selected_facts(client, as_of=as_of):
        stated = [at for each in fact.evidence for at in _times_stated(client, memories, each.memory_id) if at <= now]
        if stated and (age := now - max(stated)).total_seconds() > days * 86_400:
            rows.append({**fact_row(fact), "last_stated": max(stated), "days": age.days})
    rows.sort(key=lambda row: row["last_stated"])
    return frame(rows, (*TRIPLE, "last_stated", "days", *CITATION, "memory_id"))


def _times_stated(client: Client, memories: dict[str, Memory], id_: str) -> tuple[datetime, ...]:
    try:
        # An archived memory is still evidence, but is not listed.
        memory = memories.get(id_) or memories.setdefault(id_, client.get(id_))
    except NotFoundError:  # forgotten since the facts were read
        return ()
    return memory.occurred_at, memory.last_seen_at, known_as_of(memory)


def duplicates(client: Client) -> "DataFrame":
    """Names that may be one entity, with how many facts each has. `client.alias(name, of=of)` accepts a row."""
    counts = Counter(name for fact in client.facts() for name in {fact.subject, fact.object})
    rows = (
        {**vars(each), "name_facts": counts[each.name], "of_facts": counts[each.of]} for each in client.suggest_merges()
    )
    return frame(rows, ("name", "of", "why", "name_facts", "of_facts"))
