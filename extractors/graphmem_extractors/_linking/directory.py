"""Look-up of a spelling among a namespace's names, through aliases and short forms."""

import re

from graphmem_extractors._keys import name_key
from graphmem_extractors._linking.voting import GENERIC_TAIL, SPLIT_TYPES
from graphmem_extractors._records import FULL_STANDING, Name, Names, Referent
from graphmem_extractors._vocabulary import SYSTEM_TYPES, UNKNOWN_TYPE, Vocabulary

_LONGEST_CHAIN = 16  # aliases of aliases; also what ends a cycle
_HONORIFIC = re.compile(r"(?i)^(?:dr|mrs?|ms|prof)\.? (?=\w)")


class Directory:
    def __init__(self, names: Names, vocabulary: Vocabulary) -> None:
        self._names = names
        self._known = {name_key(spelling): (spelling, kind) for spelling, kind in vocabulary.known_names.items()}
        self._seen: dict[str, Name | None] = {}

    def name(self, key: str) -> Name | None:
        if key not in self._seen:
            name = self._names(key) if key else None
            if key in self._known:
                name = Name(*self._known[key], True, name.alias_of if name else None, (), True, FULL_STANDING)
            self._seen[key] = name
        return self._seen[key]

    def exact(self, spelling: str) -> Referent | None:
        """The entity that has this name or alias."""
        name = self.name(key := name_key(spelling))
        return self._follow(key) if name and (name.established or name.alias_of) else None

    def find(self, spelling: str) -> Referent | None:
        """As `exact`, but the "Shelf Service" is "Shelf", "agents" are the "agent", and "Ana" the one Ana there is."""
        name, own = self.name(name_key(spelling)), self.exact(spelling)
        if name and (name.is_given or name.alias_of):
            return own
        bare = _HONORIFIC.sub("", GENERIC_TAIL.sub("", spelling))
        for form in dict.fromkeys((bare, re.sub("(?<=[a-z]{3})s$", "", bare))):
            if form != spelling and (other := self.exact(form)) and _may_be_one(own, other, spelling):
                return other
        longer = [other for other in self._longer(name) if self._may_abbreviate(spelling, own, other)]
        return longer[0] if len(longer) == 1 else own if len(longer) < 2 or (own and own.type != "person") else None

    def standing(self, spelling: str, entity: Referent) -> int:
        names = (self.name(key) for key in (name_key(spelling), entity.key.partition("#")[0]))
        return max((name.standing for name in names if name), default=0)

    def sense(self, referent: Referent, kind: str) -> Referent | None:
        """The team or the place with this entity's name, be it this entity or a namesake."""
        if referent.type == kind:
            return referent
        name = self.name(key := f"{referent.key}#{kind}")
        return Referent(key, name.spelling, kind) if name else None

    def _longer(self, name: Name | None) -> list[Referent]:
        known = (key for key in (name.short_for if name else ()) if (long := self.name(key)) and long.established)
        return list(dict.fromkeys(other for key in known if (other := self._follow(key))))

    def _may_abbreviate(self, spelling: str, own: Referent | None, long: Referent) -> bool:
        if long.type == "person":
            return spelling[0].isupper() and (own is None or own.type in ("person", UNKNOWN_TYPE))
        if not long.key.startswith(name_key(spelling)):
            return spelling.isupper()  # its initials
        # Two names that were both learnt from text meet at the short one.
        return own is None or (own.type == long.type and bool((name := self.name(long.key)) and name.is_given))

    def _follow(self, key: str) -> Referent | None:
        chain: dict[str, Name] = {}
        while key not in chain and len(chain) < _LONGEST_CHAIN and (name := self.name(key)):
            chain[key] = name
            key = name.alias_of or key
        if not chain:
            return None
        keys = list(chain)
        # Every name in a cycle must arrive at the same one.
        last = min(keys[keys.index(key) :]) if key in chain else keys[-1]
        kind = chain[last].type or next((name.type for name in chain.values() if name.type), UNKNOWN_TYPE)
        return Referent(last, chain[last].spelling, kind)


def _may_be_one(own: Referent | None, other: Referent, spelling: str) -> bool:
    if own is not None:
        is_system = spelling.lower().endswith(" service") and {own.type, other.type} <= SYSTEM_TYPES
        return own.type == other.type or is_system
    is_store = spelling.lower().endswith("database")
    return other.type not in SPLIT_TYPES and (other.type in ("datastore", UNKNOWN_TYPE) or not is_store)


def resolve(spelling: str, names: Names, vocabulary: Vocabulary) -> list[Referent]:
    """Every sense of a spelling, the likeliest first."""
    directory = Directory(names, vocabulary)
    found = directory.find(spelling)
    senses = [found, *(directory.sense(found, kind) for kind in SPLIT_TYPES)] if found else []
    if "team" in re.split(r"[\s_-]+", spelling.lower()):
        senses.sort(key=lambda sense: not sense or sense.type != "team")
    return list(dict.fromkeys(sense for sense in senses if sense))
