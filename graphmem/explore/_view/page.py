"""Makes the page: our markup, style and scripts, the drawing library, and the scene as JSON."""

import base64
import hashlib
import json
import re
from datetime import UTC, datetime, time
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template

from graphmem.errors import FailedPreconditionError
from graphmem.explore._view.neighbourhood import PER_HUB, Node, ends
from graphmem.explore._view.scene import Scene, identity
from graphmem.types import Evidence, Fact

_SIGNATURE = b"<!doctype html>\n<!-- Written by graphmem view. -->"  # how page.html starts
_SCRIPTS = ("graph.js", "layout.js", "drawing.js", "panel.js", "main.js")
_SENTENCES = 3  # of each fact, the newest
_SENTENCE_CHARS = 1_000


def drawing_library() -> str:
    """vis-network with its licence header, from pyvis. That is not imported: it would bring IPython with it."""
    spec = find_spec("pyvis")
    folders = (spec.submodule_search_locations or []) if spec else []
    bundles = sorted(path for folder in folders for path in Path(folder).glob("lib/vis-9.*/vis-network.min.js"))
    if not bundles:
        raise FailedPreconditionError(
            "The picture is drawn by vis-network, which comes with pyvis 0.3. Run `pip install 'graphmem[explore]'`."
        )
    return re.sub(r"(?m)^//# sourceMappingURL=.*", "", bundles[-1].read_text(encoding="utf-8"))


def assemble(scene: Scene, library: str) -> str:
    script = "\n".join(map(_asset, _SCRIPTS))
    # In ASCII and with no "<", stored text can neither end the element nor open a comment in it.
    data = json.dumps(_data(scene), separators=(",", ":")).replace("<", "\\u003c")
    return Template(_asset("page.html")).substitute(
        hashes=f"{_hash(library)} {_hash(script)}", style=_asset("page.css"), data=data, library=library, script=script
    )


def is_saved_view(path: Path) -> bool:
    """An empty file, such as `mktemp` makes, has nothing to lose either."""
    with path.open("rb") as file:
        start = file.read(2 * len(_SIGNATURE))
    return not start or start.replace(b"\r\n", b"\n").startswith(_SIGNATURE)


def _data(scene: Scene) -> dict[str, object]:
    number = {node: index for index, node in enumerate(scene.entities)}
    fact_number = {identity(fact): index for index, fact in enumerate(scene.facts)}
    answers = scene.recall.answers if scene.recall else ()
    return {
        "title": _title(scene),
        "asOf": _day(scene.as_of),
        "isPartial": scene.is_partial,
        "perHub": PER_HUB,
        "entities": [{**node._asdict(), "aliases": aliases} for node, aliases in scene.entities.items()],
        "facts": [_fact(fact, *(number[node] for node in ends(fact))) for fact in scene.facts],
        "shown": [number[node] for node in scene.shown],
        "centre": [number[node] for node in scene.centre],
        "note": _note(scene),
        "answers": [
            {"entity": number[Node(each.entity, each.type)], "path": [fact_number[identity(f)] for f in each.path]}
            for each in answers
        ],
    }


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
