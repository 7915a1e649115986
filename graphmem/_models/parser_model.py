"""Finds spaCy's English model, and fetches it when this machine has none. It is not on PyPI."""

import importlib.util
import os
import shutil
import subprocess
import tempfile
import urllib.request
import zipfile
from pathlib import Path

import platformdirs
from filelock import FileLock

from graphmem.errors import FailedPreconditionError

_PACKAGE = "en_core_web_sm"
_RELEASE = f"{_PACKAGE}-3.8.0"
_CONDA_SPEC = f"spacy-model-{_PACKAGE}=3.8"
_WHEEL_URL = f"https://github.com/explosion/spacy-models/releases/download/{_RELEASE}/{_RELEASE}-py3-none-any.whl"
_FETCH_SECONDS = 600


def locate_parser_model(configured: str | None = None, cache: str | None = None) -> Path:
    """Try a configured folder, the installed package, our cache, conda-forge and spaCy's release, in that order."""
    if configured:
        if found := _model_under(Path(configured).expanduser()):
            return found
        raise FailedPreconditionError(
            f"models.parser is {configured}, which holds no spaCy model. Point it at a folder with a config.cfg.",
            "MODEL_MISSING",
        )
    installed = importlib.util.find_spec(_PACKAGE)
    if installed and installed.origin and (found := _model_under(Path(installed.origin).parent)):
        return found
    folder = (Path(cache).expanduser() if cache else platformdirs.user_cache_path("graphmem")) / _RELEASE
    if not _model_under(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{_RELEASE}.lock")):
            if not _model_under(folder):
                _fetch(folder)
    return folder


def _model_under(folder: Path) -> Path | None:
    configs = (config for depth in ("", "*/", "*/*/") for config in sorted(folder.glob(f"{depth}config.cfg")))
    return next((config.parent for config in configs), None)


def _fetch(folder: Path) -> None:
    from rich.console import Console

    console = Console(stderr=True)
    failures = []
    sources = () if os.environ.get("HF_HUB_OFFLINE", "0").lower() in {"1", "true"} else (_from_conda, _from_release)
    for source in sources:
        console.print(f"Fetching spaCy's {_RELEASE} (12 MB) into {folder.parent}", markup=False, highlight=False)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, console.status("Downloading"):
            try:
                source(Path(scratch) / "download")
            except (OSError, subprocess.SubprocessError, zipfile.BadZipFile) as error:
                failures.append(type(error).__name__)
                continue
            if model := next(Path(scratch).rglob(f"{_PACKAGE}-*/config.cfg"), None):
                shutil.rmtree(folder, ignore_errors=True)
                model.parent.rename(folder)
                return
    raise FailedPreconditionError(
        f"spaCy's {_PACKAGE} is missing and could not be fetched ({', '.join(failures) or 'offline'}). "
        "Run `graphmem models pull` with a network, or set models.parser to a folder that holds it.",
        "MODEL_MISSING",
    )


def _from_conda(target: Path) -> None:
    program = shutil.which("micromamba") or shutil.which("conda")
    if program is None:
        raise FileNotFoundError("neither micromamba nor conda is on PATH")
    arguments = ["create", "-y", "-p", str(target), "--no-deps", "--override-channels", "-c", "conda-forge"]
    subprocess.run([program, *arguments, _CONDA_SPEC], check=True, capture_output=True, timeout=_FETCH_SECONDS)


def _from_release(target: Path) -> None:
    wheel = target.with_suffix(".whl")
    with urllib.request.urlopen(_WHEEL_URL, timeout=60) as response, wheel.open("wb") as file:
        shutil.copyfileobj(response, file)
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(target)
