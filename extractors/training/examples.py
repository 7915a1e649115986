"""From labels by line to training examples: windows, the names in them, and what each pair of names should score."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from corpus import passages
from labels import Label, Organisation, Page
from numpy.typing import NDArray

from graphmem_extractors._keys import name_key
from graphmem_extractors._layout.blocks import split_blocks
from graphmem_extractors._layout.sentences import Sentence, Word, sentences_of
from graphmem_extractors._prose.outputs import NARROWER, RELATIONS, RETIRED, SAME_AS, STATUSES, WIDEST_NAME
from graphmem_extractors._prose.windows import Window, windows_of
from graphmem_extractors._vocabulary import Vocabulary

_STATUS = {"": "holds", "+": "moved", "-": "ended", "!": "denied", "~": "unreal"}
root = Vocabulary().root


class Mention(NamedTuple):
    sentence: int
    first: int  # words of that sentence
    last: int
    entity: str
    type: str


class Bag(NamedTuple):
    """Pairs of mentions, of which at least one states the relation."""

    pairs: list[tuple[int, int]]
    relation: int
    narrower: list[int]
    status: int


@dataclass(frozen=True)
class Example:
    window: Window
    mentions: list[Mention]
    bags: list[Bag]
    negative: NDArray[np.bool_]  # by subject, object and relation


def examples_of(organisation: Organisation) -> Iterator[Example]:
    true = {(x.subject, root(x.predicate), x.object) for page in organisation.pages for x in page.labels if not x.mark}
    for page in organisation.pages:
        laid_out = [(line, p, list(sentences_of(p.text, split_blocks(p.text)))) for line, p in passages(page)]
        stated = _stating(page, [(line, sentences) for line, _, sentences in laid_out])
        arguable = {(x.subject, root(x.predicate), x.object) for x in page.labels if x.mark == "?"}
        for number, (_, passage, sentences) in enumerate(laid_out):
            for window in windows_of(passage, sentences):
                yield _example(organisation, window, stated[number], true | arguable)


def _stating(page: Page, parts: list[tuple[int, list[Sentence]]]) -> dict[int, dict[Label, set[int]]]:
    """By passage, the start of each sentence on a label's line. Converted pages lose their lines, so words decide."""
    found: dict[int, dict[Label, set[int]]] = defaultdict(dict)
    for label in page.labels:
        line = _grams(re.sub(r"\]\([^)]*\)", " ", page.lines[label.line - 1]))
        number = max((n for n, (first, _) in enumerate(parts) if first <= label.line), default=0)
        own = {s.start: _grams(" ".join(word.text for word in s.words)) for s in parts[number][1]}
        shares = {
            start: len(line & grams) / min(len(line), len(grams), 12) for start, grams in own.items() if grams and line
        }
        best = max(shares.values(), default=0)
        found[number][label] = {start for start, share in shares.items() if share >= max(0.2, min(best, 1) * 0.5)}
    return found


def _grams(text: str) -> set[object]:
    words = re.findall(r"[^\W_]+", text.lower())
    return set(pairwise(words)) if len(words) > 3 else {*words, *pairwise(words)}


def _example(
    organisation: Organisation, window: Window, stated: Mapping[Label, set[int]], unsure: set[tuple[str, str, str]]
) -> Example:
    mentions = [each for at, sentence in enumerate(window.sentences) for each in _mentions(organisation, sentence, at)]
    pairs = defaultdict(list)
    negative = np.zeros((len(mentions), len(mentions), len(RELATIONS)), dtype=bool)
    for i, a in enumerate(mentions):
        for j, b in enumerate(mentions):
            if max(a.sentence, b.sentence) >= window.context:
                pairs[a.entity, b.entity].append((i, j))
                negative[i, j] = [(a.entity, name, b.entity) not in unsure for name in RELATIONS]
    bags: dict[tuple[object, ...], Bag] = {}
    for label, starts in stated.items():
        relation, among = RELATIONS.index(root(label.predicate)), pairs[label.subject, label.object]
        for i, j in among:
            negative[i, j, relation] = False
        among = [(i, j) for i, j in among if label.predicate != RETIRED or i == j]
        lines = {at for at, s in enumerate(window.sentences) if at >= window.context and s.start in starts}
        if label.mark != "?" and (chosen := _closest(among, mentions, lines)):
            empty = Bag(chosen, relation, [], STATUSES.index(_STATUS[label.mark]))
            bag = bags.setdefault((chosen[0], relation, label.mark), empty)
            bag.narrower.extend([NARROWER.index(label.predicate)] if label.predicate in NARROWER else [])
    aliases = []
    for (entity, other), among in pairs.items():
        for i, j in among if entity == other else ():
            negative[i, j, RELATIONS.index(SAME_AS)] = False
        differing = [(i, j) for i, j in among if i < j and _key(window, mentions[i]) != _key(window, mentions[j])]
        if entity == other and (
            near := [(i, j) for i, j in differing if mentions[j].sentence - mentions[i].sentence < 2]
        ):
            aliases.append(Bag(near, RELATIONS.index(SAME_AS), [], 0))
    return Example(window, mentions, [*bags.values(), *aliases], negative)


