"""Opens a Word file's archive, and answers what its styles and numbering mean."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from graphmem._documents.parsed import UnreadableFileError

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_OLE = b"\xd0\xcf\x11\xe0"
_LARGEST_PART = 64 * 2**20  # thousands of pages; its tree takes about ten times as much memory
_CORRUPT = "corrupt, or not a Word document; open it in Word and save it again as .docx"


class Package:
    """Only the parts that hold text are unpacked."""

    def __init__(self, content: bytes) -> None:
        if content.startswith(_OLE):
            if "EncryptedPackage".encode("utf-16-le") in content:
                raise UnreadableFileError("encrypted; save a copy without the password")
            raise UnreadableFileError("encrypted, or in the old .doc format; save it as .docx without a password")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(content))
            main = self._related("").get("officeDocument", "word/document.xml")
            parts = self._related(main)
            self.body = self._part(main).find(f"{W}body")
            self.styles, self.numbering, self.footnotes, self.endnotes = (
                self._part(parts.get(kind, "")) for kind in ("styles", "numbering", "footnotes", "endnotes")
            )
        except etree.XMLSyntaxError as error:
            raise UnreadableFileError("nested too deep; flatten it" if "depth" in str(error) else _CORRUPT) from None
        except (zipfile.BadZipFile, zlib.error, EOFError):
            raise UnreadableFileError(_CORRUPT) from None
        if self.body is None:
            raise UnreadableFileError(_CORRUPT)

    def _related(self, path: str) -> dict[str, str]:
        folder, name = posixpath.split(path)
        return {
            link.get("Type", "").rpartition("/")[2]: posixpath.normpath(
                posixpath.join(folder, link.get("Target", ""))
            ).lstrip("/")
            for link in self._part(posixpath.join(folder, "_rels", f"{name}.rels"))
        }

    def _part(self, path: str) -> Element:
        try:
            entry = self._archive.getinfo(path)
        except KeyError:
            return etree.Element("missing")
        if entry.flag_bits & 1:
            raise UnreadableFileError("encrypted; save a copy without the password")
        if entry.file_size > _LARGEST_PART:
            raise UnreadableFileError(f"too large: it expands to over {_LARGEST_PART >> 20} MiB of XML; split it")
        with self._archive.open(entry) as part:
            xml = part.read(entry.file_size)  # a size, in case the archive understates it
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        return etree.fromstring(xml.replace(_STRICT, W[1:-1].encode()), parser)


def value(element: Element | None, path: str, attribute: str = "val") -> str | None:
    """The attribute of the element at a path such as "pPr/pStyle". A switch that stands alone is on."""
    found = None if element is None else element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else str(found.get(W + attribute, "1" if attribute == "val" else ""))


def integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 9 else default


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}

    def name(self, paragraph: Element) -> str:
        """Word stores the English name of a built-in style, whatever the language of its id."""
        id_ = value(paragraph, "pPr/pStyle")
        return (value(self._styles.get(id_), "name") or id_ or "").lower()

    def setting(self, element: Element, path: str, attribute: str = "val") -> str | None:
        """Of a paragraph or a run: its own, or else the one that its style inherits."""
        return next(filter(None, (value(source, path, attribute) for source in self._lineage(element))), None)

    def _lineage(self, element: Element) -> Iterator[Element]:
        yield element
        id_ = value(element, "pPr/pStyle") or value(element, "rPr/rStyle")
        for _ in range(20):  # styles can be based on each other in a circle
            if id_ is None or id_ not in self._styles:
                return
            yield self._styles[id_]
            id_ = value(self._styles[id_], "basedOn")


class Numbering:
    """Word stores no step's number, so they are counted as it counts them."""

    def __init__(self, numbering: Element) -> None:
        self._lists = {item.get(f"{W}numId"): item for item in numbering.iter(f"{W}num")}
        self._kinds = {item.get(f"{W}abstractNumId"): item for item in numbering.iter(f"{W}abstractNum")}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def count(self, list_id: str, level: int) -> int | None:
        """The next number at this level, or None for a bullet."""
        list_ = self._lists.get(list_id)
        kind = value(list_, "abstractNumId")
        override, shape = _at_level(list_, "lvlOverride", level), _at_level(self._kinds.get(kind), "lvl", level)
        start = integer(value(override, "lvl/start") or value(shape, "start"), 1)
        # Lists of one kind share their count, unless one says where it restarts.
        counts = {depth: count for depth, count in self._counts.get(kind, {}).items() if depth <= level}
        counts[level] = counts.get(level, start - 1) + 1
        if (list_id, level) not in self._begun:
            self._begun.add((list_id, level))
            counts[level] = integer(value(override, "startOverride"), counts[level])
        self._counts[kind] = counts
        is_bullet = (value(override, "lvl/numFmt") or value(shape, "numFmt")) in (None, "bullet", "none")
        return None if is_bullet else counts[level]


def _at_level(parent: Element | None, tag: str, level: int) -> Element | None:
    return None if parent is None else parent.find(f"{W}{tag}[@{W}ilvl='{level}']")
