"""Tells which turns of a call are new. A thread's request ids are a log of its turns: a position, and a checksum."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem._ledger.ledger import Session
from graphmem._wire import limits
from graphmem._wire.chats import CHAT_TURN, Part, question_for
from graphmem._wire.digests import digest
from graphmem.types import Observation
from graphmem_extractors._people import is_machine

_COMPARED = 5 * limits.BATCH  # turns


def is_chat(observations: Sequence[Observation]) -> bool:
    return bool(observations) and all((each.request_id or "").startswith(CHAT_TURN) for each in observations)


def continued(turns: Sequence[Observation], session: Session) -> list[Observation]:
    """A turn that was sent before gets the request id that it had then."""
    prefix = f"{CHAT_TURN}{digest(turns[0].thread)}:"
    log = session.memories.last_requests(prefix, _COMPARED)
    logged = [id_.rpartition(":")[2] for id_, _ in log]
    sent = [(each.request_id or "").rpartition(":")[2] for each in turns]
    places = _places(sent, logged, is_history=sum(not is_machine(each.speaker) for each in turns) > 1)
    start = int(log[-1][0].split(":")[-2]) + 1 if log else 0
    ids = [log[place][0] for place in places]
    ids += [f"{prefix}{position:09}:{each}" for position, each in enumerate(sent[len(places) :], start)]
    first, *rest = (replace(turn, request_id=id_) for turn, id_ in zip(turns, ids, strict=True))
    for record in session.memories.by_numbers([number for _, number in log[-1:] if not places]).values():
        before = Part(record.memory.speaker or "", record.memory.text)
        first = replace(first, title=question_for(Part(first.speaker or "", first.text), before))
    return [first, *rest]


def _places(sent: list[str], logged: list[str], *, is_history: bool) -> Sequence[int]:
    """Where the log has a call's opening turns. One exchange that does not overlap its end is being said again."""
    starts = (at for at in range(len(logged)) if logged[at] == sent[0] and logged[at:] == sent[: len(logged) - at])
    overlap = range(next(starts, len(logged)), len(logged))
    if not is_history:
        return overlap
    in_order: list[int] = []  # with gaps, where a reply was made again or a turn was edited
    for at, each in enumerate(logged):
        if len(in_order) < len(sent) and each == sent[len(in_order)]:
            in_order.append(at)
    return overlap if len(overlap) > 1 and len(in_order) <= 2 * len(overlap) else max(overlap, in_order, key=len)
