"""Compact notation for word lists. An underscore joins the words of one item."""


def words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


def labelled(**groups: str) -> dict[str, str]:
    """Map each word to the name of its group."""
    return {word: label for label, text in groups.items() for word in sorted(words(text))}
