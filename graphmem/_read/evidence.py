"""The hits of a graph answer: the text that states each fact on its paths, then the text that those facts replaced."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem._facts.edges import Edge, Period
from graphmem._ledger.facts import FactQuery
from graphmem._ledger.records import Record
from graphmem._read.paths import Found
from graphmem._read.ranked import Ranked
from graphmem._read.view import View
from graphmem.types import Evidence
from graphmem_extractors._records import LOCAL

_EDGES_WITH_HISTORY = 5  # the past of a blast radius is noise; that of a single owner is context
_EVIDENCE_BONUS = 0.1  # in a hybrid plan, as a share of the best score
_EARLIER_FACTS = 20


def evidence_for(answers: Sequence[Found], view: View, limit: int) -> list[Ranked]:
    paths: dict[str, tuple[Edge, ...]] = {}
    for found in answers:
        for index, edge in enumerate(found.path):
            if len(paths) < 10 * limit:
                paths.setdefault(edge.fact_id, found.path[: index + 1])
    few = [path[-1] for path in paths.values()] if len(paths) <= _EDGES_WITH_HISTORY else []
    earlier = [id_ for edge in few for id_ in _predecessors(edge, view) if id_ not in paths]
    sources = view.session.facts.sources([*paths, *earlier])
    # Each fact's newest source comes before any fact's second.
    cited = sorted(
        (id_ not in paths, turn, place, number, sentence, id_)
        for place, id_ in enumerate(dict.fromkeys([*paths, *earlier]))
        for turn, (number, sentence) in enumerate(sources.get(id_, ())[:limit])
    )
    memories = view.session.memories
    records = memories.by_numbers(memories.matching(view.selection, {citation[3] for citation in cited}))
    ranked: dict[int, Ranked] = {}
    for is_earlier, _, _, number, sentence, id_ in cited:
        if number in records and number not in ranked:
            path = tuple(edge.fact_id for edge in paths.get(id_, ()))
            signals = {"evidence": 1 + 1 / (1 + len(ranked))}
            ranked[number] = Ranked(records[number], signals, path, snippet=sentence, superseded=is_earlier)
    return list(ranked.values())


def _predecessors(edge: Edge, view: View) -> list[str]:
    """The facts that ended before this one began, and that it stands in place of."""
    root = view.vocabulary.root(edge.predicate)
    query = FactQuery(Period(end=edge.valid_from), predicates=view.vocabulary.with_narrower(root))
    by_object = view.vocabulary.get(root).one == "subject"
    query = query._replace(objects=[edge.object.key]) if by_object else query._replace(subjects=[edge.subject.key])
    edges = view.session.facts.edges([id_ for _, id_ in view.session.facts.page(query, None, _EARLIER_FACTS)])
    ended = [each for each in edges if each.valid_to and each.valid_to <= edge.valid_from]
    if view.vocabulary.get(root).one is None:
        ended = [each for each in ended if each.valid_to == edge.valid_from]
    return [each.fact_id for each in sorted(ended, key=lambda each: each.valid_from, reverse=True)]


def with_evidence(found: list[Ranked], evidence: list[Ranked]) -> list[Ranked]:
    """The text behind an answer joins what search found, with a bonus, and is never ranked out of sight."""
    merged = {each.record.number: each for each in found}
    best = found[0].score if found else 1.0
    floor = found[min(2, len(found) - 1)].score if found else 1.0
    for each in (each for each in evidence if each.path):
        own = merged.get(each.record.number, replace(each, signals={}))
        bonus = max(_EVIDENCE_BONUS * best, floor - own.score)
        merged[each.record.number] = replace(each, signals={**own.signals, "evidence": bonus})
    return list(merged.values())


def cited_in(record: Record, sentence: str, lines_before: int) -> Evidence:
    """A sentence that the local reader found, and that no fact cites."""
    memory = record.memory
    return Evidence(
        memory_id=memory.id,
        source=memory.source,
        line=memory.line if memory.line is None or record.is_converted else memory.line + lines_before,
        page=memory.page,
        sentence=sentence,
        reader=LOCAL,
        trust=memory.trust,
    )
