"""The passages that may hold more of an answer than the graph does: those not yet read, and those with leads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from graphmem._facts.retractions import retracted_triples
from graphmem._read.paths import Outcome
from graphmem._read.ranked import Ranked
from graphmem._read.view import View
from graphmem.types import PathQuery

_NAMES = 200  # of an answer's entities, the nearest are looked at
_PASSAGES = 20
_LEADS = 500


@dataclass(frozen=True)
class Gaps:
    note: str | None = None
    passages: Sequence[Ranked] = ()

    def joined_to(self, ranked: Sequence[Ranked], limit: int, *, is_searched: bool) -> list[Ranked]:
        """They get the places that are free, and up to half of the others: or one, where search has filled those."""
        shown = {each.record.number for each in ranked[:limit]}
        missing = [each for each in self.passages if each.record.number not in shown]
        missing = missing[: max(min(limit // 2, 1) if is_searched else limit // 2, limit - len(shown))]
        kept = [each for each in ranked if all(each.record != other.record for other in missing)][
            : limit - len(missing)
        ]
        floor = min((each.score for each in kept), default=1.0)
        return kept + [replace(each, signals={"gap": floor - 0.001 * at}) for at, each in enumerate(missing, 1)]


def gaps_in(query: PathQuery, outcome: Outcome, view: View, as_of: datetime | None) -> Gaps:
    steps = [step for route in query.routes for step in route.steps] or list(filter(None, [query.lacking]))
    if outcome.unknown or not steps:
        return Gaps()
    edges = [edge for each in outcome.answers[:_NAMES] for edge in each.path]
    answers = {each.entity.key for each in outcome.answers[:_NAMES]}
    passed = {end.key for edge in edges for end in (edge.subject, edge.object)}
    # A further fact about an answer adds to it only where the last step repeats.
    passed = passed | answers if steps[-1].repeat or query.lacking else passed - answers
    keys = passed | {start.key for start in outcome.starts}
    root = view.vocabulary.root
    ways = {(root(name), step.direction) for step in steps for name in step.predicates}
    settled = retracted_triples(view.session.corrections.retractions(), view.session.names.get, view.vocabulary).keys()
    known = {(edge.subject.key, root(edge.predicate), edge.object.key) for edge in edges}
    leads = {
        lead.memory: lead.sentence
        for lead in view.session.leads.about(keys, _LEADS)
        for predicate in [root(lead.predicate)]
        if any(
            way in ways and end in keys
            for way, end in (((predicate, "out"), lead.subject), ((predicate, "in"), lead.object))
        )
        if lead.triple not in settled and ((lead.subject, predicate, lead.object) in known) == lead.ended
    }
    unread = view.session.readings.unread_about(keys, _PASSAGES, by_model=view.expects_a_model())
    memories = view.session.memories
    records = memories.by_numbers(memories.matching(view.happened_by(as_of), {*leads, *unread}))
    passages = [Ranked(records[n], {}, snippet=leads.get(n)) for n in dict.fromkeys((*leads, *unread)) if n in records]
    reasons = ["hold leads"] * any(n in leads for n in records) + ["are not yet read"] * any(
        n in unread for n in records
    )
    note = f"This may be incomplete: passages that name its subject {' or '.join(reasons)}, and are among the hits."
    return Gaps(note, passages[:_PASSAGES]) if passages else Gaps()
