"""What the models made of each memory, kept so that no rebuild or second linking needs them."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import asdict
from typing import Any

from graphmem._ledger.records import Extraction, Window
from graphmem._ledger.sql import Table
from graphmem._wire.times import from_micros, to_micros
from graphmem_extractors._records import ExtractedClaim, Reading, Vote


class Analyses(Table):
    def put_windows(self, number: int, windows: Sequence[Window]) -> None:
        self._sql.run("DELETE FROM windows WHERE ns = ? AND memory = ?", self._ns, number)
        rows = ((self._ns, number, position, w.terms, w.vector) for position, w in enumerate(windows))
        self._sql.each("INSERT INTO windows VALUES (?, ?, ?, ?, ?)", rows)

    def windows(self, numbers: Collection[int]) -> dict[int, list[Window]]:
        statement = "SELECT memory, vector, terms FROM windows WHERE ns = ? AND memory IN (*) ORDER BY memory, position"
        found = defaultdict(list)
        for number, vector, terms in self._sql.among(statement, self._ns, values=numbers):
            found[number].append(Window(vector, terms))
        return dict(found)

    def put_extraction(self, number: int, extraction: Extraction) -> None:
        self._sql.run("DELETE FROM extractions WHERE ns = ? AND memory = ?", self._ns, number)
        self._sql.run(
            "INSERT INTO extractions VALUES (?, ?, ?, ?, ?, ?, ?)",
            self._ns,
            number,
            extraction.reading_version,
            int(extraction.explicit),
            json.dumps([asdict(claim) for claim in extraction.stated], default=to_micros),
            json.dumps(extraction.reading.votes, separators=(",", ":")),
            extraction.reading.body,
        )

    def extractions(self, numbers: Collection[int]) -> dict[int, Extraction]:
        statement = "SELECT memory, reading_version, explicit, stated, votes, body FROM extractions"
        rows = self._sql.among(f"{statement} WHERE ns = ? AND memory IN (*)", self._ns, values=numbers)
        return {
            number: Extraction(
                reading=Reading(tuple(Vote(*vote) for vote in json.loads(votes)), body),
                reading_version=version,
                stated=tuple(map(_to_claim, json.loads(stated))),
                explicit=bool(explicit),
            )
            for number, version, explicit, stated, votes, body in rows
        }


def _to_claim(fields: dict[str, Any]) -> ExtractedClaim:
    for name in ("valid_from", "valid_to"):
        fields[name] = from_micros(fields[name])
    return ExtractedClaim(**fields)
