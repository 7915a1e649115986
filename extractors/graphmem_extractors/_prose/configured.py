"""The names, types and predicates of a user's configuration, which the model was not trained on."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from graphmem_extractors._keys import name_key
from graphmem_extractors._prose.candidates import Candidate
from graphmem_extractors._prose.outputs import WIDEST_NAME
from graphmem_extractors._prose.windows import Window
from graphmem_extractors._records import FoundClaim, Status
from graphmem_extractors._vocabulary import Vocabulary

_CONFIDENCE = 1.0
_FILLER = re.compile(r"\b(?:is|are|be|an?|the|also|now|still|currently)\b")
_ENDING = re.compile(r"^(?:no longer|used to|stopped) ")
_UNREAL = re.compile(r"(?i)\?\W*$|\b(?:if|whether|maybe|perhaps|suppose)\b")


def named(window: Window, candidates: list[Candidate], vocabulary: Vocabulary) -> list[Candidate]:
    """With the configured names added, and the configured types given."""
    if not vocabulary.known_names and not vocabulary.type_words:
        return candidates
    known = {name_key(spelling): kind for spelling, kind in vocabulary.known_names.items()}
    found = {(each.first, each.last): each for each in candidates}
    for first, (at, start) in enumerate(window.places()):
        sentence = window.sentences[at]
        for end in range(start, min(start + WIDEST_NAME, len(sentence.words))):
            spelling, last = sentence.spelling(start, end), first + end - start
            if spelling[0].isalnum() and spelling[-1].isalnum() and (kind := known.get(name_key(spelling))):
                found[first, last] = Candidate(first, last, at, spelling, kind, 1.0)
    return sorted(_typed(each, window, vocabulary) for each in found.values())


def _typed(name: Candidate, window: Window, vocabulary: Vocabulary) -> Candidate:
    """By a noun in the name, or in a description just after it."""
    after = " ".join(word.text for word in window.words()[name.last + 1 : name.last + 6]).lower()
    for kind, nouns in vocabulary.type_words.items():
        for noun in (re.escape(noun.lower()) for noun in nouns):
            in_name = re.search(rf"^{noun}[ _-]|[ _-]{noun}$", name.spelling.lower())
            if re.match(rf"(?:is|,) (?:an?|our|the) (?:\w+ )?{noun}\b", after) and name.spelling[0].isupper():
                return name._replace(type=kind, score=1.0)
            if in_name or re.match(rf"(?:(?:is|,) (?:an?|our|the) (?:\w+ )?)?{noun}\b", after):
                return name._replace(type=kind)
    return name


def claims(window: Window, candidates: list[Candidate], vocabulary: Vocabulary) -> Iterator[FoundClaim]:
    """A phrase that is all that stands between two names, in any inflection. "By" turns it round."""
    phrases = {
        _stems(phrase): predicate.name
        for predicate in vocabulary.predicates.values()
        for phrase in predicate.configured_phrases
    }
    words = window.words()
    for i, a in enumerate(candidates if phrases else ()):
        sentence = window.sentences[a.sentence]
        if a.sentence < window.context or _UNREAL.search(" ".join(word.text for word in sentence.words)):
            continue
        for j, b in enumerate(candidates):
            between = " ".join(word.text for word in words[a.last + 1 : b.first]).lower()
            between = " ".join(_FILLER.sub("", between).split())
            status: Status = "ended" if _ENDING.match(between) else "holds"
            said = _stems(_ENDING.sub("", between))
            is_reversed = said not in phrases and said[-1:] == ("by",)
            if b.sentence == a.sentence and (predicate := phrases.get(said[:-1] if is_reversed else said)):
                for other in (j, *_listed_after(j, candidates, window)):
                    subject, object_ = (other, i) if is_reversed else (i, other)
                    yield FoundClaim(subject, predicate, object_, status, _CONFIDENCE, sentence.start, sentence.end)


def _listed_after(first: int, candidates: list[Candidate], window: Window) -> Iterator[int]:
    later = [n for n in range(first + 1, len(candidates)) if candidates[n].score >= 0.5]
    for a, b in pairwise([first, *later]):
        between = {word.text for word in window.words()[candidates[a].last + 1 : candidates[b].first]}
        if not between or not between <= {",", "and", "the"}:
            return
        yield b


@lru_cache(2**10)
def _stems(phrase: str) -> tuple[str, ...]:
    return tuple(
        re.sub(r"(?<=\w\w)(?:ies|ied|ing|es|ed|[sey])$", "", word) for word in _FILLER.sub("", phrase.lower()).split()
    )
