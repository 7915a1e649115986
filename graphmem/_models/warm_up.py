"""Fetches and loads every model that the settings name, ahead of its first use."""

from graphmem._models.embedder import embedder_name, load_embedder
from graphmem._models.extractors import read_locally, topic_of, verdict_on
from graphmem._models.planner import load_scorer
from graphmem._models.tokens import count_tokens
from graphmem._settings.schema import Settings
from graphmem_extractors._records import Passage


def warm_up(settings: Settings) -> list[str]:
    """Returns the models' names."""
    load_embedder(settings.models).embed(["ready"])
    read_locally(Passage(text="Ready."), settings.extraction.vocabulary(), settings.models, None)
    topic_of("Ready.", settings.models)
    verdict_on("Ready.", "Ready.", settings.models)
    load_scorer(settings.models)
    count_tokens("Ready.")
    return [embedder_name(settings.models), "the readers", "the planner"]
