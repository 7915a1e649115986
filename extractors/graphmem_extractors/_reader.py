"""Reading: the one step that runs the parser. It knows nothing of any store."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.lookups import Lookups
from spacy.tokens import Doc

from graphmem_extractors._lexicon.kinds import TYPE_NOUNS
from graphmem_extractors._lexicon.relations import CLAIM_CUES
from graphmem_extractors._names.voting import cast_votes
from graphmem_extractors._records import Passage, Reading
from graphmem_extractors._text.dictionary import Dictionary
from graphmem_extractors._text.layout import outline
from graphmem_extractors._text.masking import mark_coinages, masked_words, settle_openers
from graphmem_extractors._text.outline import Heading, Item, Part, Sentence, Token, pack
from graphmem_extractors._text.plain_names import mark_bare_statement, mark_plain_names, plain_names
from graphmem_extractors._text.register import Register, register_of
from graphmem_extractors._text.retagging import retagged
from graphmem_extractors._vocabulary import Vocabulary

# Names are found by shape and typed by use, and lemmas come straight from the tables, so the rest is dead weight.
_UNUSED = ("ner", "senter", "attribute_ruler", "lemmatizer")
_STAND_IN_TAGS = {"receives": "VBZ", "receive": "VBP"}
_BATCH = 128  # sentences; larger batches only cost memory
_SHORT_NOTE = 240  # characters; a note this short is cheap, and was probably written to state a fact
_LOG_ENTRY = 600  # characters; the same for a note with no title or speaker, so neither an article nor small talk


class Reader:
    def __init__(self, model_path: Path, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._nlp = spacy.load(model_path, exclude=_UNUSED)
        tables = Lookups().from_disk(model_path / "lemmatizer" / "lookups")
        self._dictionary = Dictionary(*(tables.get_table(f"lemma_{name}") for name in ("index", "exc", "rules")))
        phrases = [phrase for predicate in vocabulary.predicates.values() for phrase in predicate.phrases]
        own_words = [*phrases, *vocabulary.known_names, *(w for nouns in vocabulary.type_words.values() for w in nouns)]
        self._own_cues = {word for text in own_words for word in text.lower().split()}

    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        outlines = [self._prepare(passage) for passage in passages]
        sentences = [item for items in outlines for item in items if isinstance(item, Sentence) and item.parsed]
        parts = [part for sentence in sentences for part in sentence.parts]
        docs = (Doc(self._nlp.vocab, words=masked_words(part.tokens, self._dictionary.is_only_verb)) for part in parts)
        # A memory zone frees the words that the parser's vocabulary would otherwise keep for ever.
        with self._nlp.memory_zone():
            for part, doc in zip(parts, self._nlp.pipe(docs, batch_size=_BATCH), strict=True):
                tagged = [_tagged(token, seen) for token, seen in zip(part.tokens, doc, strict=True)]
                part.tokens[:] = map(self._with_lemma, retagged(tagged, self._dictionary))
        return [
            Reading(cast_votes(passage, items, self._dictionary.knows, self._vocabulary), pack(_pruned(items)))
            for passage, items in zip(passages, outlines, strict=True)
        ]

    def _prepare(self, passage: Passage) -> list[Item]:
        items = outline(passage)
        named = {item.text for item in items if isinstance(item, Heading) and item.level == 0}
        for item in items:
            if isinstance(item, Sentence):
                named.update(token.text for part in item.parts for token in part.tokens if token.shape == "proper")
        in_full = _is_read_in_full(passage)
        plain = plain_names(items) if in_full else set()
        return [
            self._prepare_sentence(item, named, passage, plain if in_full else None)
            if isinstance(item, Sentence)
            else item
            for item in items
        ]

    def _prepare_sentence(
        self, sentence: Sentence, named: set[str], passage: Passage, plain: set[str] | None
    ) -> Sentence:
        """`plain` holds the passage's lower-case names, if it is read in full."""
        parts = [part._replace(tokens=settle_openers(part.tokens, self._dictionary, named)) for part in sentence.parts]
        if plain is not None and not passage.headings:
            parts = [part._replace(tokens=mark_bare_statement(part.tokens)) for part in parts]
        if plain is not None:
            parts = [
                part._replace(tokens=mark_coinages(mark_plain_names(part.tokens, plain), self._dictionary))
                for part in parts
            ]
        return sentence._replace(parts=parts, parsed=self._may_state_a_fact(parts, passage, in_full=plain is not None))

    def _may_state_a_fact(self, parts: list[Part], passage: Passage, *, in_full: bool) -> bool:
        tokens = [token for part in parts for token in part.tokens]
        if len(tokens) < 2 or not any(re.match("[a-z]", token.text) for token in tokens):
            return False
        shapes = {token.shape for token in tokens} - {""}
        said = {token.text.lower() for token in tokens}
        if in_full or shapes & {"identifier", "code"} or said & self._own_cues:
            return True
        if shapes and (passage.headings or (len(passage.text) <= _SHORT_NOTE and not passage.title)):
            return True
        has_subject = shapes or said & TYPE_NOUNS.keys() or (passage.speaker and said & {"i", "my"})
        return bool(said & CLAIM_CUES) and bool(has_subject or passage.headings or not passage.title)

    def _with_lemma(self, token: Token) -> Token:
        return token if token.shape else token.but(lemma=self._dictionary.lemma(token.word, token.tag))


def _is_read_in_full(passage: Passage) -> bool:
    """In a description or a short note, even "It copies them from the archive" can state a fact."""
    if passage.headings:
        return register_of(passage) is Register.DESCRIPTION
    return not passage.title and not passage.speaker and len(passage.text) <= _LOG_ENTRY


def _tagged(token: Token, seen: Any) -> Token:
    tag = _STAND_IN_TAGS.get(seen.text.lower(), seen.tag_) if seen.text != token.text else seen.tag_
    return token.but(tag="NNP" if token.shape else tag, dep=seen.dep_, head=seen.head.i)


def _pruned(items: list[Item]) -> list[Item]:
    """Of an unparsed sentence, only the names are of any further use."""
    return [
        item._replace(parts=[Part([token for part in item.parts for token in part.tokens if token.shape])])
        if isinstance(item, Sentence) and not item.parsed
        else item
        for item in items
    ]
