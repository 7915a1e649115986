"""Which revision of a model a name stands for, so that a store can keep to it when its repository changes."""

import hashlib
from contextlib import suppress
from pathlib import Path

from graphmem._settings.schema import DEFAULT_EMBEDDER, TEST_EMBEDDER
from graphmem_extractors._quietly import starting_quietly

ONNX_EXPORT = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"  # of the default embedder
_DEFAULT_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_WEIGHTS = (".safetensors", ".bin", ".onnx")


def latest_revision(name: str) -> str | None:
    """A commit of the hub, or the checksum of a folder's weights. None if it is out of reach, which loading reports."""
    if name in (DEFAULT_EMBEDDER, TEST_EMBEDDER):
        return _DEFAULT_REVISION if name == DEFAULT_EMBEDDER else None
    if Path(name).is_dir():
        return _checksum(Path(name))
    with starting_quietly():
        from huggingface_hub import hf_hub_download
        from huggingface_hub.constants import HF_HUB_DISABLE_TELEMETRY  # noqa: F401 - the package loads its parts lazily

    # What this machine has comes first: a store that recorded no revision was embedded with that.
    for is_local in (True, False):
        for repository, file in ((r, f) for r in _repositories(name) for f in ("modules.json", "config.json")):
            with suppress(Exception):  # the hub has many exceptions of its own
                return Path(hf_hub_download(repository, file, local_files_only=is_local)).parent.name
    return None


def _repositories(name: str) -> list[str]:
    return [name] if "/" in name else [f"sentence-transformers/{name}", name]


def _checksum(folder: Path) -> str:
    whole = hashlib.sha256()
    for path in sorted(each for each in folder.rglob("*") if each.suffix in _WEIGHTS):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()
