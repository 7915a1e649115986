"""Makes the page: our markup, style and scripts, the drawing library, and the scene as JSON."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime, time
from importlib.resources import files
from pathlib import Path
from string import Template

from graphmem._wire.relevance import RELEVANT
from graphmem.errors import FailedPreconditionError
from graphmem.explore._view.neighbourhood import PER_HUB, Node, ends
from graphmem.explore._view.scene import Scene, identity
from graphmem.types import Entity, Evidence, Fact, Hit

_SIGNATURE = b"<!doctype html>\n<!-- Written by graphmem view. -->"  # how page.html starts
_SCRIPTS = ("graph.js", "layout.js", "drawing.js", "panel.js", "main.js")
LIBRARY = "vis-network.min.js"
_PASSAGES = 5
_SENTENCES = 3  # of each fact, the newest
_SENTENCE_CHARS = 1_000


def drawing_library() -> str:
    """vis-network with its licence header. setup.py fetches it from its makers' package, as graphmem is built."""
    try:
        return re.sub(r"(?m)^//# sourceMappingURL=.*", "", _asset(LIBRARY))
    except FileNotFoundError:
        raise FailedPreconditionError(
            "The picture is drawn by vis-network, which could not be fetched when graphmem was built. "
            "Install graphmem again where npm can reach a registry."
        ) from None


def assemble(scene: Scene, library: str) -> str:
    return _page(data_of(scene), library, _SCRIPTS, "'none'")


def live() -> str:
    """It holds no data, and asks its server for each scene."""
    return _page(None, drawing_library(), (*_SCRIPTS, "live.js", "curating.js"), "'self'")


def _page(scene: object, library: str, scripts: Sequence[str], may_reach: str) -> str:
    script = "\n".join(map(_asset, scripts))
    # In ASCII and with no "<", stored text can neither end the element nor open a comment in it.
    data = json.dumps(scene, separators=(",", ":")).replace("<", "\\u003c")
    parts = {"style": _asset("page.css"), "data": data, "library": library, "script": script, "reach": may_reach}
    return Template(_asset("page.html")).substitute(hashes=f"{_hash(library)} {_hash(script)}", **parts)


def is_saved_view(path: Path) -> bool:
    """An empty file, such as `mktemp` makes, has nothing to lose either."""
    with path.open("rb") as file:
        start = file.read(2 * len(_SIGNATURE))
    return not start or start.replace(b"\r\n", b"\n").startswith(_SIGNATURE)


def data_of(scene: Scene) -> dict[str, object]:
    number = {node: index for index, node in enumerate(scene.entities)}
    fact_number = {identity(fact): index for index, fact in enumerate(scene.facts)}
    answers = scene.recall.answers if scene.recall else ()
    hits = scene.recall.hits if scene.recall and scene.with_passages and not answers else ()
    return {
        "title": _title(scene),
        "namespace": scene.namespace,
        "asOf": _day(scene.as_of),
        "isPartial": scene.is_partial,
        "perHub": PER_HUB,
        "entities": [_entity(entity) for entity in scene.entities.values()],
        "passages": [_passage(hit) for hit in hits if hit.relevance >= RELEVANT][:_PASSAGES],
        "facts": [_fact(fact, *(number[node] for node in ends(fact))) for fact in scene.facts],
        "shown": [number[node] for node in scene.shown],
        "centre": [number[node] for node in scene.centre],
        "note": _note(scene),
        "answers": [
            {"entity": number[Node(each.entity, each.type)], "path": [fact_number[identity(f)] for f in each.path]}
            for each in answers
        ],
    }


def _entity(entity: Entity) -> dict[str, object]:
    return {**vars(entity), "attributes": [(each.name, each.value) for each in entity.attributes]}


def _passage(hit: Hit) -> tuple[str, str]:
    return hit.snippet, (hit.memory.source or f"memory {hit.memory.id}") + ", superseded" * hit.superseded


def _title(scene: Scene) -> str:
    if scene.question:
        return scene.question
    if scene.centre:
        return f"Around {scene.centre[0].name}"
    return "An answer and its paths" if scene.recall and scene.recall.answers else f"Namespace: {scene.namespace}"


def _note(scene: Scene) -> str | None:
    if scene.recall is None:
        return None
    if scene.recall.truncated:
        return "A cap cut this answer short: there are more."
    return scene.recall.note or (
        None if scene.recall.answers else "The graph has no answer, so no path is highlighted."
    )


def _fact(fact: Fact, subject: int, object_: int) -> dict[str, object]:
    return {
        "subject": subject,
        "predicate": fact.predicate,
        "object": object_,
        "from": _day(fact.valid_from),
        "to": _day(fact.valid_to),
        "recorded": f"{fact.recorded_at:%Y-%m-%d}",
        "contested": fact.contested,
        "untrusted": fact.trust != "trusted",
        "sources": len(fact.evidence),
        "evidence": [_citation(each) for each in reversed(fact.evidence[-_SENTENCES:])],
        "endedBy": [_citation(each) for each in fact.ended_by[-_SENTENCES:]],
    }


def _citation(evidence: Evidence) -> tuple[str, str]:
    position = f", line {evidence.line}" if evidence.line else f", page {evidence.page}" if evidence.page else ""
    sentence = evidence.sentence[:_SENTENCE_CHARS] + "…" * (len(evidence.sentence) > _SENTENCE_CHARS)
    return sentence, (evidence.source or f"memory {evidence.memory_id}") + position


def _day(moment: datetime | None) -> str | None:
    if moment is None:
        return None
    utc = moment.astimezone(UTC)
    return f"{utc:%Y-%m-%d}" if utc.time() == time() else f"{utc:%Y-%m-%d %H:%M} UTC"


def _asset(name: str) -> str:
    return files("graphmem.explore._view").joinpath(name).read_text(encoding="utf-8")


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"
