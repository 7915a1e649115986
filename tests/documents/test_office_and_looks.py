import io

import openpyxl
import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from graphmem._documents.formats import parse


def text_of(content, name):
    if not isinstance(content, str):
        content.save(saved := io.BytesIO())
        content = saved.getvalue()
    return "\n".join(chunk.text for chunk in parse(content, name).chunks)


def test_a_sheet_with_a_column_of_remarks_keeps_every_cell():
    book = openpyxl.Workbook()
    for row in (("Name", "Extension", "Comment"), ("Olu", 41, "Away in May"), ("Bea", 42, None)):
        book.active.append(row)
    assert "| Bea | 42 |" in text_of(book, "phones.xlsx")


def test_a_slide_keeps_its_chart_and_the_numbers_of_its_steps():
    deck, data = pptx.Presentation(), CategoryChartData()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    frame = slide.placeholders[1].text_frame
    frame.text = "Freeze\nTell everyone\nMigrate"
    frame.paragraphs[1].level = 1
    for step in frame.paragraphs[::2]:
        properties = step._p.get_or_add_pPr()
        properties.append(properties.makeelement(properties.tag.replace("pPr", "buAutoNum"), {}))
    data.categories = ["May", "June"]
    data.add_series("Outages", (3, 1.5))
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 10**6, 10**6, data)
    text = text_of(deck, "plan.pptx")
    assert "2. Migrate" in text and "| Outages | 3 | 1.5 |" in text


def test_what_a_page_shows_only_by_its_looks_is_kept():
    text = text_of(
        "<style>.old{text-decoration:line-through}</style><p class=old>Gone.</p>"
        "<ul><li><input type=checkbox>TLS<li><input type=checkbox checked>Backups</ul>"
        "<table><tr><th>Paged<tr><td><span aria-hidden=true>!</span><span class=sr-only>Yes</span></table>",
        "page.html",
    )
    assert all(part in text for part in ("~~Gone.~~", "[ ] TLS", "[x] Backups", "Yes"))
