import hashlib
import logging
import zlib

import pytest
from pdfminer.arcfour import Arcfour
from pdfminer.pdfdocument import PDFStandardSecurityHandler

from graphmem._documents import formats
from graphmem._documents.parsed import UnreadableFileError

FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}
SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n"
PROSE = "The service keeps every order that was placed, for as long as the law requires."


def text(top, *lines, left=72, size=10, font="plain"):
    return "".join(
        f"BT /{font} {size} Tf {left} {792 - top - number * size * 1.2} Td ({line}) Tj ET\n"
        for number, line in enumerate(lines)
    )


def pdf(*pages, outline=(), password=None):
    """Each page is its drawing commands, or packed bytes. With a password, the file has 40-bit RC4 encryption."""
    fonts = "".join(
        f"/{name} << /Subtype /Type1 /BaseFont /{font} /Encoding /WinAnsiEncoding >>" for name, font in FONTS.items()
    )
    marks = ""
    for title in reversed(outline):  # each inside the one before
        marks = f"/First << /Title ({title}) /Dest [3 0 R /Fit] {marks} >> /Last 1 0 R"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /Outlines << {marks} >> >>",
        f"<< /Type /Pages /Kids [{kids}] /MediaBox [0 0 612 792] /Resources << /Font << {fonts} >> >> >>",
    ]
    key, encryption = None, ""
    if password is not None:
        padding = PDFStandardSecurityHandler.PASSWORD_PADDING
        key = hashlib.md5((password + padding)[:32] + bytes(32) + b"\xfc\xff\xff\xffid").digest()[:5]
        check = Arcfour(key).process(padding).hex()
        encryption = f"/ID [(id) (id)] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'00' * 32}> /U <{check}> >>"
    for page in pages:
        number, stream = len(objects) + 2, page if isinstance(page, bytes) else zlib.compress(page.encode("cp1252"))
        if key:
            stream = Arcfour(hashlib.md5(key + number.to_bytes(5, "little")).digest()[:10]).process(stream)
        objects.append(f"<< /Type /Page /Parent 2 0 R /Contents {number} 0 R >>")
        objects.append(
            f"<< /Filter /FlateDecode /Length {len(stream)} >>\nstream\n{stream.decode('latin-1')}\nendstream"
        )
    file, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {encryption} >>\nstartxref\n{len(file)}\n%%EOF\n"
    return (file + index + trailer).encode("latin-1")


def grid(top, rows, ruled=True):
    return "".join(
        text(top + 20 * y + 14, cell, left=76 + 150 * x) + f"{72 + 150 * x} {772 - top - 20 * y} 150 20 re S\n" * ruled
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    )


def chunks_of(*pages, **options):
    return formats.parse(pdf(*pages, **options), "page.pdf").chunks


def text_of(*pages, **options):
    return "\n\n".join(chunk.text for chunk in chunks_of(*pages, **options))


def test_headings_follow_font_size_and_carry_over_to_later_pages():
    chunks = chunks_of(
        text(200, "Checkout", size=20) + text(230, PROSE) + text(260, "Needs", size=14) + text(290, PROSE),
        text(200, PROSE) + text(230, "Storage", font="bold") + text(260, PROSE) + text(700, "Alerts", size=14),
        text(200, PROSE),
    )
    assert [(chunk.page, chunk.headings) for chunk in chunks] == [
        (1, ("Checkout",)),
        (1, ("Checkout", "Needs")),
        (2, ("Checkout", "Needs")),
        (2, ("Checkout", "Needs", "Storage")),
        (3, ("Checkout", "Alerts")),
    ]
    assert {(chunk.title, chunk.line) for chunk in chunks} == {("Checkout", None)}


def test_the_outline_finds_headings_in_ordinary_type():
    page = text(200, "Checkout") + text(230, PROSE) + text(260, "1.1 Needs") + text(290, PROSE)
    assert chunks_of(page, outline=["Checkout", "Needs"])[-1].headings == ("Checkout", "1.1 Needs")


@pytest.mark.parametrize(
    ("start", "rest", "elsewhere", "joined"),
    [
        ("configura-", "tion", "", "configuration"),
        ("data-", "base", "database", "database"),
        ("payments-", "api", "", "payments-api"),
        ("fraud-", "check", "", "fraud-check"),
        ("fraud-", "detection", "", "fraud-detection"),
        ("eu-west-", "1", "", "eu-west-1"),
        ("ledger-", "ing", "ledger-ing", "ledger-ing"),
    ],
)
def test_wrapped_lines_are_joined_and_names_keep_their_hyphens(start, rest, elsewhere, joined):
    page = text(200, f"Each order is sent on to the {start}", f"{rest} at once.") + text(260, f"See {elsewhere} too.")
    assert text_of(page).startswith(f"Each order is sent on to the {joined} at once.\n\nSee")


