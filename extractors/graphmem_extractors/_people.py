"""What can be told of a person, in the groups of a profile, and who in a chat is no person."""

USER = "user"
INSTRUCTS, PLANS = "instructs", "plans"
# Each predicate with what its object is.
GROUPS = {
    "instructions": {INSTRUCTS: "a standing instruction to the assistant, as a whole clause"},
    "identity": {
        "has_name": "their name or nickname",
        "has_age": "their age",
        "born_on": "their birthday",
        "comes_from": "their home town or country",
        "speaks": "a language",
        "identifies_as": "a faith, nationality, pronouns or station in life",
        "has_trait": "a size, a skill level or a qualification",
    },
    "family and pets": {
        **dict.fromkeys(("has_partner", "has_child", "has_parent", "has_sibling", "has_relative"), "that relative"),
        "has_friend": "a friend",
        "has_pet": "a pet's name, or else its kind",
        "is_a": "the kind or breed of pet A",
    },
    "home": {"lives_in": "a town or country", "has_home": "the kind of home"},
    "work": {
        "works_for": "an employer",
        "works_as": "an occupation",
        "works_on": "a project",
        "worked_as": "a former occupation",
        "studies": "a subject",
        "studies_at": "a school",
    },
    "health and diet": {
        "has_condition": "an illness, injury or disability",
        "takes": "a medicine",
        "allergic_to": "an allergen",
        "follows_diet": "a diet",
    },
    "likes and dislikes": {"prefers": "a taste or a favourite", "dislikes": "what they hate, fear or avoid"},
    "habits": {"practises": "a hobby or a routine", "attends": "a club or a class"},
    "possessions": {"has": "a vehicle, a device or property"},
    "tools": {"uses": "software, a provider or a subscription"},
    "plans": {PLANS: "what is decided or booked"},
}
GROUP_OF = {predicate: group for group, predicates in GROUPS.items() for predicate in predicates}
OPPOSITES = {"prefers": "dislikes", "dislikes": "prefers"}

_MACHINES = frozenset({"assistant", "ai", "model", "bot", "agent", "system", "developer", "tool", "function"})


def is_machine(speaker: str | None) -> bool:
    return speaker is not None and speaker.casefold() in _MACHINES
