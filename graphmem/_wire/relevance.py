"""What is worth a place in a prompt."""

RELEVANT = 0.2  # of `Hit.relevance`; unrelated texts seldom come closer
