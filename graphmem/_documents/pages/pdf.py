"""PDF files. Each chunk lies on one page."""

import io
import logging
import zlib
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from dataclasses import replace

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, PDFStream, resolve1
from pdfminer.psexceptions import PSException
from pdfplumber.page import Page
from pdfplumber.pdf import PDF
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from graphmem._documents.pages.draft import Draft, tidy
from graphmem._documents.pages.pdf_blocks import Block, blocks_of, outline_key
from graphmem._documents.pages.pdf_layout import Box, read_page
from graphmem._documents.parsed import Chunk, Parsed, UnreadableFileError

# They log each oddity of a file, some with its text. A level that the application has set stands.
for _logger in map(logging.getLogger, ("pdfminer", "pdfplumber")):
    _logger.setLevel(_logger.level or logging.CRITICAL)

_CORRUPT = "corrupt, or not a PDF; download or export it again"
_STAMP = 80  # characters: a scanner may add a date or a page number as text
_SIDEWAYS = 30  # characters; fewer are the label of an axis
_LARGEST_PAGE = 32 * 2**20  # bytes of drawing commands, each of which becomes an object
_OCR = "run OCR on it, for example with ocrmypdf"


def read(content: bytes, name: str) -> Parsed:
    pages: list[list[Box]] = []
    scanned, damaged = [], []
    with _open(content) as pdf:
        outline = _outline(pdf)
        for page in pdf.pages:
            try:
                is_sound = all(map(_is_sound, page.page_obj.contents))
                lines = [line for view in (page, *_turned(pdf, page)) for line in read_page(view)]
                if _is_scan(page, lines):
                    scanned.append(page.page_number)
            except (PdfminerException, MalformedPDFException, PSException):
                lines, is_sound = [], False
            if not is_sound:
                damaged.append(page.page_number)
            pages.append(lines)
            _release(pdf, page)
    blocks = blocks_of(pages, outline)
    if not pages or (damaged and not any(blocks)):
        raise UnreadableFileError(_CORRUPT)
    if len(scanned) == len(pages) or (scanned and not any(blocks)):
        raise UnreadableFileError(f"a scan with no text; {_OCR}")
    if not any(blocks):
        raise UnreadableFileError(f"has no text that can be read; export it again, or {_OCR}")
    warnings = [f"no text on {_listed(scanned)} (a scan or a picture); {_OCR}"] if scanned else []
    warnings += [f"text may be missing from damaged {_listed(damaged)}; download or export it again"] if damaged else []
    return Parsed(list(_chunks(blocks, name)), warnings=tuple(warnings))


def _open(content: bytes) -> PDF:
    try:
        pdf = pdfplumber.open(io.BytesIO(content))  # tries the empty password
        len(pdf.pages)
    except (PdfminerException, MalformedPDFException) as error:
        if any(isinstance(cause, PDFEncryptionError) for cause in error.args):
            raise UnreadableFileError("encrypted; save a copy without the password") from None
        if any(isinstance(cause, RecursionError) for cause in error.args):
            raise UnreadableFileError("nested too deep; export it again") from None
        raise UnreadableFileError(_CORRUPT) from None
    return pdf


def _turned(pdf: PDF, page: Page) -> Iterator[Page]:
    """The page turned round, if some of it is printed sideways, as a wide table is."""
    sideways = [char["matrix"][1] > 0 for char in page.chars if abs(char["matrix"][0]) < abs(char["matrix"][1]) / 10]
    if len(sideways) >= _SIDEWAYS:
        turned = copy(page.page_obj)
        turned.rotate = (turned.rotate + (90 if 2 * sum(sideways) > len(sideways) else 270)) % 360
        turned.attrs = {**turned.attrs, "Rotate": turned.rotate}
        yield Page(pdf, turned, page.page_number)


def _outline(pdf: PDF) -> dict[str, int]:
    levels: dict[str, int] = {}
    with suppress(Exception):  # it may be missing, damaged or too long for pdfminer, and font sizes will do
        for level, title, *_ in pdf.doc.get_outlines():
            levels.setdefault(outline_key(title), level)
    return levels


