"""Ordinary English words and their lemmas, from the tables that ship with the parser."""

from collections.abc import Iterator, Mapping, Sequence

from graphmem_extractors._lexicon.kinds import TYPE_NOUNS
from graphmem_extractors._lexicon.relations import ALL_VERBS

_WORD_CLASSES = ("noun", "verb", "adj", "adv")


class Dictionary:
    def __init__(
        self,
        index: Mapping[str, Sequence[str]],
        exceptions: Mapping[str, Mapping[str, Sequence[str]]],
        rules: Mapping[str, Sequence[Sequence[str]]],
    ) -> None:
        self._index = {kind: set(index.get(kind, ())) for kind in _WORD_CLASSES}
        self._index["verb"] |= ALL_VERBS
        self._index["noun"] |= TYPE_NOUNS.keys()
        self._exceptions = {kind: exceptions.get(kind, {}) for kind in _WORD_CLASSES}
        self._rules = {kind: rules.get(kind, ()) for kind in _WORD_CLASSES}

    def knows(self, word: str) -> bool:
        return any(word in self._index[kind] or any(self._stems(word, kind)) for kind in _WORD_CLASSES)

    def is_verb(self, word: str) -> bool:
        return any(self._stems(word, "verb"))

    def is_only_verb(self, word: str) -> bool:
        return any(self._stems(word, "verb")) and word not in self._index["noun"] and not any(self._stems(word, "noun"))

    def lemma(self, word: str, tag: str) -> str:
        if tag.startswith("VB") and tag not in ("VB", "VBP"):
            return next(self._stems(word, "verb"), word)
        if tag in ("NNS", "NNPS"):
            return next(self._stems(word, "noun"), word.removesuffix("s"))
        return _CONTRACTED.get(word, word) if tag.startswith("VB") else word

    def _stems(self, word: str, kind: str) -> Iterator[str]:
        if kind == "verb" and word in _CONTRACTED:
            yield _CONTRACTED[word]
        yield from (_RESPELT.get(stem, stem) for stem in self._exceptions[kind].get(word, ()))
        stems = [word.removesuffix(end) + new for end, new in self._rules[kind] if word.endswith(end)]
        if kind == "verb" and word.endswith("ed") and word[-3:-2] == word[-4:-3]:  # "cronned"
            stems.append(word[:-3])
        yield from (stem for stem in sorted(stems, key=lambda s: s not in ALL_VERBS) if stem in self._index[kind])


_RESPELT = {"instal": "install"}
_CONTRACTED = {"'s": "be", "'re": "be", "'m": "be", "are": "be", "am": "be", "'ve": "have"}
