"""The pure step for an embedded store: parse, redact, extract and embed, wherever the executor runs it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

from graphmem._client.ingestion.step import Job, Result, Step, Task, parse_files
from graphmem._screening.requests import Redactor
from graphmem._service.request_checks import check_request
from graphmem._settings.schema import Settings
from graphmem._store.store import Store
from graphmem._wire.codec import decode
from graphmem._write.admission import Draft
from graphmem._write.analysis import Analyser
from graphmem._write.documents import IncomingDocument, admit_document, current_chunks
from graphmem._write.kinds import Kinds
from graphmem.errors import FailedPreconditionError, InvalidArgumentError
from graphmem.v1 import memory_pb2 as pb


class PreparingStep(Step):
    """What the workers make only spares the store some work: it still checks each document, as a server would."""

    runs_models = True

    def __init__(self, call: Callable[..., Any], namespace: str, store: Store) -> None:
        super().__init__(call, namespace)
        self._store = store
        self._version = version("graphmem")

    def task(self, jobs: Sequence[Job], *, is_local: bool) -> Task:
        with self._store.reading(self._namespace) as session:
            stored = {job.file.id: set(current_chunks(session, job.file.id)) for job in jobs}
        own = self._store.settings
        models = own.models if is_local else replace(own.models, threads=1)
        # No key or token goes to a worker.
        settings = Settings(models=models, extraction=own.extraction, redaction=own.redaction)
        return partial(_prepare, jobs, stored, settings, None if is_local else self._version)

    def store(self, results: Sequence[Result], *, revive: bool) -> Sequence[str]:
        prepared = {fingerprint: each for result in results for fingerprint, each in result.analyses.items()}
        warnings: Sequence[str] = self._call(self._request(results, revive), prepared).warnings
        return warnings


def _prepare(
    jobs: Sequence[Job], stored: Mapping[str, Collection[str]], settings: Settings, wanted_version: str | None
) -> list[Result]:
    if wanted_version and version("graphmem") != wanted_version:
        raise FailedPreconditionError(f"A worker has graphmem {version('graphmem')}. Install {wanted_version} on it.")
    results = parse_files(jobs)
    fresh = [
        [draft for draft in _drafts(result, job, settings) if draft.record.fingerprint not in stored[job.file.id]]
        for job, result in zip(jobs, results, strict=True)
    ]
    analyses = Analyser(settings).analyse_distinct(draft for drafts in fresh for draft in drafts)
    for result, drafts in zip(results, fresh, strict=True):
        result.analyses = {draft.record.fingerprint: analyses[draft.record.fingerprint] for draft in drafts}
    return results


def _drafts(result: Result, job: Job, settings: Settings) -> list[Draft]:
    if result.reason is not None:
        return []
    request = pb.PutDocumentsRequest(documents=[pb.Document.FromString(result.document)])
    try:
        check_request(request)
        Redactor(settings.redaction).clean(request)
        return list(admit_document(decode(IncomingDocument, request.documents[0]), "", job.now, Kinds(settings)))
    except InvalidArgumentError as error:
        result.reason = str(error)
        return []
