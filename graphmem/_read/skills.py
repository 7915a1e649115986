"""Finds procedures by the shape of a task: restarting one service is much like restarting another."""

import re
from dataclasses import replace

from graphmem._facts.ageing import track_record
from graphmem._ledger.selection import Selection
from graphmem._read.recall import recall
from graphmem._read.view import View
from graphmem._text.steps import is_procedure
from graphmem.types import Hit

# Quoted text, identifiers and numbers: what changes from one time that a task is done to the next.
_QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"")
_PARTICULAR = re.compile(r"\w[-_./:@]\w|\d|[a-z][A-Z]")
_FITS = 0.3  # of relevance; a task from another walk of life gets about half of this
_SHAPE_SHARE = 0.6  # of the score; the rest prefers a procedure that names the very same things


def find_skills(view: View, task: str, limit: int) -> list[Hit]:
    views = [replace(view, selection=Selection(equal={"kind": kind})) for kind in ("procedure", "document")]
    shape = " ".join(word for word in _QUOTED.sub(" ", task).split() if not _PARTICULAR.search(word)) or task
    readings = {task: 1.0} if shape == task else {task: 1 - _SHAPE_SHARE, shape: _SHAPE_SHARE}
    hits: dict[str, Hit] = {}
    for text, share in readings.items():
        asked = (
            recall(each, text, limit=max(limit, 20), strategy="semantic", as_of=None, explain=False) for each in views
        )
        found = [hit for result in asked for hit in result.hits if is_procedure(hit.memory)]
        for hit in (hit for hit in found if hit.memory.status == "active" and not hit.superseded):
            so_far = hits[hit.memory.id].score if hit.memory.id in hits else 0.0
            hits[hit.memory.id] = replace(hit, score=so_far + share * hit.relevance)
    weighed = [
        replace(hit, score=hit.score * track_record(hit.memory.helped, hit.memory.failed), relevance=hit.score)
        for hit in hits.values()
        if hit.score >= _FITS
    ]
    return sorted(weighed, key=lambda hit: -hit.score)[:limit]
