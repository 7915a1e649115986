"""Runs the model over a passage, a window at a time, and keeps whatever linking might come to believe."""

import re
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import NDArray

from graphmem_extractors._encoder import Turn, WordEmbeddings, open_session
from graphmem_extractors._keys import name_key
from graphmem_extractors._layout.blocks import split_blocks
from graphmem_extractors._layout.sentences import Role, sentences_of
from graphmem_extractors._prose import configured
from graphmem_extractors._prose.bare import made_sure
from graphmem_extractors._prose.candidates import Candidate, candidates_in, phrases_in
from graphmem_extractors._prose.outputs import NARROWER, RELATIONS, RETIRED, SAME_AS, STATUSES
from graphmem_extractors._prose.windows import Window, encode, windows_of
from graphmem_extractors._records import LOCAL, Findings, FoundClaim, Passage, Status
from graphmem_extractors._structure.reading import with_structure
from graphmem_extractors._structure.roles import PROPERTIES
from graphmem_extractors._vocabulary import Vocabulary

MODEL_FOLDER = Path(__file__).parent / "model"

_KEPT = 0.2  # a pair that scores less is not even a lead
_SAME = 0.9  # a wrong merge spoils every fact of both names
_OLD_NAME_FIRST = re.compile(r"(?i)renam|\bnow\b|becomes|became|new name")
_NEW_NAME_FIRST = re.compile(r"(?i)formerly|previously|\ba\.?k\.?a|known|called|\balias")
_OPEN_TASK = re.compile(r"\s*[-*+] \[ \]")
_OPTIONS = re.compile(r"(?i)(?:considered |rejected |other )?(?:alternatives|options)(?: considered)?$")

Scores = NDArray[np.float32]


class LocalReader:
    def __init__(self, embeddings: WordEmbeddings, threads: int, folder: Path = MODEL_FOLDER) -> None:
        self._embeddings = embeddings
        self._encoder, self._pairs = (open_session(folder / f"{name}.onnx", threads) for name in ("encoder", "pairs"))

    def read(self, passage: Passage, vocabulary: Vocabulary, turn: Turn = nullcontext) -> Findings:
        """Each window is read in a `turn` of its own, so that a long text can give way or be abandoned."""
        blocks = list(split_blocks(passage.text))
        sentences = list(sentences_of(passage.text, blocks))
        names, claims = phrases_in(passage, sentences), []
        aliases: list[tuple[str, str]] = []
        shown = replace(passage, headings=tuple(each for each in passage.headings if each != PROPERTIES))
        for number, window in enumerate(windows_of(shown, sentences), 1):
            if _is_unreadable(window) or _is_a_bare_subheading(window, passage):
                continue
            with turn():
                candidates, scores = self._scored(window, vocabulary)
            found = list(configured.claims(window, candidates, vocabulary))
            said = {frozenset((each.subject, each.object)) for each in found}
            found += [
                each
                for each in _claims(window, candidates, scores, vocabulary)
                if {each.subject, each.object} not in said and not _is_undecided(each, passage)
            ]
            found, candidates = made_sure(found, candidates, window, vocabulary)
            claims += [
                each._replace(subject=each.subject + len(names), object=each.object + len(names)) for each in found
            ]
            aliases += _aliases(window, candidates, scores)
            names += [each.found(window, number) for each in candidates]
        if shown != passage:  # the fields of front matter are exact, and the model has only to tell their names
            claims, aliases = [], []
        return with_structure(Findings(LOCAL, names, claims, aliases), passage, blocks, vocabulary)

    def _scored(self, window: Window, vocabulary: Vocabulary) -> tuple[list[Candidate], Scores]:
        encoded = encode(window, self._embeddings.pieces_of)
        first, last = np.array(encoded.first), np.array(encoded.last)
        inputs = {"embedded": self._embeddings.rows(encoded.pieces), "features": np.array(encoded.features)}
        states, spans = self._encoder.run(None, {**inputs, "first": first, "last": last})
        candidates = configured.named(window, candidates_in(window, spans), vocabulary)
        if not candidates:
            return [], np.zeros((0, 0, len(RELATIONS)), dtype=np.float32)
        places = {
            "first": first[[each.first for each in candidates]],
            "last": last[[each.last for each in candidates]],
            "sentence": np.array([each.sentence for each in candidates]),
        }
        return candidates, self._pairs.run(None, {"states": states, **places})[0].clip(-30, 30)


