"""Large stores without hours of model time: explicit claims, and clustered vectors in place of real ones.

Words follow Zipf's law, with some that are particular to each topic. Facts point at entities by a power law, so a few
are hubs. A question still runs the real embedder, for its cost, and is then given a vector of its topic.
"""

import random
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

import graphmem
from graphmem._ledger.records import Analysis, Window
from graphmem._models import embedder
from graphmem._text.terms import terms_of
from graphmem._write.admission import admit
from graphmem._write.analysis import extraction_of

CLAIMS_PER_MEMORY = 5
_TOPICS = 1_000
_BATCH = 5_000
_DIMENSIONS = 384
_LATENT = 48  # real embeddings vary along far fewer directions than they have
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
_WORDS = ["".join(_SYLLABLES[n // 52**place % 52] for place in range(3)) for n in range(50_000)]
_ZIPF = list(accumulate(1 / (rank + 10) for rank in range(len(_WORDS))))
_TOPIC = re.compile(r"topic(\d+)")


class _Clustered:
    def __init__(self, real: Any) -> None:
        self._real = real
        self.window, self.token_starts, self.centre = real.window, real.token_starts, None
        chance = np.random.default_rng(0)
        self._centres = chance.normal(size=(_TOPICS, _LATENT))
        self._basis = chance.normal(size=(_LATENT, _DIMENSIONS))

    def embed(self, texts: Sequence[str], *, as_questions: bool = False) -> Any:
        if as_questions or len(texts) == 1:
            self._real.embed(texts, as_questions=as_questions)
        return np.stack([self._vector(text) for text in texts])

    def _vector(self, text: str) -> Any:
        chance, topic = np.random.default_rng(zlib.crc32(text.encode())), _TOPIC.search(text)
        latent = self._centres[int(topic[1]) if topic else 0] + 0.8 * chance.normal(size=_LATENT)
        vector = latent @ self._basis + 2 * chance.normal(size=_DIMENSIONS)
        return (vector / np.linalg.norm(vector)).astype(np.float32)


def use_clustered_vectors() -> None:
    load, made = embedder._load, {}
    embedder._load = lambda *key: made.get(key) or made.setdefault(key, _Clustered(load(*key)))


def service(number: int) -> str:
    return f"svc-{number}"


def words(chance: random.Random, count: int) -> str:
    topic = chance.randrange(_TOPICS)
    own = [_WORDS[10_000 + 30 * topic + chance.randrange(30)] for _ in range(count // 4)]
    return " ".join([f"topic{topic}", *own, *chance.choices(_WORDS, cum_weights=_ZIPF, k=count - len(own))])


def observation(number: int) -> graphmem.Observation:
    """Each service depends on five earlier ones, the earliest most often."""
    chance, targets = random.Random(number), set()
    while len(targets) < CLAIMS_PER_MEMORY:
        targets.add(int((number + CLAIMS_PER_MEMORY) * chance.random() ** 3))
    subject = service(number + CLAIMS_PER_MEMORY)
    claims = [graphmem.Claim(subject=subject, predicate="depends_on", object=service(n)) for n in sorted(targets)]
    text = f"{words(chance, 30)}. {subject} depends on {', '.join(claim.object for claim in claims)}."
    return graphmem.Observation(text, claims=claims)


def questions(seed: int) -> Iterator[str]:
    chance = random.Random(f"questions {seed}")
    while True:
        yield words(chance, 7)


def filled(folder: Path, count: int) -> Path:
    """Makes the store, or goes on with what an earlier run left there."""
    with graphmem.open(folder) as client:
        client.remember_many(map(observation, range(client.admin.status().memories, count)))
    return folder


def text(number: int) -> str:
    return words(random.Random(number), 30)


def filled_with_text(folder: Path, count: int) -> Path:
    """As `filled`, with no facts and past all checks, so that a million take minutes."""
    with graphmem.open(folder) as client:
        service = client._caller.transport.service
        model = embedder.load_embedder(service.store.settings.models)
        for start in range(client.admin.status().memories, count, _BATCH):
            texts = [text(number) for number in range(start, min(count, start + _BATCH))]
            with service.store.revising(client.namespace) as revision:
                for each, vector in zip(texts, model.embed(texts), strict=True):
                    given = graphmem.Observation(each, claims=[])
                    record = admit(given, client.namespace, service.store.clock(), service.writer.kinds).record
                    window = Window(vector.tobytes(), " ".join(terms_of(each)))
                    revision.add(record, Analysis((window,), extraction_of(record, None, (), explicit=True), ()))
    return folder
