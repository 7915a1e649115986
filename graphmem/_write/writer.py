"""The write path, top to bottom. Models run first; the lock is held only to link, fold and commit."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from datetime import timedelta

from graphmem._ledger.records import IN_GRAPH, Analysis, Extraction, Record
from graphmem._ledger.selection import Selection
from graphmem._running.precedence import giving_way, taking_precedence
from graphmem._running.scope import current_scope
from graphmem._store.store import Store
from graphmem._wire import limits
from graphmem._write.admission import Draft, admit
from graphmem._write.analysis import Analyser, draft_again, with_stated
from graphmem._write.continuing import continued, is_chat
from graphmem._write.documents import IncomingDocument, admit_document, current_chunks, store_document
from graphmem._write.history import settle_history
from graphmem._write.kinds import Kinds
from graphmem._write.observations import original_of, store_observation
from graphmem._write.replacing import Finding, find_replacements, note_findings, with_what_changed
from graphmem._write.review import refuse_unreviewed
from graphmem.errors import InvalidArgumentError
from graphmem.types import Observation, Remembered

_REEXTRACT_PAGE = 64


class Writer:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.analyser = Analyser(store.settings)
        self.kinds = Kinds(store.settings)

    def remember(
        self, namespace: str, observations: Sequence[Observation], prepared: Mapping[str, Analysis] | None = None
    ) -> list[Remembered]:
        limits.at_most(len(observations), limits.BATCH, "The number of observations", "Send several requests.")
        if is_chat(observations):
            with self.store.reading(namespace) as session:
                observations = continued(observations, session)
        return self.keep(namespace, self.admit_all(namespace, observations), prepared)

    def admit_all(self, namespace: str, observations: Sequence[Observation]) -> list[Draft]:
        now, drafts = self.store.clock(), []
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
        with self.store.reading(namespace) as session:
            return [draft for draft in giving_way(drafts) if original_of(draft, session) is None]

    def keep(
        self, namespace: str, drafts: Sequence[Draft], prepared: Mapping[str, Analysis] | None = None
    ) -> list[Remembered]:
        fresh = self.unseen(namespace, drafts)
        with nullcontext() if current_scope().is_bulk else taking_precedence():
            analysis_of = self._analysed(fresh, prepared or {})
            findings = self._replacements(namespace, fresh, analysis_of)
        with self.store.revising(namespace) as revision:
            results = [store_observation(revision, draft, analysis_of) for draft in giving_way(drafts)]
            revision.finish()
            note_findings(revision, findings)
            return with_what_changed(results, findings, revision)

    def put_documents(
        self, namespace: str, documents: Sequence[IncomingDocument], prepared: Mapping[str, Analysis], *, revive: bool
    ) -> list[str]:
        """Returns warnings. `prepared` has what workers have analysed already, by fingerprint."""
        now = self.store.clock()
        admitted = [(each, list(admit_document(each, namespace, now, self.kinds))) for each in documents]
        fresh = []
        with self.store.reading(namespace) as session:
            for document, drafts in giving_way(admitted):
                stored = current_chunks(session, document.id)
                fresh += [draft for draft in drafts if draft.record.fingerprint not in stored]
            for kind in sorted({"document", *(draft.record.memory.kind for draft in fresh)} - {"procedure"}):
                refuse_unreviewed(session, kind, "Documents")
        analysis_of = self._analysed(fresh, prepared)
        findings = self._replacements(namespace, fresh, analysis_of)
        with self.store.revising(namespace) as revision:
            for document, drafts in admitted:
                store_document(revision, document, drafts, analysis_of, now, revive=revive)
            revision.finish()
            note_findings(revision, findings)
        held = {f"A row is quarantined for review: {draft.suspicion}." for draft in fresh if draft.suspicion}
        return sorted(held | {warning for draft in fresh for warning in analysis_of(draft).warnings})

    def reextract(self, namespace: str, after: int) -> tuple[list[int], list[str]]:
        """Redo one page of memories. Returns their numbers, and warnings."""
        with self.store.reading(namespace) as session:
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
        notes = [(record, extraction.topic) for record, (extraction, _) in zip(records, extracted, strict=True)]
        findings = find_replacements(
            self.store, namespace, [each for each in notes if each[0].memory.status == "active"]
        )
        with self.store.revising(namespace) as revision:
            current = revision.session.analyses.extractions(stored)
            unchanged = [record for record in records if current.get(record.number) == stored[record.number]]
            for record, (extraction, _) in zip(records, extracted, strict=True):
                if record in unchanged and not extraction.has_failed:
                    stated = stored[record.number].stated if keep_stated else extraction.stated
                    revision.set_extraction(record.number, with_stated(record, extraction, stated))
                elif record in unchanged:
                    revision.session.readings.put_off([record.number], self.store.clock(), "it could not be read")
            revision.refold(current)  # the settings may have changed how a predicate folds
            revision.finish()
            for document in sorted({record.document for record in unchanged if record.document}):
                settle_history(revision, document)
            note_findings(revision, findings)
        return sorted({each for _, warnings in extracted for each in warnings})

    def _replacements(
        self, namespace: str, drafts: Sequence[Draft], analysis_of: Callable[[Draft], Analysis]
    ) -> list[Finding]:
        firsts = {draft.record.fingerprint: draft for draft in reversed(drafts)}  # the rest are only sightings
        notes = [(draft.record, analysis_of(draft).extraction.topic) for draft in reversed(firsts.values())]
        return find_replacements(self.store, namespace, notes)

    def _analysed(self, drafts: Sequence[Draft], prepared: Mapping[str, Analysis]) -> Callable[[Draft], Analysis]:
        analyses = {**prepared, **self.analyser.analyse_distinct(drafts, but=prepared)}

        def analysis_of(draft: Draft) -> Analysis:
            # It is missing only if what the draft duplicated went while we waited for the lock.
            return analyses.get(draft.record.fingerprint) or self.analyser.analyse([draft])[0]

        return analysis_of
