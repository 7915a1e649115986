"""Reading: the step that runs the parser."""

from collections.abc import Sequence
from pathlib import Path

from graphmem_extractors._records import Passage, Reading
from graphmem_extractors._vocabulary import Vocabulary


class Reader:
    def __init__(self, model_path: Path, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        return [Reading((), b"") for _ in passages]
