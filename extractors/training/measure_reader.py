"""Measures a reader on the organisations that `train_reader.py --hold-out` leaves out, linking included."""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from corpus import HELD_OUT, organisations, passages
from labels import PAGES, Organisation

from graphmem._models.bases import word_embeddings
from graphmem_extractors._keys import name_key
from graphmem_extractors._linking import found_votes, link, settle
from graphmem_extractors._prose.outputs import BASE_MODEL, BASE_REVISION
from graphmem_extractors._prose.reader import MODEL_FOLDER, LocalReader
from graphmem_extractors._records import Findings, Passage, Vote
from graphmem_extractors._vocabulary import Vocabulary

_VOCABULARY, _AT = Vocabulary(), datetime(2026, 1, 1, tzinfo=UTC)
_SCORED = ("depends_on", "runs_on", "owns", "member_of")
_THRESHOLDS = (0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

Triple = tuple[str, str, str]
Read = Sequence[tuple[Passage, Findings]]


def claims_of(read: Read) -> Iterator[tuple[Triple, float, str]]:
    """Facts and leads alike, by their entities' names, each with its confidence and sentence."""
    tally: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for vote in (vote for _, findings in read for vote in found_votes(findings)):
        tally[vote.key][vote.facet, vote.value] += vote.weight
    names = {key: settle(key, [Vote(key, *ballot, n) for ballot, n in votes.items()]) for key, votes in tally.items()}
    for passage, findings in read:
        linked = link(passage, findings, names.get, _AT, _VOCABULARY)
        spelt = {mention.referent.key: mention.referent.name for mention in linked.mentions}
        for claim in (claim for claim in linked.claims if not claim.ended):
            yield (spelt[claim.subject], claim.predicate, spelt[claim.object]), claim.confidence, claim.sentence
        for lead in (lead for lead in linked.leads if not lead.ended):
            yield (lead.subject.name, lead.predicate, lead.object.name), lead.confidence, lead.sentence


class Truth:
    """An organisation's labelled facts, by their broadest predicates."""

    def __init__(self, organisation: Organisation) -> None:
        self._known = {name_key(form.removeprefix("=")): name for form, name in organisation.spellings.items()}
        labels = [(x.mark, self.triple(x.subject, x.predicate, x.object)) for p in organisation.pages for x in p.labels]
        self.facts = {triple for mark, triple in labels if mark in ("", "+") and triple[1] in _SCORED}
        self._arguable = {triple for mark, triple in labels if mark == "?"} - self.facts

    def triple(self, subject: str, predicate: str, object_: str) -> Triple:
        return self._canonical(subject), _VOCABULARY.root(predicate), self._canonical(object_)

    def judges(self, triple: Triple) -> bool:
        return triple[1] in _SCORED and triple not in self._arguable and triple[0] != triple[2]

    def _canonical(self, name: str) -> str:
        bare = re.sub(r"(?i) (service|server|component|database|cluster|instance|app)s?$", "", name)
        keys = map(name_key, (name, bare, bare.removesuffix("s"), f"{bare}s"))
        return next((self._known[key] for key in keys if key in self._known), name)


def judged(organisation: Organisation, read: Read) -> tuple[list[tuple[float, bool, Triple, str]], int]:
    """Each distinct claim that is not arguable, with whether it is labelled; and the number of labelled facts."""
    truth = Truth(organisation)
    best = {truth.triple(*claim): rest for claim, *rest in sorted(claims_of(read), key=lambda each: each[1])}
    found = [(sure, each in truth.facts, each, said) for each, (sure, said) in best.items() if truth.judges(each)]
    return found, len(truth.facts)


def report(kind: str, results: Sequence[tuple[list[tuple[float, bool, Triple, str]], int]]) -> None:
    claims, facts = [claim for found, _ in results for claim in found], sum(count for _, count in results)
    cells = []
    for least in _THRESHOLDS:
        kept = [is_true for confidence, is_true, *_ in claims if confidence >= least]
        cells.append(f"{least}: {sum(kept) / max(len(kept), 1):.2f}/{sum(kept) / facts:.2f}")
    print(f"{kind}, {facts} facts, precision/recall from confidence", *cells, sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, nargs="?", default=MODEL_FOLDER)
    parser.add_argument("--pages", type=Path, default=PAGES)
    args = parser.parse_args()
    reader = LocalReader(word_embeddings(BASE_MODEL, BASE_REVISION), 1, args.model)
    for kind, found in organisations(args.pages).items():
        results = []
        for organisation in (each for each in found if each.name in HELD_OUT):
            texts = [passage for page in organisation.pages for _, passage in passages(page)]
            results.append(judged(organisation, [(passage, reader.read(passage, _VOCABULARY)) for passage in texts]))
        if results:
            report(kind, results)


if __name__ == "__main__":
    main()
