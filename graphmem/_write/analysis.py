"""Runs the models over drafts. It touches no store, so it happens before the write lock is taken."""

import logging
from collections.abc import Container, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from itertools import islice

from graphmem._core.background import started
from graphmem._core.precedence import giving_way
from graphmem._core.records import Analysis, Extraction, Record, Window
from graphmem._core.settings import Settings
from graphmem._core.terms import terms_of
from graphmem._core.times import checked_time
from graphmem._models.embedder import load_embedder
from graphmem._models.extractors import load_extra_extractors, read_passages
from graphmem._models.windows import split_windows
from graphmem._write.admission import Draft, checked_name, checked_predicate
from graphmem.errors import GraphmemError, UnavailableError
from graphmem_extractors._linking import READING_VERSION, stated_votes
from graphmem_extractors._records import ExtractedClaim, Extractor, Passage, Reading

_log = logging.getLogger("graphmem")
_UNREAD = Reading((), b"")
_FAILURES = 3  # in a row; then an extractor is down, and each further try would cost a timeout


class Analyser:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._extra_extractors = load_extra_extractors(settings.extraction)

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
        windows = (Window(v.tobytes(), " ".join(terms_of(text))) for v, text in zip(vectors, texts, strict=True))
        return [tuple(islice(windows, len(each))) for each in giving_way(split)]

    def extract(self, drafts: Sequence[Draft]) -> list[tuple[Extraction, tuple[str, ...]]]:
        """Each draft's extraction and warnings. A failing extractor costs facts, never the memory."""
        passages = [draft.record.passage for draft in drafts if draft.claims is None]
        found = iter(zip(self._read(passages), self._ask_extra_extractors(passages), strict=True))
        results: list[tuple[Extraction, tuple[str, ...]]] = []
        for draft in drafts:
            if draft.claims is not None:
                results.append((_extraction(_UNREAD, draft.claims, explicit=True), ()))
                continue
            reading, (claims, warnings) = next(found)
            own = (_failed("the parser"),) if reading is _UNREAD else ()
            results.append((_extraction(reading, claims, explicit=False), (*own, *warnings)))
        return results

    def _read(self, passages: Sequence[Passage]) -> list[Reading]:
        try:
            return read_passages(passages, self._settings)
        except GraphmemError:
            raise
        except Exception as error:  # noqa: BLE001 - retrieval must not depend on extraction
            if len(passages) > 1:
                return [self._read([passage])[0] for passage in passages]
            _log.warning("The parser failed with %s", type(error).__name__)
            return [_UNREAD]

    def _ask_extra_extractors(self, passages: Sequence[Passage]) -> list[tuple[list[ExtractedClaim], list[str]]]:
        """Each passage's claims and warnings."""
        results: list[tuple[list[ExtractedClaim], list[str]]] = [([], []) for _ in passages]
        for name, extractor in self._extra_extractors.items() if passages else ():
            for (claims, warnings), found in zip(results, _ask(name, extractor, passages), strict=True):
                if isinstance(found, str):
                    warnings.append(found)
                else:
                    claims += found
        return results


def _ask(name: str, extractor: Extractor, passages: Sequence[Passage]) -> list[list[ExtractedClaim] | str]:
    """Each passage's claims, or a warning. A batch that fails is tried again one passage at a time."""
    try:
        return [list(map(_checked, each)) for _, each in zip(passages, extractor.extract(passages), strict=True)]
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


def _extraction(reading: Reading, stated: Sequence[ExtractedClaim], *, explicit: bool) -> Extraction:
    votes = (*reading.votes, *stated_votes(stated))
    return Extraction(
        reading=Reading(votes, reading.body), reading_version=READING_VERSION, stated=tuple(stated), explicit=explicit
    )


def with_stated(extraction: Extraction, stated: Sequence[ExtractedClaim]) -> Extraction:
    """The same reading, with other stated claims."""
    votes, body = extraction.reading
    own = votes[: len(votes) - len(stated_votes(extraction.stated))]
    return _extraction(Reading(own, body), stated, explicit=extraction.explicit)


def _checked(claim: ExtractedClaim) -> ExtractedClaim:
    checked_name(claim.subject, "subject")
    checked_name(claim.object, "object")
    checked_predicate(claim.predicate)
    checked_time(claim.valid_from, "valid_from")
    checked_time(claim.valid_to, "valid_to")
    return claim


def _failed(what: str) -> str:
    return f"The text is stored, but {what} failed on it. Run `graphmem reextract` once that is fixed."
