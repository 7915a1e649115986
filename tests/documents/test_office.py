import io
import sys
from datetime import date

import openpyxl
import pptx
import pytest
from openpyxl.styles import Font

from graphmem._documents.formats import parse
from graphmem._documents.parsed import UnreadableFileError


def parsed(document, name):
    document.save(file := io.BytesIO())
    return parse(file.getvalue(), name)


def test_each_slide_is_a_page_with_its_table_and_notes():
    deck = pptx.Presentation()
    for title in ("Ticketing", "Draft", "Owners"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, f"About {title}."
    deck.slides[1].element.set("show", "0")
    slide.notes_slide.notes_text_frame.text = "Ask first."
    table = slide.shapes.add_table(2, 2, 0, 5_000_000, 100, 100).table
    for cell, text in zip(table.iter_cells(), ("Service", "Needs", "kiosk", "a-db\nb-db"), strict=True):
        cell.text = text
    first, last = parsed(deck, "deck.pptx").chunks
    assert (first.page, last.page, last.title, last.headings) == (1, 3, "Ticketing", ("Owners",))
    assert last.text.endswith("| Service | Needs |\n| --- | --- |\n| kiosk | a-db, b-db |\n\nAsk first.")


def test_each_sheet_is_a_catalogue_or_a_table_and_cites_its_rows():
    book = openpyxl.Workbook()
    for row in (["Service", "Owner", "Depends on"], ["a", "Ash", "x\ny"], ["b", None, "z"], ["c", "Elm"]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.active["C3"].font = Font(strike=True)
    costs, hidden = book.create_sheet("Costs"), book.create_sheet("Old")
    for row in (["Month", "Share"], [date(2026, 3, 1), 0.25]):
        costs.append(row)
        hidden.append(row)
    costs["B2"].number_format, hidden.sheet_state = "0%", "hidden"
    *entries, table = parsed(book, "book.xlsx").chunks
    stated = {(each.line, claim.subject, claim.object) for each in entries for claim in each.claims}
    assert stated == {(2, "Ash", "a"), (2, "a", "x"), (2, "a", "y"), (3, "Ash", "b"), (4, "Elm", "c")}
    assert table.headings == ("Costs",) and table.text.endswith("| 2026-03-01 | 25% |")


def test_a_missing_converter_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pptx", None)
    monkeypatch.delitem(sys.modules, "graphmem._documents.pages.slides", raising=False)
    with pytest.raises(UnreadableFileError, match="extra `documents`"):
        parse(b"", "deck.pptx")
