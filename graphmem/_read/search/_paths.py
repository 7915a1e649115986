"""Shows how spreading reached a memory, as facts with the predicate `mentions`."""

from collections.abc import Mapping

from graphmem._ledger.records import Record
from graphmem._read.evidence import cited_in
from graphmem._read.search._links import Hop
from graphmem._read.snippets import sentence_naming
from graphmem.types import Fact
from graphmem_extractors._keys import name_key
from graphmem_extractors._vocabulary import UNKNOWN_TYPE


def path_of(hop: Hop, records: Mapping[int, Record]) -> tuple[Fact, ...]:
    """The memory at each end mentions the name between them."""
    return tuple(mention(records[number], hop.name) for number in (hop.start.number, hop.number))


def mention(record: Record, name: str) -> Fact:
    memory = record.memory
    sentence, lines_before = sentence_naming(memory.text, name)
    return Fact(
        subject=next(
            each for each in (memory.title, memory.source, memory.id) if each and name_key(each) != name_key(name)
        ),
        predicate="mentions",
        object=name,
        subject_type="memory",
        object_type=UNKNOWN_TYPE,
        valid_from=memory.occurred_at,
        valid_to=None,
        recorded_at=memory.recorded_at,
        confidence=1.0,
        evidence=(cited_in(record, sentence, lines_before),),
        trust=memory.trust,
    )