def _is_sound(reference: object) -> bool:
    """pdfminer reads a damaged stream as a shorter one without a word, and unpacks one of any size."""
    stream = resolve1(reference)
    if not isinstance(stream, PDFStream):
        return False
    if not stream.rawdata or not any(name in LITERALS_FLATE_DECODE for name, _ in stream.get_filters()[:1]):
        return True
    packed = stream.rawdata
    if stream.decipher:
        packed = stream.decipher(stream.objid or 0, stream.genno or 0, packed, stream.attrs)
    try:
        size = len(zlib.decompressobj().decompress(packed, _LARGEST_PAGE))
    except zlib.error:
        return False
    if size == _LARGEST_PAGE:
        raise UnreadableFileError(f"too large: a page expands to over {_LARGEST_PAGE >> 20} MiB; remove that page")
    return True


def _is_scan(page: Page, lines: list[Box]) -> bool:
    if any(line.rows for line in lines) or sum(len(line.text) for line in lines) > _STAMP:
        return False
    covered = sum(image["width"] * image["height"] for image in page.images) / (page.width * page.height or 1)
    # Letters in a font that does not say what they are need OCR as a scan does.
    is_unmapped = sum(not char["text"].isspace() for char in page.chars) > _STAMP * 2
    return is_unmapped or (bool(covered > (0.8 if lines else 0.1)) and all(line.margin_row for line in lines))


def _release(pdf: PDF, page: Page) -> None:
    """pdfplumber keeps each page's letters, and pdfminer its unpacked streams, until the file is closed."""
    page.close()
    page.page_obj.contents = []
    getattr(pdf.doc, "_cached_objs", {}).clear()


def _listed(pages: list[int]) -> str:
    more = f" and {len(pages) - 10} more" if len(pages) > 10 else ""
    return f"page{'s' * (len(pages) > 1)} {', '.join(map(str, pages[:10]))}{more}"


def _chunks(pages: list[list[Block]], name: str) -> Iterator[Chunk]:
    opening = next(page for page in pages if page)[:3]
    title = next((tidy(block.text) for block in opening if block.level == 1), None) or name.split(".")[0] or name
    path: list[Block] = []  # the headings that earlier pages left open
    held: list[Block] = []
    before: list[Block] = []
    for number, page in enumerate(pages, 1):
        blocks, held = [*held, *_with_table_header(before, page)], []
        # A heading at the foot of a page belongs with the text on the next.
        while any(pages[number : number + 1]) and not all(b.level for b in blocks) and blocks[-1].level:
            if held and blocks[-1].level >= held[0].level:
                break
            held.insert(0, blocks.pop())
        headings = [block for block in blocks if block.level]
        levels = {tidy(block.text): block.level for block in headings}
        for chunk in _draft(blocks).chunks(name, title):
            level = levels.get(chunk.headings[0], 1) if chunk.headings else 7
            above = (tidy(block.text) for block in path if block.level < level)
            yield replace(chunk, headings=(*above, *chunk.headings), page=number)
        for heading in headings:
            path = [*(block for block in path if block.level < heading.level), heading]
        before = blocks


def _with_table_header(before: list[Block], page: list[Block]) -> list[Block]:
    """Give a table that goes on from the page before its header again."""
    old, new = before[-1].rows if before else (), page[0].rows if page else ()
    if old and new and len(old[0]) == len(new[0]) and not set(old[0]) & set(new[0]) - {""}:
        return [replace(page[0], rows=(old[0], *new)), *page[1:]]
    return page


def _draft(blocks: list[Block]) -> Draft:
    draft = Draft()
    indents: list[float] = []  # of the open list items
    for block in blocks:
        indents = [left for left in indents if left < block.first.left - 8 and block.kind not in ("heading", "table")]
        draft.close_items(keep=len(indents))
        if block.kind == "heading":
            draft.heading(block.level, block.text)
        elif block.kind == "table":
            draft.table(block.rows)
        elif block.kind == "code":
            draft.code(block.text)
        elif block.kind == "item":
            indents.append(block.first.left)
            draft.open_item(block.number)
            draft.paragraph(block.text.partition(" ")[2])
        else:
            draft.paragraph(block.text)
    return draft
