"""Runs the models over drafts. It touches no store, so it happens before the write lock is taken."""

import logging
import math
from collections.abc import Container, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from itertools import islice

from graphmem._ledger.records import Analysis, Extraction, Record, Window, kept_findings
from graphmem._models.embedder import load_embedder
from graphmem._models.extractors import is_readable, load_plugins, read_locally, topic_of
from graphmem._models.windows import split_windows
from graphmem._running.background import started
from graphmem._running.precedence import giving_way
from graphmem._running.tracing import span
from graphmem._settings.schema import Settings
from graphmem._text.terms import terms_in
from graphmem._wire.times import checked_time
from graphmem._write.admission import Draft, checked_name, checked_predicate
from graphmem.errors import GraphmemError, UnavailableError
from graphmem_extractors._chat.topics import is_note, with_its_question
from graphmem_extractors._linking import READING_VERSION, found_votes, packed, stated_votes, unpacked, untrusted
from graphmem_extractors._records import LOCAL, ExtractedClaim, Extractor, Findings, Passage, Reading, Topic

_log = logging.getLogger("graphmem")
_FAILURES = 3  # in a row; then an extractor is down, and each further try would cost a timeout


class Analyser:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._vocabulary = settings.extraction.vocabulary()
        self._plugins = load_plugins(settings.extraction)

    def analyse(self, drafts: Sequence[Draft]) -> list[Analysis]:
        records = [draft.record for draft in drafts]
        if all(draft.claims is not None for draft in drafts):  # nothing to read meanwhile
            windows, extracted = self.embed(records), self.extract(drafts)
        else:
            with ThreadPoolExecutor(1) as pool:  # the embedder releases the GIL
                embedding = started(pool, partial(copy_context().run, self.embed, records))
                extracted = self.extract(drafts)
                windows = embedding.result()
        return [Analysis(each, *extraction) for each, extraction in zip(windows, extracted, strict=True)]

    def analyse_distinct(self, drafts: Iterable[Draft], *, but: Container[str] = ()) -> dict[str, Analysis]:
        """By fingerprint, leaving some out."""
        distinct: dict[str, Draft] = {}
        for draft in drafts:
            if draft.record.fingerprint not in but:
                distinct.setdefault(draft.record.fingerprint, draft)  # the first is the one that is stored
        return dict(zip(distinct, self.analyse(list(distinct.values())), strict=True))

    @span("embed")
    def embed(self, records: Sequence[Record]) -> list[tuple[Window, ...]]:
        if not records:
            return []
        embedder = load_embedder(self._settings.models)
        try:
            split = [split_windows(record.memory.text, _header(record), embedder) for record in giving_way(records)]
            texts = [text for each in split for text in each]
            vectors = embedder.embed(texts).astype("<f4")
        except GraphmemError:
            raise
        except Exception as error:
            raise UnavailableError(
                f"The embedder failed ({type(error).__name__}), so nothing in this batch was stored. Retry it.",
                "EMBEDDER_FAILED",
            ) from error
        windows = (
            Window(v.tobytes(), " ".join(terms_in(text, self._settings.models.language)))
            for v, text in zip(vectors, texts, strict=True)
        )
        return [tuple(islice(windows, len(each))) for each in giving_way(split)]

    @span("extract")
    def extract(self, drafts: Sequence[Draft]) -> list[tuple[Extraction, tuple[str, ...]]]:
        """Each draft's extraction and warnings. A failing extractor costs facts, never the memory."""
        asked = iter(self._ask_plugins([draft.record.passage for draft in drafts if draft.claims is None]))
        results: list[tuple[Extraction, tuple[str, ...]]] = []
        for draft in drafts:
            if draft.claims is not None:
                results.append((extraction_of(draft.record, None, draft.claims, explicit=True), ()))
                continue
            (findings, topic), (claims, warnings) = self._read(draft), next(asked)
            warnings += [] if findings else [_failed("the reader")]
            extraction = extraction_of(draft.record, findings, claims, explicit=False)
            results.append((replace(extraction, has_failed=bool(warnings), topic=topic), tuple(warnings)))
        return results

    def _read(self, draft: Draft) -> tuple[Findings | None, Topic | None]:
        passage, models = draft.record.passage, self._settings.models
        try:
            topic = (
                topic_of(with_its_question(passage), models) if is_note(passage) and is_readable(passage.text) else None
            )
            return draft.findings or read_locally(passage, self._vocabulary, models, topic), topic
        except GraphmemError:
            raise
        except Exception as error:  # noqa: BLE001 - retrieval must not depend on extraction
            _log.warning("The reader failed with %s", type(error).__name__)
            return draft.findings, None

    def _ask_plugins(self, passages: Sequence[Passage]) -> list[tuple[list[ExtractedClaim], list[str]]]:
        """Each passage's claims and warnings."""
        results: list[tuple[list[ExtractedClaim], list[str]]] = [([], []) for _ in passages]
        for name, extractor in self._plugins.items() if passages else ():
            for (claims, warnings), found in zip(results, _ask(name, extractor, passages), strict=True):
                if isinstance(found, str):
                    warnings.append(found)
                else:
                    claims += found
        return results