def _is_undecided(claim: FoundClaim, passage: Passage) -> bool:
    """An open task, or anything in a section of options."""
    line = passage.text[passage.text.rfind("\n", 0, claim.start) + 1 : claim.end]
    return bool(_OPEN_TASK.match(line) or any(map(_OPTIONS.match, passage.headings[1:])))


def _is_a_bare_subheading(window: Window, passage: Passage) -> bool:
    """With nothing under it but code, or another heading."""
    return len(passage.headings) > 1 and all(each.role is Role.HEADING for each in window.sentences[window.context :])


def _is_unreadable(window: Window) -> bool:
    """The model knows English, and would only guess at another script."""
    letters = [
        c for each in window.sentences[window.context :] for word in each.words for c in word.text if c.isalpha()
    ]
    return sum(c < "\u0250" for c in letters) * 2 <= len(letters)


def _claims(
    window: Window, candidates: list[Candidate], scores: Scores, vocabulary: Vocabulary
) -> Iterator[FoundClaim]:
    likely = 1 / (1 + np.exp(-scores))
    for i, j, relation in np.argwhere(likely[..., : len(RELATIONS)] >= _KEPT).tolist():
        a, b, predicate = candidates[i], candidates[j], RELATIONS[relation]
        later = max(a, b)
        is_pair = i == j if predicate == RETIRED else not a.overlaps(b) and predicate != SAME_AS
        if later.sentence < window.context or not is_pair:
            continue
        kinds = zip(NARROWER, likely[i, j, len(RELATIONS) :], strict=False)
        narrower = [kind for kind, score in kinds if score > 0.5 and vocabulary.root(kind) == predicate]
        status, sureness = _status(scores[i, j, -len(STATUSES) :], predicate)
        sentence, confidence = window.sentences[later.sentence], float(likely[i, j, relation]) * sureness
        for name in narrower or [predicate] if confidence >= _KEPT and status != "unreal" else ():
            yield FoundClaim(
                i,
                name,
                j,
                status,
                min(round(confidence, 4), 0.9999),
                sentence.start,
                sentence.end,
                later.offset(window),
            )


def _status(scores: Scores, predicate: str) -> tuple[Status, float]:
    """The likeliest status, and how likely it is that the claim is right about whether the fact holds."""
    shares = dict(zip(STATUSES, (np.exp(scores) / np.exp(scores).sum()).tolist(), strict=True))
    if predicate == RETIRED:
        return "ended", 1 - shares["unreal"] - shares["denied"]
    best = max(shares, key=lambda status: shares[status])
    alike = ("holds", "moved") if best in ("holds", "moved") else ("ended", "denied")
    return cast(Status, best), sum(shares[status] for status in alike)


def _aliases(window: Window, candidates: list[Candidate], scores: Scores) -> Iterator[tuple[str, str]]:
    """Two names of one thing, in one sentence that says so."""
    for i, j in np.argwhere(scores[..., RELATIONS.index(SAME_AS)] > np.log(_SAME / (1 - _SAME))).tolist():
        a, b = candidates[i], candidates[j]
        sentence = window.sentences[a.sentence]
        is_said = a.sentence == b.sentence >= window.context and a.last < b.first and sentence.role is not Role.ROW
        if not is_said or min(a.score, b.score) < 0.5 or name_key(a.spelling) == name_key(b.spelling):
            continue
        between = " ".join(word.text for word in window.words()[a.last + 1 : b.first])
        if _OLD_NAME_FIRST.search(between):
            yield a.spelling, b.spelling
        elif _NEW_NAME_FIRST.search(between):
            yield b.spelling, a.spelling
        elif re.fullmatch(r"(?:\(|, or|or)(?: the)?[ \"“]*", between) and _stands_alone(window, b):
            is_spelt_out = a.spelling.isalnum() and len(b.spelling) > len(a.spelling)
            yield (a.spelling, b.spelling) if is_spelt_out else (b.spelling, a.spelling)


def _stands_alone(window: Window, name: Candidate) -> bool:
    """The first of a list in brackets is no alias."""
    return [word.text for word in window.words()[name.last + 1 : name.last + 2]] not in ([","], ["and"], ["/"])
