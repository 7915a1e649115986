"""Look-up of a spelling among a namespace's names, through aliases and short forms."""

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon.kinds import CLOUDS, COMPOUND_NOUNS
from graphmem_extractors._names.facets import SPLIT_TYPES
from graphmem_extractors._names.spelling import name_parts, without_honorific
from graphmem_extractors._records import Name, Names, Referent
from graphmem_extractors._vocabulary import SYSTEM_TYPES, UNKNOWN_TYPE, Vocabulary

_PARTIES = ("person", "team", "organisation")
_LONGEST_CHAIN = 16  # aliases of aliases; also what ends a cycle


class Directory:
    def __init__(self, names: Names, vocabulary: Vocabulary) -> None:
        self._names = names
        self._known = {name_key(spelling): (spelling, kind) for spelling, kind in vocabulary.known_names.items()}
        self._seen: dict[str, Name | None] = {}
        self._found: dict[str, Referent | None] = {}

    def name(self, key: str) -> Name | None:
        if key not in self._seen:
            name = self._names(key) if key else None
            if key in self._known:
                name = Name(*self._known[key], established=True, alias_of=name.alias_of if name else None)
            self._seen[key] = name
        return self._seen[key]

    def named(self, spelling: str) -> Name | None:
        return self.name(name_key(spelling))

    def exact(self, spelling: str) -> Referent | None:
        """The entity that has this name or alias."""
        name = self.name(key := name_key(spelling))
        return self._follow(key) if name and (name.established or name.alias_of) else None

    def find(self, spelling: str) -> Referent | None:
        """As `exact`, but a name that is only a short form of one other stands for that one."""
        if spelling not in self._found:
            self._found[spelling] = self._find(spelling)
        return self._found[spelling]

    def _find(self, spelling: str) -> Referent | None:
        name, own = self.name(name_key(spelling)), self.exact(spelling)
        if name is None or name.alias_of or own is None:
            return own
        longer = self.longer(spelling)
        longer = [other for other in longer if _may_be_one(own, other)]
        fitting = [other for other in longer if other.type == own.type] or longer
        if len(fitting) != 1:
            return own
        return fitting[0]._replace(type=own.type) if fitting[0].type == UNKNOWN_TYPE else fitting[0]

    def longer(self, spelling: str) -> list[Referent]:
        """The entities that the spelling could be short for."""
        return self.listed_under(name_key(spelling))

    def listed_under(self, short_key: str) -> list[Referent]:
        name = self.name(short_key)
        found = (self._follow(key) for key in (name.short_for if name else ()))
        return list(dict.fromkeys(other for other in found if other))

    def sense(self, referent: Referent, kind: str) -> Referent | None:
        """The team or the place with this entity's name, be it this entity or a namesake."""
        if referent.type == kind:
            return referent
        name = self.name(key := f"{referent.key}#{kind}")
        return Referent(key, name.spelling, kind) if name else None

    def is_own(self, spelling: str) -> bool:
        """Whether the spelling is a name in its own right, and not the one short form of another."""
        return len(self.longer(spelling)) != 1

    def is_alias(self, spelling: str) -> bool:
        name = self.name(name_key(spelling))
        return bool(name and (name.alias_of or name.established))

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


def _may_be_one(short: Referent, long: Referent) -> bool:
    if long.type in _PARTIES:
        return short.type == UNKNOWN_TYPE or short.type in _PARTIES
    if long.type == "host":  # "Leeds" for the "Leeds Data Centre", and "Azure" where one region of it is known
        is_site = long.name.lower().removeprefix(f"{short.name.lower()} ") in COMPOUND_NOUNS
        return is_site or (short.key in CLOUDS and long.key.startswith(short.key))
    if not {long.type, short.type} <= SYSTEM_TYPES | {UNKNOWN_TYPE}:
        return False
    # "Sentry" is not "Sentry UI", nor `billing-api` `billing-api-worker`; but "Cart" is the "Cart Service".
    is_initials = short.name.isupper() and short.name.isalpha() and not long.key.startswith(short.key)
    if long.type == UNKNOWN_TYPE:
        return is_initials
    is_clipped = " " in long.name and not long.name.islower() and _is_clipped(short.name, long.name)
    is_full_form = long.key == f"{short.key}service" and short.type != "datastore" and not long.name.islower()
    is_description = " " in short.name and short.name.islower()
    return is_initials or is_description or is_full_form or is_clipped


def _is_clipped(short: str, long: str) -> bool:
    """As "FarEng" is for "Fare Engine", and "Fares DB" for "Fares Database"."""
    pieces, words = name_parts(short), name_parts(long)
    return len(pieces) == len(words) > 1 and all(
        word.startswith(piece) or (piece, word) == ("db", "database") for piece, word in zip(pieces, words, strict=True)
    )


def resolve(spelling: str, names: Names, vocabulary: Vocabulary) -> list[Referent]:
    directory = Directory(names, vocabulary)
    found = directory.find(spelling) or directory.find(spelling := without_honorific(spelling))
    if found and found.type in SYSTEM_TYPES | {UNKNOWN_TYPE} and not directory.is_own(spelling):
        found = next((long for long in directory.longer(spelling) if long.name.endswith(f" {found.name}")), found)
    if found is None:
        longer = [other for other in directory.longer(spelling) if other.type != UNKNOWN_TYPE]
        return longer if len(longer) == 1 else []
    senses = [found, *(directory.sense(found, kind) for kind in SPLIT_TYPES)]
    if "team" in spelling.lower().split():
        senses.sort(key=lambda sense: not sense or sense.type != "team")
    return list(dict.fromkeys(sense for sense in senses if sense))
