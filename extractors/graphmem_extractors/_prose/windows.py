"""Cuts a passage into the pieces that the model reads at once, each led by the context that it leans on."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from graphmem_extractors._layout.sentences import Role, Sentence, Word, lone_sentence
from graphmem_extractors._records import Passage

_BODY_WORDS = 80
_LONGEST_SENTENCE = 70  # words; a longer one is read in parts, each after its opening
_CONTEXT_WORDS = 24
_TITLE_WORDS = 12
_HEADINGS = 3
_WORD_PIECES = 7
MOST_PIECES = 448  # more than a window has words and blocks
_CLS, _SEP = 1, 2
_LISTED = (Role.ITEM, Role.NESTED_ITEM)
FEATURES = len(Role) * 4 * 2  # role, style, and whether it is context


class Window(NamedTuple):
    sentences: list[Sentence]
    context: int  # how many of them were read in an earlier window, or are no part of the text

    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]

    def places(self) -> list[tuple[int, int]]:
        """The sentence of each word, and its position there."""
        return [(at, n) for at, sentence in enumerate(self.sentences) for n in range(len(sentence.words))]


class Encoded(NamedTuple):
    pieces: list[int]
    features: list[int]
    first: list[int]  # each word's first piece
    last: list[int]


def windows_of(passage: Passage, sentences: Sequence[Sentence]) -> Iterator[Window]:
    header = _header(passage)
    parts = [part for sentence in sentences for part in _parts(sentence)]
    start = 0
    while start < len(parts):
        end, size = start + 1, len(parts[start].words)
        while end < len(parts) and size + len(parts[end].words) <= _BODY_WORDS:
            end, size = end + 1, size + len(parts[end].words)
        context = [*header, *_leaned_on(parts, start)]
        yield Window([*context, *parts[start:end]], len(context))
        start = end


def _header(passage: Passage) -> list[Sentence]:
    above = passage.headings[:-1] if passage.text.startswith("#") else passage.headings
    titles = dict.fromkeys(filter(None, (passage.subject, passage.title, *above[-_HEADINGS:])))
    own = passage.headings[-1] if len(above) < len(passage.headings) else None
    header = [lone_sentence(title[:200], Role.TITLE) for title in titles if title != own]
    header += [lone_sentence(passage.speaker[:200], Role.SPEAKER)] if passage.speaker else []
    return [each._replace(words=each.words[:_TITLE_WORDS]) for each in header if each.words]


def _parts(sentence: Sentence) -> Iterator[Sentence]:
    words, start = sentence.words, 0
    while start < len(words):
        end = start + _LONGEST_SENTENCE
        if end < len(words):
            end = next((at + 1 for at in range(end - 1, end - 20, -1) if words[at].text in ",;|"), end)
        yield sentence._replace(words=words[start:end], opens_block=sentence.opens_block and not start)
        start = end


def _leaned_on(parts: Sequence[Sentence], start: int) -> list[Sentence]:
    """The heading, what introduces a list, and the opening of the block or else the sentence before."""
    earlier = range(start - 1, max(start - 400, -1), -1)
    heading = next((at for at in earlier if parts[at].role is Role.HEADING), None)
    earlier = range(start - 1, earlier.stop if heading is None else heading, -1)
    here = parts[start]
    chosen = {heading}
    if not here.opens_block:
        chosen |= {next((at for at in earlier if parts[at].opens_block), None)}
    if here.role is Role.NESTED_ITEM:
        chosen |= {next((at for at in earlier if parts[at].opens_block and parts[at].indent < here.indent), None)}
    if here.role in (*_LISTED, Role.ROW):
        chosen |= {next((at for at in earlier if parts[at].role is Role.PROSE), None)}
    elif earlier and parts[start - 1].start != here.start:
        chosen |= {start - 1}
    return [
        parts[at]._replace(words=_shortened(parts[at].words)) for at in sorted(at for at in chosen if at is not None)
    ]


def _shortened(words: list[Word]) -> list[Word]:
    return words[: _CONTEXT_WORDS + 12] if words[-1].text == ":" else words[:_CONTEXT_WORDS]


def encode(window: Window, pieces_of: Callable[[str], Sequence[int]], most: int = _WORD_PIECES) -> Encoded:
    """A word of more than `most` pieces loses its middle."""
    encoded = Encoded([_CLS], [0], [], [])
    for at, sentence in enumerate(window.sentences):
        base = (sentence.role * 2 + (at < window.context)) * 4
        if at and sentence.opens_block:
            encoded.pieces.append(_SEP)
            encoded.features.append(base)
        for word in sentence.words:
            pieces = pieces_of(word.text) or [_SEP]
            pieces = (
                pieces if len(pieces) <= most else [*pieces[: most - most // 2], *pieces[len(pieces) - most // 2 :]]
            )
            encoded.first.append(len(encoded.pieces))
            encoded.pieces.extend(pieces)
            encoded.features.extend([base + word.style] * len(pieces))
            encoded.last.append(len(encoded.pieces) - 1)
    encoded.pieces.append(_SEP)
    encoded.features.append(0)
    return encoded if len(encoded.pieces) <= MOST_PIECES else encode(window, pieces_of, most // 2)
