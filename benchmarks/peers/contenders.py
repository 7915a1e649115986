"""The three stores behind one interface. Each imports its libraries only when it is opened."""

import os
from pathlib import Path
from typing import Any, Protocol

from workload import Passage

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
HITS = 10


class Contender(Protocol):
    def __init__(self, folder: Path) -> None: ...

    def warm_up(self) -> None:
        """Load the models, which no measure but the cold start counts."""

    def load(self, passages: list[Passage]) -> None: ...

    def add(self, sentence: str) -> None: ...

    def ask(self, question: str) -> int:
        """Returns the number of hits."""


class Graphmem:
    def __init__(self, place: Path | str) -> None:
        """A store's folder, or a server's address."""
        import graphmem

        self.client = graphmem.open(place) if isinstance(place, Path) else graphmem.connect(place)

    def warm_up(self) -> None:
        spare = self.client.with_namespace("warm-up")
        spare.remember("The checkout service calls the orders database.")
        spare.recall("Which service handles orders?")

    def load(self, passages: list[Passage]) -> None:
        import graphmem

        self.client.remember_many([graphmem.Observation(text, title=title) for title, text in passages])

    def add(self, sentence: str) -> None:
        self.client.remember(sentence)

    def ask(self, question: str) -> int:
        return len(self.client.recall(question, limit=HITS).hits)


class PlainStack:
    """Batched embedding, one table, a full-text index and rank fusion. LanceDB advises no vector index at this size."""

    def __init__(self, folder: Path) -> None:
        import lancedb
        from sentence_transformers import SentenceTransformer

        self._model = SentenceTransformer(MODEL, device="cpu")
        self._database = lancedb.connect(folder)
        self._table: Any = None

    def warm_up(self) -> None:
        self._model.encode(["ready"])

    def load(self, passages: list[Passage]) -> None:
        from lancedb.index import FTS

        texts = [f"{title}\n{text}" for title, text in passages]
        vectors = self._model.encode(texts, normalize_embeddings=True)
        rows = [{"text": text, "vector": vector} for text, vector in zip(texts, vectors, strict=True)]
        self._table = self._database.create_table("passages", rows)
        self._table.create_index("text", config=FTS())

    def add(self, sentence: str) -> None:
        self._table.add([{"text": sentence, "vector": self._model.encode(sentence, normalize_embeddings=True)}])

    def ask(self, question: str) -> int:
        vector = self._model.encode(question, normalize_embeddings=True)
        search = self._table.search(query_type="hybrid").vector(vector).text(question.replace('"', " "))
        return len(search.select(["text"]).limit(HITS).to_list())


class Mem0:
    """Local Qdrant, the same embedder, and no LLM."""

    def __init__(self, folder: Path) -> None:
        os.environ["MEM0_DIR"] = str(folder)
        from unittest.mock import patch

        import spacy
        from mem0 import Memory  # type: ignore[import-not-found]

        if not spacy.util.is_package("en_core_web_sm"):  # mem0 would try to fetch it, and then go on without
            raise SystemExit("mem0's environment lacks en_core_web_sm. See --help.")
        vectors = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": 384}
        config = {
            "embedder": {"provider": "huggingface", "config": {"model": MODEL, "model_kwargs": {"device": "cpu"}}},
            "vector_store": {"provider": "qdrant", "config": vectors},
            "history_db_path": str(folder / "history.db"),
        }
        with patch("mem0.memory.main.LlmFactory"):  # it builds an OpenAI client even when nothing is inferred
            self._memory = Memory.from_config(config)

    def warm_up(self) -> None:
        self.ask("Which service handles orders?")

    def load(self, passages: list[Passage]) -> None:
        messages = [{"role": "user", "content": f"{title}\n{text}"} for title, text in passages]
        self._memory.add(messages, user_id="user", infer=False)

    def add(self, sentence: str) -> None:
        self._memory.add(sentence, user_id="user", infer=False)

    def ask(self, question: str) -> int:
        return len(self._memory.search(question, top_k=HITS, filters={"user_id": "user"})["results"])


CONTENDERS: dict[str, type[Contender]] = {"graphmem": Graphmem, "plain": PlainStack, "mem0": Mem0}
