"""How results display in Jupyter. They are plain tables, which read the same where styles are stripped."""

from collections.abc import Sequence
from typing import Any

from graphmem._rendering.markup import Markup, fields, joined, lines, table, tag, text

_ROWS = 20
_HITS = 10
_STEPS = 6  # of one path
_SENTENCES = 3
_TEXT_CHARS = 4_000


def display(result: Any) -> str:
    name = next(cls.__name__ for cls in type(result).__mro__ if cls.__name__ in _DISPLAYS)
    return f'<div class="tex2jax_ignore mathjax_ignore">{_DISPLAYS[name](result)}</div>'


def _recall(recall: Any) -> Markup:
    steps = joined(*(tag("li", step) for step in recall.plan.steps[:_ROWS]))
    hits = table(("Hit", "Source", "Score"), recall.hits, _hit, _HITS)
    if recall.answers and hits:  # the paths have quoted the best of them
        hits = tag("details", tag("summary", _counted(len(recall.hits), "hit", "hits")), hits)
    return joined(
        tag("p", tag("b", f"Plan: {recall.plan.strategy}."), " ", recall.plan.why),
        tag("ol", steps),
        tag("p", recall.note),
        table(("Answer", "Path, and the sentence behind each step"), recall.answers, _answer, _ROWS),
        tag("p", tag("b", "A cap cut this answer short: there are more.")) if recall.truncated else None,
        hits,
        tag("p", tag("b", recall.verdict and f"{recall.verdict.capitalize()}.")),
        None if recall.answers or recall.hits or recall.note else tag("p", "Nothing found."),
    )


def _answer(answer: Any) -> Sequence[object]:
    steps = [lines(_statement(fact), *map(_citation, fact.evidence[-1:])) for fact in answer.path[:_STEPS]]
    rest = tag("i", f"and {len(answer.path) - _STEPS:,} more") if len(answer.path) > _STEPS else None
    return lines(tag("b", answer.entity), tag("small", answer.type)), lines(*steps, rest)


def _hit(hit: Any) -> Sequence[object]:
    remarks = joined("superseded" * hit.superseded, "stale" * hit.stale, between=", ")
    via = joined(*map(_statement, hit.path[:_STEPS]), between="; ")
    signals = ", ".join(f"{name} {value:+.2f}" for name, value in hit.signals.items())
    return (
        lines(hit.snippet, tag("b", remarks), via and tag("small", "via ", via)),
        lines(_place(hit.memory, hit.memory.id), tag("small", f"{hit.memory.occurred_at:%Y-%m-%d}")),
        lines(f"{hit.score:.2f}", tag("small", signals)),
    )


def _fact(fact: Any) -> Markup:
    endings = [joined("Ended by ", _citation(each)) for each in fact.ended_by[-_SENTENCES:]]
    return tag("p", lines(_statement(fact), *map(_citation, fact.evidence[-_SENTENCES:]), *endings))


def _subgraph(subgraph: Any) -> Markup:
    counts = _counted(len(subgraph.entities), "entity", "entities"), _counted(len(subgraph.facts), "fact", "facts")
    return joined(
        tag("p", tag("b", " and ".join(counts)), ". A cap cut the walk short." * subgraph.truncated),
        table(("Fact", "Sentence"), subgraph.facts, _fact_row, _ROWS),
    )


def _fact_row(fact: Any) -> Sequence[object]:
    return _statement(fact), joined(*map(_citation, fact.evidence[-1:]))


def _memory(memory: Any) -> Markup:
    about = {
        "Id": memory.id,
        "Kind": f"{memory.kind}, {memory.status}, {memory.trust}",
        "Key": memory.key and f"{memory.key}, version {memory.version}",
        "Source": memory.source and _place(memory, memory.id),
        "Section": " > ".join(memory.headings) or memory.title,
        "Speaker": memory.speaker,
        "Author": memory.author,
        "Occurred": f"{memory.occurred_at:%Y-%m-%d %H:%M} UTC",
        "Tags": ", ".join(memory.tags),
    }
    return joined(tag("pre", text(memory.text, _TEXT_CHARS), style="white-space:pre-wrap"), fields(about))


def _ingest_report(report: Any) -> Markup:
    groups = {name: getattr(report, name) for name in ("added", "updated", "unchanged", "removed", "skipped")}
    counts = [f"{len(files):,} {name}" for name, files in groups.items() if files]
    counts += [f"{report.passed_over:,} of other types"] if report.passed_over else []
    # Those that need attention come first, so the cap never hides them behind the rest.
    listed = [(name, file) for name in ("skipped", "removed", "updated", "added") for file in groups[name]]
    files = table(("File", "Outcome", "Chunks"), listed, _file_row, _ROWS)
    return joined(
        tag("p", tag("b", "Files: "), ", ".join(counts) or "none"),
        files if report.skipped or not files else tag("details", tag("summary", "Each file"), files),
        table(("Warning",), report.warnings, lambda warning: (warning,), _ROWS),
    )


def _file_row(listed: tuple[str, Any]) -> Sequence[object]:
    outcome, file = listed
    return file.source, joined(outcome, file.reason, between=": "), file.chunks or None


def _status(status: Any) -> Markup:
    always = ("memories", "documents", "entities", "facts")
    shown = {name: value for name, value in vars(status).items() if value or name in always}
    return fields({name.replace("_", " ").capitalize(): _number(value) for name, value in shown.items()})


def _statement(fact: Any) -> Markup:
    start = fact.valid_from and f"{'from' if fact.valid_to else 'since'} {fact.valid_from:%Y-%m-%d}"
    dates = joined(start, fact.valid_to and f"until {fact.valid_to:%Y-%m-%d}", between=" ")
    remarks = joined(
        dates, tag("b", "contested" * fact.contested), tag("b", "untrusted" * (fact.trust != "trusted")), between=", "
    )
    words = tag("b", fact.subject), fact.predicate.replace("_", " "), tag("b", fact.object)
    return joined(*words, remarks and tag("small", "(", remarks, ")"), between=" ")


def _citation(evidence: Any) -> Markup:
    return joined(tag("i", "“", evidence.sentence, "”"), " ", tag("small", _place(evidence, evidence.memory_id)))


def _place(cited: Any, memory_id: str) -> str:
    position = f":{cited.line}" if cited.line else f", page {cited.page}" if cited.page else ""
    return f"{cited.source}{position}" if cited.source else f"memory {memory_id}"


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def _number(value: object) -> object:
    return f"{round(value, 2):,}" if isinstance(value, int | float) else value


# By name, because the types import this module.
_DISPLAYS = {
    "Answer": lambda answer: table(("Answer", "Path"), [answer], _answer, 1),
    "Fact": _fact,
    "Hit": lambda hit: table(("Hit", "Source", "Score"), [hit], _hit, 1),
    "IngestReport": _ingest_report,
    "Memory": _memory,
    "Recall": _recall,
    "Status": _status,
    "Subgraph": _subgraph,
}
