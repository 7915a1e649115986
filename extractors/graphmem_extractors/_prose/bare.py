"""Sentences that are two names and a predicate's own wording, and nothing else. They leave the model no doubt."""

from graphmem_extractors._prose.candidates import Candidate
from graphmem_extractors._prose.windows import Window
from graphmem_extractors._records import FoundClaim
from graphmem_extractors._vocabulary import Vocabulary

_MAY_BE_A_NAME = 0.3


def made_sure(
    claims: list[FoundClaim], candidates: list[Candidate], window: Window, vocabulary: Vocabulary
) -> tuple[list[FoundClaim], list[Candidate]]:
    claims, candidates = list(claims), list(candidates)
    for at, claim in enumerate(claims):
        a, b = candidates[claim.subject], candidates[claim.object]
        if claim.status != "holds" or a.sentence != b.sentence or min(a.score, b.score) < _MAY_BE_A_NAME:
            continue
        sentence = window.sentences[a.sentence]
        said = sentence.spelling(0, len(sentence.words) - 1 - (sentence.words[-1].text == "."))
        for predicate in vocabulary.with_narrower(vocabulary.root(claim.predicate)):
            if said == f"{a.spelling} {vocabulary.get(predicate).wording} {b.spelling}":
                claims[at] = claim._replace(predicate=predicate, confidence=1.0)
                candidates[claim.subject], candidates[claim.object] = a._replace(score=1.0), b._replace(score=1.0)
    return claims, candidates
