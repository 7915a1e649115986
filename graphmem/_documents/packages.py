"""Opens the archive that an Office file is."""

import io
import zipfile

from graphmem._documents.parsed import UnreadableFileError

_MOST_XML = 64 * 2**20  # bytes, unpacked


def opened(content: bytes, folder: str, what: str) -> zipfile.ZipFile:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnreadableFileError("encrypted, or in the old format; save a copy in today's, without a password")
    try:
        package = zipfile.ZipFile(io.BytesIO(content))
    except zipfile.BadZipFile:
        raise UnreadableFileError("corrupt; download or save it again") from None
    if not any(name.startswith(folder) for name in package.namelist()):
        raise UnreadableFileError(f"not a {what}; give it its own extension")
    if sum(part.file_size for part in package.infolist() if "/media/" not in part.filename) > _MOST_XML:
        raise UnreadableFileError(f"too large: its text unpacks to over {_MOST_XML >> 20} MiB; split it")
    return package
