"""spaCy's thinc imports torch if it can, for seconds and 200 MB, and our pipeline never uses it."""

import importlib.util
import sys


class _TorchHider:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "torch" and "thinc.compat" in sys.modules and not hasattr(sys.modules["thinc.compat"], "has_torch"):
            raise ModuleNotFoundError(name, name=name)


def hide_torch_from_spacy() -> None:
    """Only for a process that is ours."""
    if importlib.util.find_spec("torch"):
        sys.meta_path.insert(0, _TorchHider())
