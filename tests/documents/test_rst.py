from datetime import UTC, datetime

import pytest

from graphmem._documents.formats import parse
from graphmem._documents.parsed import UnreadableFileError


def shown(text):
    return "\n".join(chunk.text for chunk in parse(text, "page.rst").chunks)


PAGE = """\
=======
Billing
=======

:Owner: Payments
:Date: 2024-03-05

.. a comment

Restart
-------

#. Drain::

      # slowly
      kubectl drain

#. Wait.
"""


def test_sections_fields_and_steps_become_markdown():
    parsed = parse(PAGE, "page.rst")
    assert parsed.date == datetime(2024, 3, 5, tzinfo=UTC)
    assert [(chunk.title, chunk.headings, chunk.line, chunk.text) for chunk in parsed.chunks] == [
        ("Billing", ("Billing",), 2, "# Billing\n\nOwner: Payments\n\nDate: 2024-03-05"),
        (
            "Billing",
            ("Billing", "Restart"),
            10,
            "## Restart\n\n1. Drain:\n\n   ```\n   # slowly\n   kubectl drain\n   ```\n2. Wait.",
        ),
    ]


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("See :ref:`the ledger <ledger>`, :doc:`disks` and :py:class:`~a.Queue`.", "See the ledger, disks and Queue."),
        ("Run ``a_ *b*`` from `here <https://example.com>`_.", "Run `a_ *b*` from [here](https://example.com)."),
        ("|db| has docs_ on id_.\n\n.. |db| replace:: orders-db\n.. _docs: /docs", "orders-db has docs on id_."),
        (".. warning:: No way back.", "Warning: No way back."),
        (".. tabs::\n\n   .. tab:: Linux\n      :sync: a\n\n      Use *apt*.", "Linux\n\nUse *apt*."),
        (".. code-block:: sh\n   :linenos:\n\n   # wait\n   sleep 5", "```sh\n# wait\nsleep 5\n```"),
        (".. mermaid::\n\n   a --> b", "```mermaid\na --> b\n```"),
        (".. class:: Queue(size)\n\n   Holds jobs.", "Queue(size)\n\nHolds jobs."),
        ("Owner\n   Payments", "Owner: Payments"),
        ("# of nodes is 3.", "\\# of nodes is 3."),
        (
            ".. list-table::\n\n   * - Name\n     - Owner\n   * - a|b\n     - c",
            "| Name | Owner |\n| --- | --- |\n| a\\|b | c |",
        ),
        (
            "+---+---+\n| A | B |\n+===+===+\n| a | x |\n|   +---+\n|   | y |\n+---+---+",
            "| A | B |\n| --- | --- |\n| a | x |\n| a | y |",
        ),
    ],
)
def test_markup_keeps_its_text(written, seen):
    assert shown(written) == seen


def test_text_inside_a_directive_cites_its_own_line():
    text = "Intro.\n\n.. only:: html\n   :name: a\n\n   Inner\n   -----\n\n   Body."
    assert [(chunk.line, chunk.headings) for chunk in parse(text, "page.rst").chunks] == [(1, ()), (6, ("Inner",))]


def test_flawed_markup_is_kept_and_nothing_is_printed(capsys):
    text = shown("Long title\n====\n\n====  ====\ncrooked cell\n====  ====\n\nAn *open mark.")
    assert [text.count(words) for words in ("Long title", "crooked cell", "An *open mark.")] == [1, 1, 1]
    assert tuple(capsys.readouterr()) == ("", "")


@pytest.mark.parametrize("directive", ["include:: {}", "literalinclude:: {}", "csv-table::\n   :file: {}"])
def test_other_files_are_never_read(tmp_path, directive):
    other = tmp_path / "other.txt"
    other.write_text("elsewhere")
    parsed = parse(f"Here.\n\n.. {directive.format(other)}\n\n.. raw:: html\n\n   <script/>", "page.rst")
    assert [chunk.text for chunk in parsed.chunks] == ["Here."]
    assert "includes were not read" in parsed.warnings[0]


def test_an_enormous_line_is_read_as_plain_text():
    parsed = parse("word " * 5_000, "page.rst")
    assert sum(chunk.text.count("word") for chunk in parsed.chunks) == 5_000
    assert "plain text" in parsed.warnings[0]


def test_very_deep_nesting_is_refused():
    with pytest.raises(UnreadableFileError, match="nested too deep"):
        parse("- " * 2_000 + "deep", "page.rst")
