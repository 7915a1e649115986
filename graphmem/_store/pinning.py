"""Keeps a store to the revisions of the models that it first used."""

from dataclasses import replace
from pathlib import Path

from graphmem._ledger.ledger import Ledger
from graphmem._models.embedder import embedder_name
from graphmem._models.revisions import latest_revision
from graphmem._settings.schema import Settings
from graphmem.errors import FailedPreconditionError


def pinned(settings: Settings, ledger: Ledger) -> Settings:
    name, ranking = embedder_name(settings.models), settings.ranking
    wanted = settings.models.revision or (latest_revision(name) if Path(name).is_dir() else None)
    revision = _recorded(name, wanted, ledger)
    if wanted and wanted != revision:
        raise FailedPreconditionError(
            f"This store was embedded with another revision of {name}. Go back to that, or run `graphmem reembed`.",
            "EMBEDDER_CHANGED",
        )
    if ranking.reranker and not ranking.reranker_revision:
        ranking = replace(ranking, reranker_revision=_recorded(ranking.reranker, None, ledger))
    return replace(settings, models=replace(settings.models, revision=revision), ranking=ranking)


def _recorded(name: str, wanted: str | None, ledger: Ledger) -> str | None:
    note = f"revision of {name}"
    if not (before := ledger.note(note)) and (revision := wanted or latest_revision(name)):
        ledger.replace_note(note, before, revision)
    return ledger.note(note) or None
