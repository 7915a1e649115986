"""Text to mentions and claims. Only the names in `__all__`, which plugins use, are a promised interface."""

from graphmem_extractors._records import ExtractedClaim, Extractor, Passage

__all__ = ["ExtractedClaim", "Extractor", "Passage"]
