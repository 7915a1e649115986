"""Cuts a text into overlapping windows, so that all of it is embedded and not just its start."""

import math

from graphmem._models.embedder import Embedder

_WINDOW = 128  # tokens; in a longer window, the one sentence that answers a question is drowned by the rest
_OVERLAP = 0.125  # about a sentence, so that none is only ever seen in halves
_SPECIAL_TOKENS = 4  # the model's own markers, and slack for a word that is tokenised differently once cut


def split_windows(text: str, header: str, embedder: Embedder) -> list[str]:
    """`header`, the title and headings, opens every window."""
    window = min(_WINDOW, embedder.window)
    if len(header) + len(text) <= window - _SPECIAL_TOKENS:
        return [header + text]
    header_starts = embedder.token_starts(header)
    if len(header_starts) > window // 4:
        header = header[: header_starts[window // 4]] + "\n"
    room = window - _SPECIAL_TOKENS - min(len(header_starts), window // 4)
    starts = embedder.token_starts(text)
    if len(starts) <= room:
        return [header + text]
    overlap = int(room * _OVERLAP)
    count = math.ceil((len(starts) - overlap) / (room - overlap))
    step = math.ceil((len(starts) - overlap) / count)  # windows of equal size: a tiny last one would match too well
    bounds = [0, *starts[1:], *[len(text)] * (room + count)]
    return [header + text[bounds[i * step] : bounds[i * step + step + overlap]] for i in range(count)]
