"""Looks entities up by the names that callers use."""

from collections.abc import Collection, Mapping, Sequence

from graphmem._ledger.ledger import Session
from graphmem.types import Entity
from graphmem_extractors._keys import name_key
from graphmem_extractors._linking import resolve
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import Vocabulary

_NEAR_SCORE = 72  # of 100: a typo or a wrong suffix, but not merely a shared suffix
_NEAR_AMONG = 50_000


class LedgerDirectory:
    def __init__(self, session: Session, vocabulary: Vocabulary) -> None:
        self.session = session
        self._vocabulary = vocabulary

    def find(self, phrases: Collection[str]) -> Mapping[str, Sequence[Referent]]:
        """Words that are no name may still be a capitalised phrase of the text."""
        keys = {phrase: name_key(phrase) for phrase in phrases}
        self.session.names.preload(keys.values())
        resolved = {phrase: resolve(phrase, self.session.names.get, self._vocabulary) for phrase in phrases}
        # A name can be known, from an alias or the settings, while nothing stored mentions it.
        senses = {phrase: [each.key for each in found] for phrase, found in resolved.items()}
        senses |= {phrase: [key] for phrase, key in keys.items() if not senses[phrase] and not phrase.islower()}
        stored = self.session.entities.by_keys({key for found in senses.values() for key in found})
        kept = {phrase: [stored[key] for key in found if key in stored] for phrase, found in senses.items()}
        return {phrase: found for phrase, found in kept.items() if found}

    def named(self, name: str) -> Sequence[Referent]:
        """Every sense of one name, the likeliest first."""
        if found := self.find([name]).get(name):
            return found
        return list(self.session.entities.by_keys([name_key(name)]).values())

    def near(self, phrase: str, limit: int) -> list[Referent]:
        from rapidfuzz import fuzz, process

        entities = self.session.entities.in_facts(_NEAR_AMONG)
        keys = [entity.key for entity in entities]
        matches = process.extract(name_key(phrase), keys, scorer=fuzz.ratio, limit=limit, score_cutoff=_NEAR_SCORE)
        return [entities[index] for _, _, index in matches]

    def describe(self, referents: Sequence[Referent]) -> list[Entity]:
        declared: dict[str, set[str]] = {}
        names = [alias.name for alias in self.session.corrections.aliases().values() if alias.of]
        for name, found in self.find(names).items():
            declared.setdefault(found[0].key, set()).add(name)
        return self.session.entities.describe(referents, declared)
