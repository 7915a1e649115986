"""One ingestion: compare the files with what is stored, then move, store and remove."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from graphmem._client.batches import batches
from graphmem._client.caller import Caller
from graphmem._client.ingestion.executors import Executor, InProcesses, OnThread
from graphmem._client.ingestion.mapping import grouped, mapped
from graphmem._client.ingestion.step import Job, Result, Step
from graphmem._documents.discovery import Discovery, Located, distinct_source, printable, type_of
from graphmem._documents.git_dates import git_dates
from graphmem._documents.loading import Loader, modified_at
from graphmem._documents.moves import Moves, is_deleted
from graphmem._documents.parsed import OtherContentError, UnreadableFileError
from graphmem._running.cores import usable_cores
from graphmem._wire.digests import RETIRED, Document
from graphmem.errors import GraphmemError, InvalidArgumentError
from graphmem.types import Filter, IngestedFile, IngestProgress, IngestReport, Memory
from graphmem.v1 import memory_pb2 as pb

_BYTES_PER_PROCESS = 150_000  # less work than this does not repay loading the models again
_OURS = ("BAD_SETTING", "UNKNOWN_FIELD")  # refusals that are no fault of the file
_YAML = (".yaml", ".yml", ".json")  # most are no catalogue, which is neither news nor work


@dataclass(frozen=True, kw_only=True)
class Options:
    occurred_at: datetime | None
    prune: bool
    revive: bool
    dry_run: bool
    cluster: str | None
    progress: Callable[[IngestProgress], None]


class Sync:
    def __init__(self, caller: Caller, found: Discovery, options: Options) -> None:
        self._caller, self._found, self._options = caller, found, options
        # An embedded store lets workers run its models. A server runs its own.
        self._step = caller.transport.ingestion(caller.namespace)
        if options.cluster is not None and not self._step.runs_models:
            raise InvalidArgumentError(
                "A cluster cannot be used through a server, which runs its own models. Leave out the cluster, or "
                "stop the server and ingest into its store."
            )
        if options.dry_run:
            self._step = Step(caller.transport.call, caller.namespace)
        pages = caller.pages(pb.ListDocumentsRequest)
        listed = [document for page in pages for document in page.documents]
        self._stored = {d.id: Document(d.id, d.source, d.digest, d.chunks) for d in listed}
        self._forgotten = {d.source for d in listed if d.forgotten}
        self._outcomes: dict[str, list[IngestedFile]] = defaultdict(list)
        self._warnings: set[str] = set()
        self._passed_over, self._load = Counter(found.passed_over), Loader(found.files).load
        self._done = 0

    def run(self) -> IngestReport:
        self._report_progress()
        self._note_what_was_not_entered()
        self._store(self._changed_files())
        self._remove_what_has_gone()
        self._report_progress()
        outcomes = {name: tuple(files) for name, files in self._outcomes.items()}
        passed = {"passed_over": self._passed_over.total(), "passed_over_types": dict(self._passed_over.most_common())}
        return IngestReport(**outcomes, **passed, warnings=tuple(sorted(self._warnings)))  # type: ignore[arg-type]

    def _note_what_was_not_entered(self) -> None:
        self._outcomes["skipped"] += [IngestedFile(source=source, reason=why) for source, why in self._found.refused]
        for source in self._found.links_out:
            self._warnings.add(f"{source} is a link out of the folder, and is not followed. Name it to ingest it.")

    def _changed_files(self) -> dict[Located, int]:
        """With their sizes."""
        digests, sizes = {}, {}
        for file in self._found.files:
            try:
                loaded = self._load(file)
                digests[file], sizes[file] = loaded.digest, len(loaded.content)
            except UnreadableFileError as error:
                self._note_result(
                    Result(file, reason=str(error), is_other_content=isinstance(error, OtherContentError))
                )
        renamed = self._move(digests)
        changed, sources = {}, {stored.source for stored in self._stored.values()}
        for file, digest in digests.items():
            stored = self._stored.get(file.id)
            cited = file._replace(source=stored.source if stored else distinct_source(file, sources))
            sources.add(cited.source)
            is_revived = self._options.revive and cited.source in self._forgotten
            if cited.source in self._forgotten and not is_revived:
                self._warnings.add(f"{cited.source}: what was forgotten of it is left out; --revive stores it again.")
            if stored and stored.digest == digest and not is_revived:
                self._note("updated" if file.id in renamed else "unchanged", cited, chunks=stored.chunks)
            else:
                changed[cited] = sizes[file]
        self._report_progress()
        return changed

    def _move(self, digests: dict[Located, str]) -> set[str]:
        """Returns the new ids of the files that were renamed."""
        moves = list(finder := Moves(self._stored, self._found, digests, self._stored_text))
        self._warnings.update(
            f"{count} documents moved from {old} to {new}." for old, new, count in finder.folders if count > 1
        )
        for batch in batches(pb.DocumentMove(id=each.id, new_id=each.new_id, source=each.source) for each in moves):
            if not self._options.dry_run:
                self._caller.call(pb.MoveDocumentsRequest, moves=batch)
        return {move.new_id for move in moves if move.is_rename}

    def _stored_text(self, document: Document) -> str:
        chunks = self._caller.items(pb.ListMemoriesRequest, "memories", Memory, filter=Filter(source=document.source))
        return "\n".join(chunk.text for chunk in chunks)

    def _store(self, sizes: dict[Located, int]) -> None:
        if not sizes:
            return
        with closing(self._executor(sizes)) as executor:
            ready = mapped(self._step, self._jobs(sizes), executor)
            # A server runs its models within the call, which must stay short.
            for results in grouped(ready) if self._step.runs_models else ready:
                self._put([result for result in results if result.reason is None])
                for result in results:
                    self._note_result(result)
                self._report_progress()

    def _executor(self, sizes: dict[Located, int]) -> Executor:
        if not self._step.runs_models:
            return OnThread()
        if self._options.cluster is not None:
            from graphmem._client.ingestion.cluster import OnCluster

            return OnCluster(self._options.cluster)
        # A file goes to one worker, so the largest does not count.
        shareable = sum(sorted(size for file, size in sizes.items() if not file.name.lower().endswith(_YAML))[:-1])
        processes = min(usable_cores(), shareable // _BYTES_PER_PROCESS)
        return InProcesses(processes) if processes > 1 else OnThread()

    def _jobs(self, files: Iterable[Located]) -> Iterator[Job]:
        given = self._options.occurred_at
        beside = (file for file in self._found.files if file.name.lower().endswith(_YAML))
        committed = {} if given else git_dates({file.path for file in (*files, *beside)}, self._warnings.add)
        for file in files:
            try:
                loaded = self._load(file)
                # A workload changes when its ConfigMap does.
                others = loaded.parsed.drawn_from if loaded.parsed else ()
                dates = [committed.get(path) or modified_at(path) for path in others]
                changed = max([committed.get(file.path) or loaded.modified, *dates])
                yield Job(file, loaded, given, changed, datetime.now(UTC))
            except UnreadableFileError as error:
                self._note("skipped", file, reason=str(error))

    def _put(self, results: Sequence[Result]) -> None:
        """A batch is stored whole or not at all, so one that is refused is sent again in halves."""
        if self._options.dry_run or not results:
            return
        try:
            self._warnings.update(self._step.store(results, revive=self._options.revive))
        except GraphmemError as error:
            if error.reason != "KEY_TRUSTED" and (not isinstance(error, InvalidArgumentError) or error.reason in _OURS):
                raise
            if len(results) == 1:
                results[0].reason = str(error)
            else:
                self._put(results[: len(results) // 2])
                self._put(results[len(results) // 2 :])

    def _note_result(self, result: Result) -> None:
        file, is_known = result.file, result.file.id in self._stored and self._stored[result.file.id].digest != RETIRED
        self._warnings.update(f"{file.source}: {warning.rstrip('.')}." for warning in result.warnings)
        if result.reason is None:
            self._note("updated" if is_known else "added", file, chunks=result.chunks)
        elif not result.is_other_content or file.is_named or is_known:
            self._note("skipped", file, reason=result.reason.rstrip("."))
        else:
            self._passed_over[type_of(file.name)] += 1
            self._done += 1
            if not file.name.lower().endswith(_YAML) or "template" in result.reason:
                self._warnings.add(f"Passed over {file.source}: {result.reason.rstrip('.')}.")

    def _remove_what_has_gone(self) -> None:
        prune = self._options.prune
        gone = [each for each in self._stored.values() if self._found.covers(each.id) and is_deleted(each.id)]
        gone = [each for each in gone if prune or each.digest != RETIRED]
        for folder in self._found.folders:
            within = {each for each in gone if Path(each.id).is_relative_to(folder)}
            if within and not _holds_a_file(folder):
                reason = (
                    "it is empty or unreadable, as an unmounted disk would be, so nothing was removed; put a file in it"
                )
                self._outcomes["skipped"].append(IngestedFile(source=printable(folder.name), reason=reason))
                gone = [each for each in gone if each not in within]
        self._outcomes["removed"] += [IngestedFile(source=each.source, chunks=each.chunks) for each in gone]
        retire_at = self._options.occurred_at or datetime.now(UTC)
        for batch in () if self._options.dry_run else batches((each.id for each in gone), len):
            self._caller.call(pb.DeleteDocumentsRequest, ids=batch, retire_at=retire_at, trim=prune)

    def _note(self, outcome: str, file: Located, *, chunks: int = 0, reason: str | None = None) -> None:
        self._outcomes[outcome].append(IngestedFile(source=file.source, chunks=chunks, reason=reason))
        self._done += 1

    def _report_progress(self) -> None:
        self._options.progress(IngestProgress(done=self._done, total=len(self._found.files)))


def _holds_a_file(folder: Path) -> bool:
    return any(not name.startswith(".") for _, _, names in os.walk(folder) for name in names)
