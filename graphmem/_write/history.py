"""What stays of text that a page has dropped: only the sentences that are the evidence for its past facts."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from graphmem._ledger.records import HELD, Extraction, Record
from graphmem._store.revision import Revision
from graphmem._wire.digests import RETIRED
from graphmem._write.analysis import extraction_of
from graphmem._write.forgetting import forget
from graphmem_extractors._linking import READING_VERSION, unpacked
from graphmem_extractors._records import Findings

_TICK = timedelta(microseconds=1)


def retire_documents(revision: Revision, ids: Collection[str], at: datetime) -> None:
    """Nobody asked for these to go, so all of their text is kept."""
    session = revision.session
    for document in filter(None, map(session.documents.get, ids)):
        for record in (each for each in session.memories.chunks(document.id) if each.withdrawn_at is None):
            if record.memory.status in (*HELD, "archived"):
                continue
            if record.memory.key:
                revision.change(record, status="archived", archived_because="file_removed")
            else:
                revision.change(record, status="replaced", withdrawn_at=max(at, record.memory.occurred_at + _TICK))
        session.documents.put(document.id, document.source, RETIRED, document.forgotten)
    revision.finish()


def prune_document(revision: Revision, document: str, now: datetime) -> None:
    """Of one that is retired, only the evidence stays."""
    session = revision.session
    chunks = session.memories.chunks(document)
    cited = {claim.memory for claim in session.claims.made_by([chunk.number for chunk in chunks])}
    unwanted = [chunk.number for chunk in chunks if chunk.number not in cited or chunk.memory.status != "replaced"]
    forget(revision, unwanted, now, with_twins=False)
    session.documents.delete([document])
    _keep_only_evidence(revision, session.memories.chunks(document))
    session.ask_for_erasure()
    revision.finish()


def settle_history(revision: Revision, document: str) -> None:
    """Ends the claims of a page's replaced text, but not while its new text is unread, which may repeat them."""
    session = revision.session
    chunks = session.memories.chunks(document)
    stored = session.documents.get(document)
    if (stored and stored.digest == RETIRED) or session.readings.any_unread([chunk.number for chunk in chunks]):
        return
    _keep_only_evidence(revision, chunks)


def _keep_only_evidence(revision: Revision, chunks: Sequence[Record]) -> None:
    session = revision.session
    replaced = {chunk.number: chunk for chunk in chunks if chunk.memory.status == "replaced"}
    for number, extraction in session.analyses.extractions(replaced).items():
        record = replaced[number]
        if record.withdrawn_at is None:  # `last_seen_at` holds the date of the edit until now
            record = revision.change(
                record, withdrawn_at=record.memory.last_seen_at, last_seen_at=record.memory.occurred_at
            )
        cited = {claim.sentence for claim in session.claims.made_by([number])}
        text = _only(cited, record.memory.text)
        if (
            text != record.memory.text
            and record.memory.status == "replaced"
            and extraction.reading_version == READING_VERSION
        ):
            _trim(revision, record, extraction, text, cited)


def _only(sentences: set[str], text: str) -> str:
    """Each stays on its line, so that its citation holds."""
    kept, done = "", 0
    for start, end in sorted((at, at + len(each)) for each in sentences if (at := text.find(each)) >= 0):
        gap = "\n" * text.count("\n", done, start) or " " * (0 < done < start)
        kept, done = kept + gap + text[max(start, done) : end], max(end, done)
    return kept or "(removed)"


def _trim(revision: Revision, record: Record, extraction: Extraction, text: str, cited: set[str]) -> None:
    findings = (
        _within(unpacked(extraction.reading.body), record.memory.text, text, cited) if extraction.reading.body else None
    )
    trimmed = revision.change(record, text=text, metadata={})
    revision.session.analyses.put_windows(record.number, [])
    revision.set_extraction(
        record.number, extraction_of(trimmed, findings, extraction.stated, explicit=extraction.explicit)
    )


def _within(findings: Findings, old: str, new: str, cited: set[str]) -> Findings:
    claims, names = [], []
    for claim in findings.claims:
        quoted = old[claim.start : claim.end].strip()
        if sentence := next((each for each in cited if quoted.startswith(each)), None):
            start = new.find(sentence)
            places = {"start": start, "end": start + len(sentence), "at": start + claim.at - claim.start}
            claims.append(claim._replace(**places))  # type: ignore[arg-type]
            names += [claim.subject, claim.object]
    names = list(dict.fromkeys(names))
    spelt = {findings.names[number].spelling for number in names}
    return Findings(
        findings.reader,
        [findings.names[number] for number in names],
        [claim._replace(subject=names.index(claim.subject), object=names.index(claim.object)) for claim in claims],
        [alias for alias in findings.aliases if not spelt.isdisjoint(alias)],
    )
