"""The predicates that a user configured, found by their phrases."""

from collections.abc import Iterator

from graphmem_extractors._relations.statements import Event, Statement, pairs
from graphmem_extractors._text.outline import Token
from graphmem_extractors._vocabulary import UNKNOWN_TYPE, Predicate, Vocabulary


def custom(event: Event, vocabulary: Vocabulary) -> Iterator[Statement]:
    for predicate in vocabulary.predicates.values():
        for phrase in predicate.phrases:
            said = [word for word in phrase.lower().split() if word not in ("is", "are", "be")]
            if said and (end := _find(said, event)):
                yield from _statements(event, predicate, end, is_passive=said[-1] == "by")


def _find(said: list[str], event: Event) -> int:
    """Where the phrase ends in the clause, in any inflection; 0 if it is not there."""
    tokens = event.clause.tokens
    for at in range(max(event.clause.at, 0), min(event.clause.end, len(tokens) - len(said) + 1)):
        if all(_matches(word, token) for word, token in zip(said, tokens[at:], strict=False)):
            return at + len(said)
    return 0


def _matches(word: str, token: Token) -> bool:
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return token.word == word or token.lemma in forms


def _statements(event: Event, predicate: Predicate, end: int, *, is_passive: bool) -> Iterator[Statement]:
    after = [a for a in event.objects if a.phrase.start >= end - 1 and a.whole]
    subjects = [a.entity for a in event.subjects if a.whole]
    objects = [a.entity for a in after if a.phrase.first is after[0].phrase.first]
    if event.clause.passive and after and after[0].prep == "by" and not is_passive:
        subjects, objects = objects, subjects
    subjects = [entity for entity in subjects if _fits(entity.type, predicate.subject_types)]
    yield from pairs(subjects, predicate.name, [e for e in objects if _fits(e.type, predicate.object_types)])


def _fits(kind: str, wanted: tuple[str, ...]) -> bool:
    return not wanted or kind in wanted or kind == UNKNOWN_TYPE
