"""Bytes to text, however the file was saved."""

import codecs
import unicodedata

from graphmem._documents.parsed import UnreadableFileError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def decode_text(data: bytes, *, compose: bool = True) -> str:
    """Return the text with plain newlines and, unless told not to, composed accents."""
    encoding = next((name for mark, name in _BOMS if data.startswith(mark)), None) or _unmarked_encoding(data)
    try:
        text = data.decode(encoding, "replace" if encoding == "utf-8" else "strict")
    except UnicodeDecodeError as error:
        raise UnreadableFileError(f"not valid {encoding} at byte {error.start}; save it as UTF-8") from None
    text = text.rstrip("\0\x1a")
    if "\0" in text:
        raise UnreadableFileError("holds binary data, not text")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text) if compose else text


def _unmarked_encoding(data: bytes) -> str:
    sample = data[:4096]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    # Mostly Latin text in UTF-16 has a zero in every other byte.
    if max(even, odd) > len(sample) / 4 and min(even, odd) < len(sample) / 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    # A few stray bytes in UTF-8 cost those bytes, not every accent in the file.
    valid = data.decode("utf-8", "ignore")
    stray = len(data) - len(valid.encode())
    return "cp1252" if stray > len(valid) - len(valid.encode("ascii", "ignore")) else "utf-8"
