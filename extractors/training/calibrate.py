"""Fits the weights of `_linking/confidence.py` on the organisations that the reader was not trained on."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

from corpus import HELD_OUT, organisations, passages
from labels import PAGES, Organisation
from measure_reader import Read, Truth, claims_of
from sklearn.linear_model import LogisticRegression

from graphmem._models.bases import word_embeddings
from graphmem_extractors._linking import claims
from graphmem_extractors._linking.confidence import Signs, signs_of
from graphmem_extractors._prose.outputs import BASE_MODEL, BASE_REVISION
from graphmem_extractors._prose.reader import MODEL_FOLDER, LocalReader
from graphmem_extractors._records import FoundClaim, Referent
from graphmem_extractors._vocabulary import Vocabulary


def samples(organisation: Organisation, read: Read) -> Iterator[tuple[Signs, bool]]:
    """Linked as a whole and each passage alone, since a namespace starts with one passage."""
    truth, seen = Truth(organisation), []

    def noted(claim: FoundClaim, ends: Sequence[Referent], *rest: Any) -> Signs:
        seen.append((claim, truth.triple(ends[0].name, claim.predicate, ends[1].name), signs_of(claim, ends, *rest)))
        return seen[-1][2]

    with patch.object(claims, "signs_of", noted):
        for part in (read, *([each] for each in read)):
            list(claims_of(part))
    for claim, triple, signs in seen:
        if claim.status in ("holds", "moved") and claim.confidence < 1 and truth.judges(triple):
            yield signs, triple in truth.facts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, nargs="?", default=MODEL_FOLDER)
    parser.add_argument("--pages", type=Path, default=PAGES)
    args = parser.parse_args()
    reader, rows = LocalReader(word_embeddings(BASE_MODEL, BASE_REVISION), 1, args.model), []
    for each in (each for found in organisations(args.pages).values() for each in found if each.name in HELD_OUT):
        texts = [passage for page in each.pages for _, passage in passages(page)]
        rows += samples(each, [(passage, reader.read(passage, Vocabulary())) for passage in texts])
    fitted = LogisticRegression(max_iter=1_000).fit(*zip(*rows, strict=True))
    print(Signs(*fitted.coef_[0].round(2).tolist()), fitted.intercept_[0].round(2))


if __name__ == "__main__":
    main()
