"""Scores the chat reader on the people that it was not trained on, and fits the weights in `_write/replacing.py`."""

import tempfile
from collections import Counter
from datetime import UTC, datetime, timedelta

import numpy as np
from chats import Person, people
from sklearn.linear_model import LogisticRegression

import graphmem
from graphmem._models.extractors import read_locally, topic_of, verdict_on
from graphmem._settings.schema import Settings
from graphmem._write import replacing
from graphmem_extractors._chat.topics import is_note
from graphmem_extractors._linking.confidence import FACT_FROM


def observations(person: Person) -> list[graphmem.Observation]:
    began, first = datetime(2025, 1, 6, 9, tzinfo=UTC), person.turns[0].thread
    return [
        graphmem.Observation(
            turn.text,
            speaker=turn.speaker,
            thread=turn.speaker and str(turn.thread),
            occurred_at=began + timedelta(days=20 * (turn.thread - first), minutes=number),
        )
        for number, turn in enumerate(person.turns)
    ]


def main() -> None:
    settings, counts, rows, truths = Settings(), Counter[str](), [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        graphmem.open(folder, config={"models": {"embedder": "hashing"}}) as client,
    ):
        writer = client._caller.transport.service.writer
        for person in (person for person in people() if person.is_held_out):
            records = [draft.record for draft in writer.admit_all("default", observations(person))]
            topics = [topic_of(r.memory.text, settings.models) if is_note(r.passage) else None for r in records]
            for turn, record, topic in zip(person.turns, records, topics, strict=True):
                found = read_locally(record.passage, writer.store.vocabulary, settings.models, topic)
                told = [
                    (claim.predicate, found.names[claim.object].spelling)
                    for claim in found.claims
                    if claim.is_told and claim.status == "holds" and claim.confidence >= FACT_FROM
                ]
                marks = [m for m in turn.marks if not m.ended and (turn.speaker or m.subject)]
                wanted = [(mark.predicate, turn.text[slice(*mark.value)]) for mark in marks]
                right = sum(any(p == q and (a in b or b in a) for q, b in wanted) for p, a in told)
                counts.update(told=len(told), wanted=len(wanted), right=right, changes=len(turn.replaces))
            places = {record.memory.id: place for place, record in enumerate(records)}
            for rival in replacing.rivals_of(writer.store, "default", list(zip(records, topics, strict=True))):
                new, old = places[rival.new.id], places[rival.old.id]
                if old in person.turns[new].replaces or not any(old in turn.replaces for turn in person.turns[:new]):
                    rows.append((rival, verdict_on(rival.new.text, rival.old.text, settings.models).chance))
                    truths.append(old in person.turns[new].replaces)
    print(f"Facts: precision {counts['right'] / counts['told']:.3f}, recall {counts['right'] / counts['wanted']:.3f}")
    model = LogisticRegression(C=10).fit([replacing.signs_of(*row) for row in rows], truths)
    print("_WEIGHTS, _BIAS =", tuple(np.round(model.coef_[0], 2).tolist()), round(model.intercept_[0], 2))
    print(f"{sum(truths)} of {counts['changes']} changes are among {len(rows)} rivals. With the weights that ship:")
    chances = np.array([replacing.chance_of(*row) for row in rows])
    for least in (replacing.CONFLICTS, replacing.REPLACES, 0.8):
        right, asked = np.sum(truths & (chances >= least)), sum(replacing.chance_of(r, 1) >= least for r, _ in rows)
        precision, recall = right / np.sum(chances >= least), right / counts["changes"]
        print(f"From {least}: precision {precision:.3f}, recall {recall:.3f}, {asked} pairs read")


if __name__ == "__main__":
    main()
