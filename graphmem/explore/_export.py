"""GraphML for graph tools, and CSV for spreadsheets."""

import csv
import io
import os
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import networkx as nx

from graphmem._client.client import Client
from graphmem.errors import FailedPreconditionError
from graphmem.explore._frames import fact_row
from graphmem.explore._graph import EDGE_COLUMNS, graph, selected_facts
from graphmem.types import When

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def write_graphml(
    client: Client,
    path: str | os.PathLike[str],
    *,
    around: str | None = None,
    hops: int = 2,
    predicates: Sequence[str] | None = None,
    as_of: When | None = None,
    history: bool = False,
) -> None:
    """Write `graph` as GraphML. Dates are ISO 8601, and a character that XML forbids is spelt out, as in `\\x1b`."""
    found = graph(client, around=around, hops=hops, predicates=predicates, as_of=as_of, history=history)
    plain = nx.MultiDiGraph()
    for node, data in found.nodes(data=True):
        shown = {**data, "label": data["name"], "aliases": "; ".join(data["aliases"]) or None}
        plain.add_node(_xml_text(node), **_xml_values(shown))
    for number, (subject, object_, data) in enumerate(found.edges(data=True)):
        shown = {**data, "label": data["predicate"], "evidence": None}
        # The key becomes the edge's id, which GraphML wants to be unique in the whole file.
        plain.add_edge(_xml_text(subject), _xml_text(object_), key=f"e{number}", **_xml_values(shown))
    content = io.BytesIO()
    nx.write_graphml(plain, content)
    _write(path, content.getvalue())


def write_csv(
    client: Client,
    path: str | os.PathLike[str],
    *,
    around: str | None = None,
    hops: int = 2,
    predicates: Sequence[str] | None = None,
    as_of: When | None = None,
    history: bool = False,
) -> None:
    """Write `edges` as CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    facts = selected_facts(client, around=around, hops=hops, predicates=predicates, as_of=as_of, history=history)
    content = io.StringIO()
    # All text is quoted, or a spreadsheet that splits at semicolons would find formulas in mid-sentence.
    writer = csv.writer(content, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(EDGE_COLUMNS)
    writer.writerows([_cell(row[name]) for name in EDGE_COLUMNS] for row in map(fact_row, facts))
    _write(path, content.getvalue().encode("utf-8-sig"))  # without the mark, Excel takes it for a local code page


def _xml_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """GraphML has neither dates nor a null."""
    dated = {name: value.isoformat() if isinstance(value, datetime) else value for name, value in values.items()}
    return {
        name: _xml_text(value) if isinstance(value, str) else value
        for name, value in dated.items()
        if value is not None
    }


def _xml_text(text: str) -> str:
    return _NOT_IN_XML.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def _write(path: str | os.PathLike[str], content: bytes) -> None:
    try:
        Path(path).expanduser().write_bytes(content)
    except OSError as error:
        raise FailedPreconditionError(
            f"Cannot write {os.fspath(path)}: {error.strerror}. Name a file in a folder that you can write to."
        ) from None
