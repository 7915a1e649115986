import json
from datetime import UTC, datetime

import pytest

from graphmem._documents.formats import parse
from graphmem._documents.parsed import UnreadableFileError


def read(*cells):
    return parse(json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": "python"}}}), "study.ipynb")


def test_markdown_and_code_are_kept_without_outputs_or_attachments():
    parsed = read(
        {
            "cell_type": "markdown",
            "source": ["# Outage\n", "![The graph](attachment:a.png)<!-- redo -->"],
            "attachments": {"a.png": {"image/png": "QUJD"}},
        },
        {"cell_type": "code", "source": "# load\nprint('```')", "outputs": [{"text": "printed"}]},
        {"cell_type": "code", "source": []},
        {"cell_type": "markdown", "source": "## Cause\r\nA full disk\u0000.\ud83d"},
    )
    assert [(chunk.title, chunk.headings, chunk.line, chunk.text) for chunk in parsed.chunks] == [
        ("Outage", ("Outage",), None, "# Outage\nThe graph\n\n````python\n# load\nprint('```')\n````"),
        ("Outage", ("Outage", "Cause"), None, "## Cause\nA full disk.?"),
    ]


def test_front_matter_in_the_first_cell_titles_and_dates_it():
    parsed = read({"cell_type": "raw", "source": "---\ntitle: Costs\ndate: 2024-03-05\n---\nText."})
    assert (parsed.chunks[0].title, parsed.date) == ("Costs", datetime(2024, 3, 5, tzinfo=UTC))


def test_version_3_is_read():
    cells = [{"cell_type": "heading", "level": 1, "source": ["Old"]}, {"cell_type": "code", "input": ["x = 1"]}]
    [chunk] = parse(json.dumps({"worksheets": [{"cells": cells}]}), "old.ipynb").chunks
    assert chunk.text == "# Old\n\n```\nx = 1\n```"


def test_an_empty_notebook_has_no_chunks():
    assert read().chunks == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [('{\n"cells": [', "not valid JSON at line 2"), ("{}", "not a notebook"), ("[" * 100_000, "nested too deep")],
    ids=["cut short", "other JSON", "deep"],
)
def test_a_broken_notebook_says_why(text, reason):
    with pytest.raises(UnreadableFileError, match=reason):
        parse(text, "study.ipynb")
