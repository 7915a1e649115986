"""Joins a call's turns to their thread. Each turn is known by the one before it, which the first of a call lacks."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem._ledger.ledger import Session
from graphmem._wire.chats import CHAT_TURN, Part, question_for
from graphmem.types import Observation
from graphmem_extractors._people import is_machine


def is_chat(observations: Sequence[Observation]) -> bool:
    return bool(observations) and (observations[0].request_id or "").startswith(CHAT_TURN)


def first_turn(turns: Sequence[Observation], session: Session) -> Observation | None:
    """As it is to be stored. None if the call begins amid turns that were sent before."""
    first, latest = turns[0], session.memories.latest_in(turns[0].thread or "")
    known = [session.memories.earlier_request(each.request_id or "") for each in turns]
    if not known[0] and any(known[1:2]):
        return None
    is_retry = latest is not None and latest.number in [each[0] for each in known if each]
    if known[0] and (is_retry or sum(not is_machine(each.speaker) for each in turns) > 1):
        return first
    before = Part(latest.memory.speaker or "", latest.memory.text) if latest else Part("", "")
    title = question_for(Part(first.speaker or "", first.text), before)
    return replace(first, title=title, request_id=None if known[0] else first.request_id)
