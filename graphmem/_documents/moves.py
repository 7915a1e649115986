"""Recognises new files as stored documents that were renamed, or whose folder was moved or copied."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from graphmem._documents.discovery import Discovery, Located
from graphmem._documents.formats import parse
from graphmem._documents.loading import Loader
from graphmem._documents.parsed import UnreadableFileError
from graphmem._wire.digests import Document

_TWINS = 8  # tried for each file that has gone, so that many copies of one file take no quadratic time
_ALIKE = 0.5  # the share of the shorter text's phrases that the other has
_BOILERPLATE = ("licen", "copying", "notice", "code_of_conduct", "code-of-conduct", "contributing", "security")


class Move(NamedTuple):
    id: str
    new_id: str
    source: str
    is_rename: bool = False


def is_deleted(document_id: str) -> bool:
    """A file that we merely may not look at has not gone."""
    try:
        Path(document_id).stat()
    except (FileNotFoundError, NotADirectoryError):
        return "\\x" not in document_id  # `printable` changed that name, so it cannot be looked up
    except (OSError, ValueError):
        return False
    return os.path.realpath(document_id) != document_id  # it moved, and left a link behind


class Moves:
    """Applies each move to `stored` as it finds it."""

    def __init__(
        self,
        stored: dict[str, Document],
        found: Discovery,
        digests: Mapping[Located, str],
        text_of: Callable[[Document], str],
    ) -> None:
        self._text_of = text_of
        self._stored = stored
        self._found = found
        self._digests = digests
        self._sources = {file.id: file.source for file in found.files}
        self._digest_at = {file.id: digest for file, digest in digests.items()}
        self._is_deleted = cache(is_deleted)
        self.folders: list[tuple[Path, Path, int]] = []  # that moved, with their number of documents

    def __iter__(self) -> Iterator[Move]:
        for (old_folder, new_folder), _ in Counter(
            _folders(old.id, file.id) for old, file in self._twins()
        ).most_common():
            if moves := self._with_folder(old_folder, new_folder):
                self.folders.append((old_folder, new_folder, len(moves)))
                yield from map(self._applied, moves)
        renames = self._renames()
        # Files may have swapped names, so those in the way step aside. If we stop there, the next run renames them.
        taken = {move.new_id for move in renames}
        aside = {move.id: f"{move.id}.{self._stored[move.id].digest[:16]}" for move in renames if move.id in taken}
        yield from (self._applied(Move(old, new, self._stored[old].source)) for old, new in aside.items())
        yield from (self._applied(move._replace(id=aside.get(move.id, move.id))) for move in renames)
        yield from map(self._applied, list(self._renamed_and_edited()))

    def _renames(self) -> list[Move]:
        """From each document whose file has gone or changed, to a file that now has its content."""
        files = defaultdict(list)
        for file, digest in self._digests.items():
            if file.id not in self._stored or self._stored[file.id].digest != digest:
                files[digest].append(file)
        renames = {}
        for old in self._stored.values():
            has_changed = self._digest_at.get(old.id, old.digest) != old.digest
            if files.get(old.digest) and (has_changed or self._is_deleted(old.id)):
                # A file that is missing from elsewhere may be on another machine, so it is not ours to take.
                is_covered, path = self._found.covers(old.id), Path(old.id)
                ours = [file for file in files[old.digest] if is_covered or Path(file.id).parent == path.parent]
                if ours:
                    file = min(ours, key=lambda file: file.name != path.name)
                    files[old.digest].remove(file)
                    renames[old.id] = Move(old.id, file.id, file.source, is_rename=True)
        while blocked := [m for m in renames.values() if m.new_id in self._stored and m.new_id not in renames]:
            for move in blocked:
                del renames[move.id]
        return list(renames.values())

    def _renamed_and_edited(self) -> Iterator[Move]:
        """From each document whose file has gone, to the new file that has most of its words in the same order."""
        gone = [d for d in self._stored.values() if d.chunks and self._found.covers(d.id) and self._is_deleted(d.id)]
        new = {file: _phrases(_text_in(file)) for file in self._digests if gone and file.id not in self._stored}
        holders = defaultdict(list)
        for file, phrase in ((file, phrase) for file, phrases in new.items() for phrase in phrases):
            holders[phrase].append(file)
        pairs = []
        for old in gone if new else ():
            own = _phrases(self._text_of(old))
            shared = Counter(file for phrase in own for file in holders[phrase][:_TWINS])
            pairs += [(count / min(len(own), len(new[file])), old, file) for file, count in shared.most_common(_TWINS)]
        taken: set[object] = set()
        for share, old, file in sorted(pairs, reverse=True):
            if share >= _ALIKE and taken.isdisjoint((old, file)):
                taken |= {old, file}
                yield Move(old.id, file.id, file.source, is_rename=True)

    def _twins(self) -> Iterator[tuple[Document, Located]]:
        """Each document whose file has gone or is not among these, with a new file of the same name and content."""
        new = defaultdict(list)
        for file, digest in self._digests.items():
            if file.id not in self._stored:
                new[digest].append(file)
        for old in [
            old
            for old in self._stored.values()
            if old.digest in new and (self._is_deleted(old.id) or not self._found.covers(old.id))
        ]:
            yield from islice(((old, file) for file in new[old.digest] if _shows_a_move(old, file)), _TWINS)

    def _with_folder(self, old_folder: Path, new_folder: Path) -> list[Move]:
        """All of a folder's documents, edited and deleted ones too, if enough of them are in the new place."""
        moves = []
        for old in self._stored.values():
            if old.id.startswith(str(old_folder)) and Path(old.id).is_relative_to(old_folder):
                new_id = str(new_folder / Path(old.id).relative_to(old_folder))
                if new_id not in self._stored and (new_id in self._sources or self._found.covers(new_id)):
                    moves.append(Move(old.id, new_id, self._sources.get(new_id, old.source)))
        present = sum(move.new_id in self._sources for move in moves)
        same = sum(self._digest_at.get(move.new_id) == self._stored[move.id].digest for move in moves)
        if all(self._is_deleted(move.id) for move in moves):
            return moves if 2 * present >= len(moves) and 2 * same > present else []
        # The old files are still there, so it takes more to tell a copy from a project that shares a template.
        is_apart = self._found.covers(new_folder / "any") or any(
            each.is_relative_to(new_folder) for each in self._found.folders
        )
        is_apart &= not any(move.id in self._sources for move in moves)
        new = sum(Path(id_).is_relative_to(new_folder) and id_ not in self._stored for id_ in self._sources)
        return moves if is_apart and 4 * present >= 3 * max(len(moves), new) and 2 * same >= present > 0 else []

    def _applied(self, move: Move) -> Move:
        self._stored[move.new_id] = self._stored.pop(move.id)._replace(id=move.new_id, source=move.source)
        return move


def _text_in(file: Located) -> str:
    try:
        loaded = Loader([file]).load(file)
        return "\n".join(chunk.text for chunk in (loaded.parsed or parse(loaded.content, file.name)).chunks)
    except UnreadableFileError:
        return ""


def _phrases(text: str) -> set[int]:
    words = re.findall(r"[\w-]+", text.casefold())
    return {hash(tuple(words[at : at + 3])) for at in range(max(len(words) - 2, 0))}


def _shows_a_move(old: Document, file: Located) -> bool:
    """Unrelated repositories share empty files and licences."""
    return bool(old.chunks) and Path(old.id).name == file.name and not file.name.lower().startswith(_BOILERPLATE)


def _folders(old_id: str, new_id: str) -> tuple[Path, Path]:
    """Two paths without the ending that they share."""
    old, new = Path(old_id), Path(new_id)
    while old.name and old.name == new.name:
        old, new = old.parent, new.parent
    return old, new
