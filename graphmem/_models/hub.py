"""Files from the model hub, each at a fixed revision."""

import sys
from pathlib import Path

from graphmem_extractors._quietly import starting_quietly


@starting_quietly()
def hub_file(repository: str, revision: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(repository, name, revision=revision)
    if isinstance(cached, str):
        return Path(cached)
    print(f"Fetching {name} of {repository}", file=sys.stderr)
    return Path(hf_hub_download(repository, name, revision=revision))
