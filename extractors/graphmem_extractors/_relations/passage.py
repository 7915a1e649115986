"""The claims of a whole passage, read from top to bottom."""

import re
from datetime import datetime
from itertools import pairwise

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._records import LinkedClaim, Passage, Referent
from graphmem_extractors._relations import replies
from graphmem_extractors._relations.entries import entry_statements
from graphmem_extractors._relations.incidents import alert_page, incident_entry
from graphmem_extractors._relations.prose import LONGEST_QUOTE, SentenceReader
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import HOSTS, SYSTEMS, TEAMS, Statement
from graphmem_extractors._text.fields import role_asked
from graphmem_extractors._text.mood import is_retracted
from graphmem_extractors._text.outline import Entry, Heading, Item, Sentence, Token
from graphmem_extractors._text.register import Register
from graphmem_extractors._vocabulary import Vocabulary

_STRUCTURED = 0.95  # the confidence of a field, a cell or an arrow, which leave little to misread
_FEW_CLAIMS = 20  # a date in a later sentence applies to a short announcement, not to a long text
_FEW_PARAGRAPHS = 12  # bounds the work for each sentence
_INSIDE_TITLES = ("of", "of the", "the", "and", "and the", "in", "in the", "on", "on the", "to", "for", "of a")


class PassageReader:
    def __init__(self, passage: Passage, scene: Scene, at: datetime, vocabulary: Vocabulary) -> None:
        self._passage, self._scene, self._at, self._vocabulary = passage, scene, at, vocabulary
        self._claims: list[LinkedClaim] = []
        self._speculative: dict[int, bool] = {}  # by heading level
        # What the item before left open:
        self._last: list[LinkedClaim] = []  # its claims, which a reply may take back
        self._unconfirmed: list[LinkedClaim] = []  # what it asked, which a reply may confirm
        self._asked: tuple[str, Referent] | None = None  # a role, and whose

    def read(self, items: list[Item]) -> list[LinkedClaim]:
        self._add([_structured(each, self._passage.headings[0], 0) for each in alert_page(self._passage, self._scene)])
        openers = [token for item in items if (token := self._opener(item))][:_FEW_PARAGRAPHS]
        for item in items:
            if isinstance(item, Sentence):
                self._scene.openers = [token.text for token in openers if token.start >= item.end]
            is_first = isinstance(item, Sentence) and self._passage.text.endswith("\n\n", 0, item.start)
            self._scene.begin_sentence(item.about if isinstance(item, Sentence) else "", opens_paragraph=is_first)
            if isinstance(item, Heading):
                self._read_heading(item)
            elif isinstance(item, Entry):
                self._read_entry(item)
            else:
                self._read_sentence(item)
        return self._claims

    def _opener(self, item: Item) -> Token | None:
        """The name that opens a paragraph or a list item."""
        if not isinstance(item, Sentence) or not item.parts or not item.parts[0].tokens:
            return None
        starts_line = re.search(r"\n[\W\d]*$", self._passage.text[max(item.start - 8, 0) : item.start])
        return next((token for token in item.parts[0].tokens[:2] if token.shape and starts_line), None)

    def _add(self, claims: list[LinkedClaim]) -> None:
        self._last = [] if any(self._speculative.values()) else claims
        self._claims += self._last
        self._unconfirmed, self._asked = [], None

    def _read_heading(self, heading: Heading) -> None:
        self._scene.enter(heading)
        self._speculative = {level: flag for level, flag in self._speculative.items() if level < heading.level}
        self._speculative[heading.level] = _is_speculative(heading)
        self._add([])
        self._ask(heading.text, heading.names)

    def _read_entry(self, entry: Entry) -> None:
        line = self._passage.text[entry.start : min(entry.end, entry.start + LONGEST_QUOTE)]
        found = [
            *entry_statements(entry, self._scene, is_row=line.lstrip().startswith("|")),
            *incident_entry(entry, self._scene, self._passage),
        ]
        self._add([_structured(statement, line, entry.start) for statement in found])

    def _read_sentence(self, sentence: Sentence) -> None:
        reader = SentenceReader(self._passage, sentence, self._scene, self._at, self._vocabulary)
        claims = reader.claims()
        self._note_other_names(sentence)
        if self._last and (echoed := list(replies.echoes(reader.text, self._last, sentence, self._scene))):
            self._add([reader.claim(statement) for statement in echoed])
        elif replies.is_question(reader.text):
            self._add([])
            self._unconfirmed = claims
            self._ask(reader.text, [token.text for part in sentence.parts for token in part.tokens if token.shape])
        elif claims:
            self._add([] if is_retracted(reader.text) else claims)
        else:
            self._add(self._as_reply(reader))

    def _ask(self, text: str, names: list[str]) -> None:
        if self._scene.register is not Register.GUIDE and (role := role_asked(text)):
            named = (self._scene.lookup(name) for name in names)
            holder = next((entity for entity in named if entity and entity.type in SYSTEMS), None)
            holder = holder or self._scene.running(SYSTEMS | HOSTS | TEAMS)
            self._asked = (role, holder) if holder else None

    def _as_reply(self, reader: SentenceReader) -> list[LinkedClaim]:
        """Read a sentence that claims nothing by itself in the light of what came before."""
        if self._unconfirmed and replies.confirms(reader.text):
            return self._unconfirmed
        if self._asked:
            return [reader.claim(found) for found in replies.answers(*self._asked, reader.sentence, self._scene)]
        if self._last and replies.takes_back(reader.text):
            del self._claims[-len(self._last) :]
        elif 0 < len(self._claims) < _FEW_CLAIMS and not self._scene.in_page and (day := reader.calendar.effective()):
            self._claims = [claim._replace(valid_from=claim.valid_from or day) for claim in self._claims]
        return []

    def _note_other_names(self, sentence: Sentence) -> None:
        """Names that play no part in a claim still tie passages together for retrieval."""
        scene = self._scene
        named = [token for part in sentence.parts for token in part.tokens if token.shape]
        for left, right in pairwise(named):
            gap = self._passage.text[left.start + len(left.text) : right.start]
            if gap.strip() in _INSIDE_TITLES and scene.directory.exact(spelling := left.text + gap + right.text):
                scene.lookup(spelling)  # "Raiders of the Lost Ark"
        unseen = [token for token in named if not sentence.parsed or token.text not in scene.spellings]
        found = [entity for token in unseen if (entity := scene.name_token(token))]
        if not sentence.parsed:
            scene.remember(found)


def _is_speculative(heading: Heading) -> bool:
    said = re.findall(r"[a-z]+", heading.text.lower())
    is_questions = "questions" in said and "open" not in said  # frequently asked ones have answers
    ends = said[:1] + (said[-1:] if heading.level > 1 else [])
    return not is_questions and not grammar.SPECULATIVE_HEADINGS.isdisjoint(ends)


def _structured(statement: Statement, text: str, offset: int) -> LinkedClaim:
    subject, predicate, target = statement[:3]
    return LinkedClaim(subject.key, predicate, target.key, text.strip(), offset, _STRUCTURED)
