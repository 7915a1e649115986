"""The write path, top to bottom. Models run first; the lock is held only to link, fold and commit."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta

from graphmem._core import limits
from graphmem._core.precedence import giving_way
from graphmem._core.records import IN_GRAPH, Analysis, Extraction, Record
from graphmem._core.scope import scoped
from graphmem._core.selection import Selection
from graphmem._core.settings import Settings
from graphmem._ledger.ledger import Ledger
from graphmem._write.admission import Draft, admit
from graphmem._write.analysis import Analyser, draft_again, with_stated
from graphmem._write.documents import IncomingDocument, admit_document, current_chunks, store_document
from graphmem._write.history import settle_history
from graphmem._write.kinds import Kinds
from graphmem._write.observations import original_of, store_observation
from graphmem._write.review import refuse_unreviewed
from graphmem._write.revision import Revision
from graphmem.errors import InvalidArgumentError
from graphmem.types import Observation, Remembered

_REEXTRACT_PAGE = 64


class Writer:
    def __init__(self, ledger: Ledger, settings: Settings, clock: Callable[[], datetime]) -> None:
        self.ledger = ledger
        self.settings = settings
        self.clock = clock
        self.analyser = Analyser(settings)
        self.kinds = Kinds(settings)
        self.vocabulary = settings.extraction.vocabulary()

    @contextmanager
    def revising(self, namespace: str, *, dry_run: bool = False) -> Iterator[Revision]:
        with self.ledger.write(namespace, dry_run=dry_run) as session:
            yield Revision(session, self.vocabulary)

    def remember(
        self, namespace: str, observations: Sequence[Observation], prepared: Mapping[str, Analysis] | None = None
    ) -> list[Remembered]:
        limits.at_most(len(observations), limits.BATCH, "The number of observations", "Send several requests.")
        return self.store(namespace, self.admit_all(namespace, observations), prepared)

    def admit_all(self, namespace: str, observations: Sequence[Observation]) -> list[Draft]:
        now, drafts = self.clock(), []
        for index, observation in enumerate(giving_way(observations)):
            at = now - timedelta(microseconds=len(observations) - 1 - index)  # so that each follows the one before
            try:
                drafts.append(admit(observation, namespace, at, self.kinds))
            except InvalidArgumentError as error:
                if len(observations) == 1:
                    raise
                raise InvalidArgumentError(f"Item {index + 1} of this batch: {error}", error.reason) from None
        return drafts

    def unseen(self, namespace: str, drafts: Sequence[Draft]) -> list[Draft]:
        with self.ledger.read(namespace) as session:
            return [draft for draft in giving_way(drafts) if original_of(draft, session) is None]

    def store(
        self, namespace: str, drafts: Sequence[Draft], prepared: Mapping[str, Analysis] | None = None
    ) -> list[Remembered]:
        self.archive_expired(namespace)
        analysis_of = self._analysed(self.unseen(namespace, drafts), prepared or {})
        with self.revising(namespace) as revision:
            results = [store_observation(revision, draft, analysis_of) for draft in giving_way(drafts)]
            revision.finish()
        return results

    def put_documents(
        self, namespace: str, documents: Sequence[IncomingDocument], prepared: Mapping[str, Analysis], *, revive: bool
    ) -> list[str]:
        """Returns warnings. `prepared` has what workers have analysed already, by fingerprint."""
        now = self.clock()
        admitted = [(each, list(admit_document(each, namespace, now, self.kinds))) for each in documents]
        fresh = []
        with self.ledger.read(namespace) as session:
            for document, drafts in giving_way(admitted):
                stored = current_chunks(session, document.id)
                fresh += [draft for draft in drafts if draft.record.fingerprint not in stored]
            for kind in sorted({"document", *(draft.record.memory.kind for draft in fresh)} - {"procedure"}):
                refuse_unreviewed(session, kind, "Documents")
        analysis_of = self._analysed(fresh, prepared)
        with self.revising(namespace) as revision:
            for document, drafts in admitted:
                store_document(revision, document, drafts, analysis_of, now, revive=revive)
            revision.finish()
        held = {f"A row is quarantined for review: {draft.suspicion}." for draft in fresh if draft.suspicion}
        return sorted(held | {warning for draft in fresh for warning in analysis_of(draft).warnings})

    def reextract(self, namespace: str, after: int) -> tuple[list[int], list[str]]:
        """Redo one page of memories. Returns their numbers, and warnings."""
        with self.ledger.read(namespace) as session:
            records = session.memories.page(Selection(statuses=IN_GRAPH), after, _REEXTRACT_PAGE)
            stored = session.analyses.extractions([record.number for record in records])
        if not records:
            return [], []
        return [record.number for record in records], self.read_again(namespace, records, stored)

    def read_again(
        self, namespace: str, records: Sequence[Record], stored: Mapping[int, Extraction], *, keep_stated: bool = False
    ) -> list[str]:
        """Returns warnings. A reader or a plugin that fails erases nothing that it once found."""
        extracted = self.analyser.extract([draft_again(record, stored[record.number]) for record in records])
        with self.revising(namespace) as revision:
            current = revision.session.analyses.extractions(stored)
            unchanged = [record for record in records if current.get(record.number) == stored[record.number]]
            for record, (extraction, _) in zip(records, extracted, strict=True):
                if record in unchanged and not extraction.has_failed:
                    stated = stored[record.number].stated if keep_stated else extraction.stated
                    revision.set_extraction(record.number, with_stated(record, extraction, stated))
                elif record in unchanged:
                    revision.session.readings.put_off([record.number], self.clock(), "it could not be read")
            revision.refold(current)  # the settings may have changed how a predicate folds
            revision.finish()
            for document in sorted({record.document for record in unchanged if record.document}):
                settle_history(revision, document)
            revision.finish()
        return sorted({each for _, warnings in extracted for each in warnings})

    def archive_expired(self, namespace: str) -> None:
        """This comes before each read and write, so that none of them has to allow for expiry."""
        with self.ledger.read(namespace) as session:
            if not session.memories.expired(self.clock()):
                return
        with scoped(None), self.revising(namespace) as revision:
            for record in revision.session.memories.expired(self.clock()):
                revision.change(record, status="archived", archived_because="expired")
            revision.finish()

    def _analysed(self, drafts: Sequence[Draft], prepared: Mapping[str, Analysis]) -> Callable[[Draft], Analysis]:
        analyses = {**prepared, **self.analyser.analyse_distinct(drafts, but=prepared)}

        def analysis_of(draft: Draft) -> Analysis:
            # It is missing only if what the draft duplicated went while we waited for the lock.
            return analyses.get(draft.record.fingerprint) or self.analyser.analyse([draft])[0]

        return analysis_of
