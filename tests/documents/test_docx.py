import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from graphmem._documents import formats
from graphmem._documents.parsed import UnreadableFileError

NUMBERING = """<w:abstractNum w:abstractNumId="1">
<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/></w:lvl>
<w:lvl w:ilvl="1"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="1"/>
<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"""


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def packed(body, **parts):
    """A Word file with this XML as its body, for what python-docx cannot write."""
    file = io.BytesIO()
    links = "".join(f'<Relationship Type="x/{kind}" Target="{kind}.xml"/>' for kind in parts)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/_rels/document.xml.rels", f"<Relationships>{links}</Relationships>")
        for kind, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            archive.writestr(f"word/{kind}.xml", f"<w:{kind} {nsdecls('w')}>{xml}</w:{kind}>")
    return file.getvalue()


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text):
    return f"<w:p>{run(text)}</w:p>"


def item(text, list_id=1, level=0):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return f"<w:p><w:pPr>{numbering}</w:pPr>{run(text)}</w:p>"


def chunks_of(content):
    return formats.parse(content, "page.docx").chunks


def text_of(content):
    return "\n\n".join(chunk.text for chunk in chunks_of(content))


def test_headings_in_any_language_and_no_running_header():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    style = document.styles.add_style("Überschrift", WD_STYLE_TYPE.PARAGRAPH)
    style.element.append(parse_xml(f'<w:pPr {nsdecls("w")}><w:outlineLvl w:val="1"/></w:pPr>'))
    document.styles.add_style("Kapitel", WD_STYLE_TYPE.PARAGRAPH).base_style = style
    document.add_heading("Checkout", 0)
    document.add_heading("Needs", 1)
    document.add_paragraph("Speicher", "Kapitel")
    document.add_paragraph("It reads payments_db.")
    (chunk,) = chunks_of(saved(document))
    assert (chunk.title, chunk.headings, chunk.line) == ("Checkout", ("Needs", "Speicher"), None)
    assert chunk.text.endswith("\n\nIt reads payments_db.")
    assert "Confidential" not in chunk.text


def test_lists_made_by_styles_count_on_past_a_command():
    document = docx.Document()
    document.add_paragraph("Drain", "List Number")
    for line in ("drain node", "  --force"):
        document.add_paragraph().add_run(line).font.name = "Consolas"
    document.add_paragraph("Check", "List Number")
    document.add_paragraph("logs", "List Bullet 2")
    assert text_of(saved(document)) == "1. Drain\n\ndrain node\n\n--force\n\n2. Check\n\n- logs"


def test_steps_count_on_past_a_note_and_restart_where_told():
    body = item("a") + item("detail", level=1) + paragraph("Note") + item("b") + paragraph("Undo") + item("c", 2)
    assert text_of(packed(body, numbering=NUMBERING)) == "1. a\n\n   - detail\n\nNote\n\n2. b\n\nUndo\n\n1. c"


def test_merged_cells_are_repeated():
    document = docx.Document()
    table = document.add_table(3, 3)
    for (row, column), text in {(0, 0): "Service", (0, 1): "Owner", (0, 2): "Needs", (1, 0): "a", (2, 0): "b"}.items():
        table.cell(row, column).text = text
    table.cell(1, 1).merge(table.cell(2, 2)).text = "redis\nkafka"
    assert text_of(saved(document)).split("\n")[2:] == [
        "| a | redis, kafka | redis, kafka |",
        "| b | redis, kafka | redis, kafka |",
    ]


def test_tracked_changes_read_as_accepted():
    body = f"""<w:p>{run("Owner: ")}<w:del><w:r><w:delText>Old</w:delText><w:br/></w:r></w:del>
    <w:moveFrom>{run("Moved")}</w:moveFrom><w:ins>{run("New")}</w:ins></w:p>
    <w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph("Gone")}</w:tc></w:tr></w:tbl>"""
    assert text_of(packed(body)) == "Owner: New"


def test_links_fields_controls_text_boxes_and_footnotes():
    body = f"""<w:sdt><w:sdtContent><w:p><w:hyperlink>{run("cart")}</w:hyperlink><w:r><w:noBreakHyphen/></w:r>
    <w:r><w:instrText>REF x</w:instrText></w:r><w:sdt><w:sdtContent>{run("api")}</w:sdtContent></w:sdt>
    <w:r><w:rPr><w:vanish/></w:rPr><w:t>Hidden</w:t></w:r><w:r><w:footnoteReference w:id="2"/></w:r>
    <w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run("Click here")}</w:sdtContent></w:sdt>
    <w:r><w:pict><w:txbxContent>{paragraph("Boxed")}</w:txbxContent></w:pict></w:r></w:p></w:sdtContent></w:sdt>"""
    content = packed(body, footnotes=f'<w:footnote w:id="2">{paragraph("Since May.")}</w:footnote>')
    assert text_of(content) == "cart-api [1]\n\nBoxed\n\n[1] Since May."


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        pytest.param(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted", id="encrypted"),
        pytest.param(b"\xd0\xcf\x11\xe0" + bytes(100), "old format", id="renamed"),
        pytest.param(b"", "corrupt.*save it again", id="empty"),
        pytest.param(packed(paragraph("Text"))[:-40], "corrupt", id="cut short"),
        pytest.param(packed("<w:p>"), "corrupt", id="bad XML"),
        pytest.param(b"PK\x05\x06" + bytes(18), "not a Word document", id="another archive"),
        pytest.param(packed("<w:sdt>" * 5000 + "</w:sdt>" * 5000), "corrupt", id="deep"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, reason):
    with pytest.raises(UnreadableFileError, match=reason):
        chunks_of(content)


def test_an_archive_that_expands_enormously_is_refused():
    with pytest.raises(UnreadableFileError, match="too large"):
        chunks_of(packed(" " * 70_000_000))


def test_what_is_raised_or_struck_out_stays_so():
    raised, struck = ('<w:vertAlign w:val="superscript"/>', "<w:strike/>")
    styled = "<w:r><w:rPr>{}</w:rPr><w:t>{}</w:t></w:r>".format
    body = f"<w:p>{run('10')}{styled(raised, '1')}{styled(raised, '2')}{run('_rows,')}{styled(struck, 'not 9')}</w:p>"
    assert text_of(packed(body)) == "10^12_rows,~~not 9~~"