def _closest(pairs: list[tuple[int, int]], mentions: list[Mention], lines: set[int]) -> list[tuple[int, int]]:
    """The pairs within a stating sentence, or else those that end in one, or else those that begin in one."""
    ends = {pair: sorted(mentions[each].sentence for each in pair) for pair in pairs}
    return (
        [pair for pair, (early, late) in ends.items() if early == late and late in lines]
        or [pair for pair, (_, late) in ends.items() if late in lines]
        or [pair for pair, (early, late) in ends.items() if early in lines and late - early == 1]
    )


def _key(window: Window, mention: Mention) -> str:
    words = window.sentences[mention.sentence].words[mention.first : mention.last + 1]
    return name_key(" ".join(word.text for word in words)).removesuffix("s")


def _mentions(organisation: Organisation, sentence: Sentence, at: int) -> Iterator[Mention]:
    begin = sentence.words[0].start
    text = sentence.source[begin : sentence.words[-1].end].replace("`", " ")
    firsts = {word.start - begin: n for n, word in enumerate(sentence.words)}
    lasts = {word.end - begin: n for n, word in enumerate(sentence.words)}
    taken: set[int] = set()
    for start, end, entity in sorted({*organisation.mentions(text), *organisation.mentions(text.replace("/", " "))}):
        if start in firsts and end in lasts and lasts[end] - firsts[start] < WIDEST_NAME and firsts[start] not in taken:
            taken.update(range(firsts[start], lasts[end] + 1))
            yield Mention(at, firsts[start], lasts[end], entity, organisation.types[entity])


class Renamer:
    """Swaps names for others of their type, so that the model learns how sentences work and not what names mean."""

    def __init__(self, examples: Sequence[Example]) -> None:
        spelt = {(m.type, self._words(each.window, m)) for each in examples for m in each.mentions}
        self._pool: dict[tuple[str, str], list[tuple[str, ...]]] = defaultdict(list)
        for kind, words in sorted(spelt):
            self._pool[kind, _shape(words)].append(words)
            self._pool[kind, ""].append(words)

    @staticmethod
    def _words(window: Window, mention: Mention) -> tuple[str, ...]:
        return tuple(word.text for word in window.sentences[mention.sentence].words[mention.first : mention.last + 1])

    def renamed(self, example: Example, chance: random.Random) -> Example:
        keys = defaultdict(set)
        for mention in example.mentions:
            keys[mention.entity].add(_key(example.window, mention))
        new: dict[str, tuple[str, ...]] = {}
        for mention in {m.entity: m for m in example.mentions}.values():
            if len(keys[mention.entity]) == 1 and chance.random() < 0.7:
                shape = _shape(self._words(example.window, mention))
                keeps_shape = shape == "plain" or chance.random() < 0.7
                new[mention.entity] = chance.choice(self._pool[mention.type, shape if keeps_shape else ""])
        sentences = [each._replace(words=list(each.words)) for each in example.window.sentences]
        shifts, mentions = [0] * len(sentences), []
        for mention in example.mentions:
            words, shift = sentences[mention.sentence].words, shifts[mention.sentence]
            first, last = mention.first + shift, mention.last + shift
            if swap := new.get(mention.entity):
                words[first : last + 1] = [Word(text, 0, words[first].style) for text in swap]
                shifts[mention.sentence] += len(swap) - (last + 1 - first)
                last = first + len(swap) - 1
            mentions.append(mention._replace(first=first, last=last))
        return replace(example, window=Window(sentences, example.window.context), mentions=mentions)


def _shape(words: tuple[str, ...]) -> str:
    if all(word.isalpha() and word.islower() for word in words):
        return "plain"
    return "capitalised" if words[0][0].isupper() else "identifier"
