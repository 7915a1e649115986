"""Bytes to text, however the file was saved."""

import unicodedata

from graphmem._documents.parsed import UnreadableFileError


def decode_text(data: bytes, *, compose: bool = True, is_markup: bool = False) -> str:
    """Return the text with plain newlines and, unless told not to, composed accents. Markup may declare any charset."""
    import chardet

    era = chardet.EncodingEra.ALL if is_markup else chardet.EncodingEra.MODERN_WEB
    guess = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1, prefer_superset=True)
    try:
        text = data.decode(guess["encoding"] or "utf-8").rstrip("\0\x1a")
    except UnicodeDecodeError as error:
        raise UnreadableFileError(f"not valid text at byte {error.start}; save it as UTF-8") from None
    if "\0" in text:
        raise UnreadableFileError("holds binary data, not text")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text) if compose else text
