"""Text without a model: keyword terms, extractive summaries, and whether two texts say the same."""
