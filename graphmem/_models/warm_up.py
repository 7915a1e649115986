"""Fetches and loads every model that the settings name, ahead of its first use."""

from graphmem._core.settings import Settings
from graphmem._models.embedder import embedder_name, load_embedder
from graphmem._models.extractors import read_passages
from graphmem_extractors._records import Passage


def warm_up(settings: Settings) -> list[str]:
    """Returns the models' names."""
    load_embedder(settings.models).embed(["ready"])
    read_passages([Passage(text="Ready.")], settings)
    return [embedder_name(settings.models), settings.models.parser or "en_core_web_sm"]
