"""The kinds of evidence that a vote can carry about a name."""

from enum import StrEnum


class Facet(StrEnum):
    SPELLING = "spelling"
    NAMED = "named"  # written in a way that only a name is
    BARE = "bare"  # an ordinary noun with no article, where a name would stand
    DECLARED = "declared"  # leads a table row or a page, or is a field's value
    DESCRIBED = "described"  # a type that the text gives: "the Atlas database"
    ACTS = "acts"  # a type that its part in a sentence suggests
    FAINT = "faint"  # the same, but from word order alone, as the verb was unknown
    ALIAS = "alias"  # the key that the text says it stands for
    SHORT = "short"  # a key that it could abbreviate
    PAGE = "page"  # on a page's key, not a name's: what kind of page it is
    STATED = "stated"  # given outright by a caller, with its type if any
    MANUAL = "manual"  # a user's alias; an empty value pins it as no alias


# Beside entity types, ACTS takes these looser values.
SYSTEM = "system"  # a service, a datastore, a topic or an external one
INTERNAL = "internal"  # a system with an owner or a host
PARTY = "party"  # a team or a person
UNCOMMON = "uncommon"  # made of words that are not in the dictionary, as people's names are

# Where a name is a system or a person, a team or a place of the same name is another entity, keyed "name#team".
SPLIT_TYPES = ("team", "place")

# What being the subject or the object of a predicate suggests.
IMPLIED_TYPES = {
    "depends_on": ("service", SYSTEM),
    "calls": ("service", SYSTEM),
    "reads_from": ("service", "datastore"),
    "writes_to": ("service", "datastore"),
    "publishes_to": ("service", "topic"),
    "consumes_from": ("service", "topic"),
    "owns": (PARTY, INTERNAL),
    "runs_on": (INTERNAL, "host"),
    "member_of": ("person", "team"),
    "leads": ("person", "team"),
    "works_for": ("person", "organisation"),
    "lives_in": ("person", "place"),
    "located_in": ("", "place"),
    "runbook_for": ("runbook", "alert"),
}
