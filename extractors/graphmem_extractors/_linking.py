"""Linking: from a stored reading and a namespace's names to mentions and claims. It runs no model."""

import re
from datetime import datetime

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._names.directory import Directory, resolve
from graphmem_extractors._names.settling import settle
from graphmem_extractors._names.stated import alias_votes, link_stated, stated_votes
from graphmem_extractors._records import Linked, LinkedClaim, Names, Passage
from graphmem_extractors._relations.entries import entry_statements
from graphmem_extractors._relations.incidents import alert_page, incident_entry
from graphmem_extractors._relations.prose import SentenceReader
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import Statement
from graphmem_extractors._text.mood import is_retracted
from graphmem_extractors._text.outline import Entry, Heading, Sentence, unpack
from graphmem_extractors._vocabulary import Vocabulary

__all__ = ["READING_VERSION", "alias_votes", "link", "link_stated", "resolve", "settle", "stated_votes"]

READING_VERSION = 2  # raise it when the body's form or the votes change

_STRUCTURED = 0.95  # the confidence of a field, a cell or an arrow, which leave little to misread
_SHORT_REPLY = 12  # words; "It doesn't." or "That was rejected." takes back the sentence before
_DENIAL = re.compile(r"(?i)(?:no\b[,.]|nope|(?:it|they|that|this) (?:does|do|is|did|was|has)(?:n['’]t| not| never)(?:[.,]| and\b))")


def link(passage: Passage, body: bytes, names: Names, at: datetime, vocabulary: Vocabulary) -> Linked:
    scene = Scene(passage, Directory(names, vocabulary))
    claims = [_structured(found, passage.headings[0], 0) for found in alert_page(passage, scene)]
    speculative: dict[int, bool] = {}  # by heading level
    last: list[LinkedClaim] = []  # of the sentence before
    for item in unpack(body):
        scene.begin_sentence(item.about if isinstance(item, Sentence) else "")
        if isinstance(item, Heading):
            scene.enter(item)
            speculative = {level: flag for level, flag in speculative.items() if level < item.level}
            speculative[item.level] = _is_speculative(item)
            continue
        if isinstance(item, Entry):
            line = passage.text[item.start : item.end]
            statements = [*entry_statements(item, scene, is_row="|" in line[:4]), *incident_entry(item, scene, passage)]
            found = [_structured(each, line, item.start) for each in statements]
        else:
            reader = SentenceReader(passage, item, scene, at, vocabulary)
            found = _sentence_claims(reader, item)
            if last and not found and _takes_back(reader.text):
                del claims[-len(last) :]
            elif claims and not found and not passage.title and (day := reader.calendar.effective()):
                claims = [claim._replace(valid_from=claim.valid_from or day) for claim in claims]
        last = [] if any(speculative.values()) else found
        claims += last
    return Linked(tuple(scene.mentions), _distinct(claims))


def _sentence_claims(reader: SentenceReader, sentence: Sentence) -> list[LinkedClaim]:
    scene = reader.scene
    if not sentence.parsed:
        named = [scene.name_token(token) for part in sentence.parts for token in part.tokens]
        scene.remember(entity for entity in named if entity)
        return []
    claims = reader.claims()
    for token in (token for part in sentence.parts for token in part.tokens if token.shape == "proper"):
        if scene.directory.exact(token.text) and not any(token.text == each.spelling for each in list(scene.mentions)[-40:]):
            scene.name_token(token)
    return [] if claims and is_retracted(reader.text) else claims


def _takes_back(text: str) -> bool:
    return bool(_DENIAL.match(text)) or (len(text.split()) <= _SHORT_REPLY and is_retracted(text))


def _is_speculative(heading: Heading) -> bool:
    said = re.findall(r"[a-z]+", heading.text.lower())
    return bool(said) and (said[0] in grammar.SPECULATIVE_HEADINGS or (said[-1] in grammar.SPECULATIVE_HEADINGS and heading.level > 1))


def _structured(statement: Statement, text: str, offset: int) -> LinkedClaim:
    subject, predicate, target = statement[:3]
    return LinkedClaim(subject.key, predicate, target.key, text.strip()[:1_000], offset, _STRUCTURED)


def _distinct(claims: list[LinkedClaim]) -> tuple[LinkedClaim, ...]:
    """One claim for each thing said, with the first sentence that says it."""
    kept: dict[tuple[object, ...], LinkedClaim] = {}
    for claim in claims:
        kept.setdefault((*claim[:3], *claim[6:]), claim)
    return tuple(kept.values())