def test_fields_steps_bullets_and_code_keep_their_lines():
    page = text(200, "Owner: Payments", "Tier: 1", f"1. {PROSE[:-1]}") + text(236, "and no longer.", left=84)
    page += text(252, "drain node", "  --force", left=84, font="code") + text(280, "2. Check")
    page += text(292, "• logs", left=90) + "90 489 3 3 re f\n" + text(304, "alerts", left=100)
    assert text_of(page) == (
        f"Owner: Payments\n\nTier: 1\n\n1. {PROSE[:-1]} and no longer.\n\n"
        "   ```\n   drain node\n     --force\n   ```\n\n2. Check\n   - logs\n   - alerts"
    )


@pytest.mark.parametrize("offset", [0, 5])
def test_two_columns_are_read_one_after_the_other(offset):
    lines = [f"line {number} of one sentence that goes on and on without any end" for number in range(8)]
    page = (
        text(170, f"{PROSE} {PROSE[:20]}.") + text(200, *lines[:4], left=40) + text(200 + offset, *lines[4:], left=320)
    )
    assert text_of(page + text(300, PROSE)).split("\n\n")[1:] == [" ".join(lines), PROSE]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_keeps_its_rows_and_its_header_on_the_next_page(ruled):
    first = text(200, PROSE) + grid(240, [["Service", "Owner"], ["cart-api", "Shop"]], ruled)
    chunks = chunks_of(first, grid(200, [["pay-api", "Money"], ["tax-api", "Money"]], ruled))
    header = "| Service | Owner |\n| --- | --- |\n"
    assert [chunk.text for chunk in chunks] == [
        f"{PROSE}\n\n{header}| cart-api | Shop |",
        f"{header}| pay-api | Money |\n| tax-api | Money |",
    ]


def test_running_headers_page_numbers_and_watermarks_are_dropped():
    watermark = "BT /plain 60 Tf .8 .6 -.6 .8 100 560 Tm (DRAFT) Tj ET\n"
    pages = [
        text(30, "Acme handbook")
        + text(80, f"Step {number}", size=14)
        + text(200, PROSE)
        + watermark
        + text(740, f"Internal, sheet {number + 4} of 9")
        + text(760, f"- {number} -", left=300)
        for number in (1, 2, 3)
    ]
    assert [chunk.text for chunk in chunks_of(*pages)] == [f"# Step {number}\n\n{PROSE}" for number in (1, 2, 3)]


def test_a_header_that_names_each_chapter_is_dropped_but_a_field_on_each_page_stays():
    chapters = [text(30, f"{name} {number}") + text(200, PROSE) for number, name in enumerate(["Cart", "Tax"], 1)]
    assert text_of(*chapters) == f"{PROSE}\n\n{PROSE}"
    sheets = [text(60, name, size=16) + text(90, "Owner: Shop") + text(120, PROSE) for name in ("Cart", "Tax")]
    assert text_of(*sheets).count("Owner: Shop") == 2


def test_an_underscore_that_is_drawn_as_a_rule():
    assert text_of(text(200, "pay") + "88.6 592 3 0.4 re f\n" + text(200, "db", left=92)) == "pay_db"


def test_a_damaged_page_gives_a_warning():
    parsed = formats.parse(pdf(text(200, PROSE), b"not packed as it says"), "page.pdf")
    assert [chunk.text for chunk in parsed.chunks] == [PROSE]
    assert "damaged page 2" in parsed.warnings[0]


def test_a_page_that_expands_enormously_is_refused():
    with pytest.raises(UnreadableFileError, match="too large"):
        chunks_of(" " * 40_000_000)


def test_a_file_that_opens_without_a_password_is_read():
    assert text_of(text(200, PROSE), password=b"") == PROSE


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        pytest.param(pdf(text(200, PROSE), password=b"secret"), "encrypted; save a copy", id="encrypted"),
        pytest.param(pdf(SCAN, SCAN), "scan with no text; run OCR", id="scan"),
        pytest.param(pdf(SCAN + text(780, "Scanned on Monday")), "scan with no text", id="stamped scan"),
        pytest.param(pdf(""), "no text", id="blank"),
        pytest.param(pdf(text(200, PROSE))[:200], "corrupt.*export it again", id="cut short"),
        pytest.param(b"<html>Sign in</html>", "not a PDF", id="something else"),
        pytest.param(b"", "corrupt", id="empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, reason):
    with pytest.raises(UnreadableFileError, match=reason):
        formats.parse(content, "page.pdf")


def test_a_partly_scanned_file_is_read_with_a_warning():
    parsed = formats.parse(pdf(SCAN, text(200, PROSE), "", SCAN + text(200, PROSE, PROSE)), "page.pdf")
    assert [chunk.page for chunk in parsed.chunks] == [2, 4]
    assert [warning.split(" (")[0] for warning in parsed.warnings] == ["no text on page 1"]


def test_the_parsers_complaints_are_not_logged(caplog):
    with caplog.at_level(logging.WARNING):
        assert text_of("/odd g\n" + text(200, PROSE)) == PROSE
    assert not caplog.records


def test_a_struck_line_is_marked_and_an_underlined_one_is_not():
    page = text(200, "old rack") + "72 595 m 110 595 l S\n" + text(240, "new rack") + "72 550.5 m 115 550.5 l S\n"
    assert text_of(page) == "~~old~~ ~~rack~~\n\nnew rack"
