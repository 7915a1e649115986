"""`view`, and the `View` that it returns."""

import os
import uuid
from html import escape
from pathlib import Path

from graphmem._client.client import Client
from graphmem.errors import FailedPreconditionError, InvalidArgumentError
from graphmem.explore._view import page
from graphmem.explore._view.scene import gather
from graphmem.types import Recall, When


class View:
    """A picture of the graph. Jupyter shows it; `save` writes it as one file. Get one from `view`."""

    def __init__(self, _html: str, _summary: str) -> None:
        self._html = _html
        self._summary = _summary

    @property
    def html(self) -> str:
        """The whole page."""
        return self._html

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the page, and return its absolute path. Without `overwrite`, only an earlier view is replaced."""
        target = Path(os.path.realpath(Path(path).expanduser()))
        try:
            if target.exists() and not target.is_file():
                raise InvalidArgumentError(f"{target} is not a file. Name one, such as graph.html.")
            if target.exists() and not overwrite and not page.is_saved_view(target):
                raise FailedPreconditionError(
                    f"{target} exists, and is not a graphmem view. Name another file, or pass --overwrite "
                    "(overwrite=True in Python)."
                )
            _replace(target, self._html.encode())
        except OSError as error:
            raise FailedPreconditionError(f"Cannot write {target}: {error.strerror}. Name another file.") from None
        return target

    def __repr__(self) -> str:
        return f"<View of {self._summary}>"

    def _repr_html_(self) -> str:
        # Without allow-same-origin, the page cannot reach the notebook or its server.
        return (
            f'<div><iframe sandbox="allow-scripts" title="The graph" srcdoc="{escape(self._html)}" '
            'style="width:100%;height:620px;border:1px solid #8884;border-radius:6px;box-sizing:border-box"></iframe>'
            f"<p><small>An interactive picture of {self._summary}. It shows in a trusted notebook.</small></p></div>"
        )


def view(
    client: Client,
    *,
    around: str | None = None,
    hops: int = 2,
    highlight: Recall | str | None = None,
    as_of: When | None = None,
) -> View:
    """Draw the graph as it is now, or was at `as_of`.

    It holds only what is within `hops` of the entity `around`, and the paths of `highlight`, which is a question or
    the result of `recall`, `impact` or `path`. With neither, it holds the whole graph.
    """
    library = page.drawing_library()  # first, so that a missing one does not cost a read of the graph
    scene = gather(client, around, hops, highlight, as_of)
    return View(page.assemble(scene, library), f"{len(scene.shown):,} of {len(scene.entities):,} entities")


def _replace(target: Path, content: bytes) -> None:
    """A failed write leaves the earlier file whole."""
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