def _ask(name: str, extractor: Extractor, passages: Sequence[Passage]) -> list[list[ExtractedClaim] | str]:
    """Each passage's claims, or a warning. A batch that fails is tried again one passage at a time."""
    try:
        return [_borne_out(each, passage) for passage, each in zip(passages, extractor.extract(passages), strict=True)]
    except Exception as error:  # noqa: BLE001 - a plugin or a network can raise anything
        _log.warning("The extractor %s failed with %s", name, type(error).__name__)
        warning = _failed(f"the extractor {name} ({type(error).__name__})")
    results: list[list[ExtractedClaim] | str] = []
    for passage in passages:
        is_down = len(passages) == 1 or sum(isinstance(each, str) for each in results[-_FAILURES:]) == _FAILURES
        results += [warning] if is_down else _ask(name, extractor, [passage])
    return results


def _header(record: Record) -> str:
    memory = record.memory
    path = " > ".join(dict.fromkeys(filter(None, (memory.title, *memory.headings))))
    return (f"{path}\n" if path else "") + (f"{memory.speaker}: " if memory.speaker else "")


def extraction_of(
    record: Record, findings: Findings | None, stated: Sequence[ExtractedClaim], *, explicit: bool
) -> Extraction:
    votes = [*(found_votes(findings) if findings else ()), *stated_votes(stated)]
    votes = votes if record.memory.trust == "trusted" else untrusted(votes)
    return Extraction(
        reading=Reading(tuple(votes), packed(findings) if findings else b""),
        reading_version=READING_VERSION,
        stated=tuple(stated),
        explicit=explicit,
        priority=_promise(findings) if findings else 0.0,
        is_by_model=findings is not None and findings.reader != LOCAL,
    )


def _promise(findings: Findings) -> float:
    """The claims that the local reader suspects, and a little for each name."""
    return sum(claim.confidence for claim in findings.claims) + 0.1 * sum(name.score for name in findings.names)


def _borne_out(claims: Sequence[ExtractedClaim], passage: Passage) -> list[ExtractedClaim]:
    """A plugin's claims that cite the text. One that is malformed fails the plugin."""
    for claim in claims:
        checked_name(claim.subject, "subject")
        checked_name(claim.object, "object")
        checked_predicate(claim.predicate)
        checked_time(claim.valid_from, "valid_from")
        checked_time(claim.valid_to, "valid_to")
    cited = (c for c in claims if c.sentence.strip() and c.sentence in passage.text and not math.isnan(c.confidence))
    return [replace(claim, confidence=min(max(float(claim.confidence), 0.0), 1.0)) for claim in cited]


def _failed(what: str) -> str:
    return f"The text is stored, but {what} failed on it. It will be read again."


def draft_again(record: Record, extraction: Extraction) -> Draft:
    return Draft(record, extraction.stated if extraction.explicit else None, findings=kept_findings(record, extraction))


def with_stated(record: Record, extraction: Extraction, stated: Sequence[ExtractedClaim]) -> Extraction:
    """The same reading, with other stated claims."""
    findings = unpacked(extraction.reading.body) if extraction.reading.body else None
    changed = extraction_of(record, findings, stated, explicit=extraction.explicit)
    return replace(changed, has_failed=extraction.has_failed, topic=extraction.topic)
