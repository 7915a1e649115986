"""The entity that a noun phrase names, whether or not it looks like a name."""

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon.relations import ALL_VERBS, LINK_NOUNS
from graphmem_extractors._names.spelling import TECHNOLOGY
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import PARTIES, SYSTEMS, Argument, is_product
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.phrases import Phrase, is_time
from graphmem_extractors._text.plain_names import stands_alone
from graphmem_extractors._text.register import Register
from graphmem_extractors._text.tokens import is_verb_form
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_NEVER_NAMES = grammar.FUNCTION_WORDS | kinds.GENERIC_NOUNS | kinds.BARE_NOUNS
_LONGEST_PLAIN_NAME = 3  # words; each length tried is a row in the ledger


def named_arguments(phrase: Phrase, scene: Scene) -> list[Argument]:
    """The entity that the phrase names, or else one that it has a part of, as in "X's logs"."""
    tokens = [token for token in phrase.tokens if token.tag not in ("DT", "PDT", "PRP$")]
    cut = max((at for at, token in enumerate(tokens) if token.tag == "POS"), default=-1)
    possessor, rest = tokens[: max(cut, 0)], tokens[cut + 1 :]
    entity = _team(possessor, rest, scene) or scene.by_head_word(phrase) or _whole(rest, phrase, scene)
    if entity and entity.type != TECHNOLOGY:
        return [Argument(entity, phrase, phrase.prep)]
    if len(possessor) > 2 and possessor[-2].tag == "POS" and kinds.TYPE_NOUNS.get(possessor[-1].lemma) == "team":
        team = _team(possessor[:-2], possessor[-1:], scene)  # "Ana's team's" is not Ana's
        return [Argument(team, phrase, phrase.prep, whole=False)] if team else []
    inner = (scene.name_token(token) for token in (*reversed(possessor), *reversed(rest)) if token.shape)
    parts = [found for found in inner if found and found.type != TECHNOLOGY and not is_product(found)]
    parts = parts or [found for found in [_whole(possessor, phrase, scene)] if found]
    count = 2 if phrase.noun in LINK_NOUNS else 1  # "A's B integration" has two ends
    return [Argument(part, phrase, phrase.prep, whole=False) for part in parts[:count]]


def with_known_names(tokens: list[Token], scene: Scene) -> list[Token]:
    """Reading cannot always tell that an ordinary word is a name. The namespace can."""
    tokens = _with_joined_names(tokens, scene)
    if scene.register is Register.GUIDE:
        return tokens
    return [
        token.but(shape=shape, tag="NNP", lemma="") if (shape := _known_shape(tokens, at, scene)) else token
        for at, token in enumerate(tokens)
    ]


def _known_shape(tokens: list[Token], at: int, scene: Scene) -> str:
    token, following = tokens[at], tokens[at + 1] if at + 1 < len(tokens) else Token("", 0)
    if _is_known_opener(token, following, scene):
        return "proper"
    if token.shape or not token.text.islower() or token.word in _NEVER_NAMES:
        return ""
    before = tokens[at - 1] if at else Token("", 0)
    is_before_role = kinds.TYPE_NOUNS.get(following.lemma) == "person"  # "our newest billing hire"
    is_in_compound = following.tag in ("NN", "NNS") and not (is_verb_form(following.word) or is_time(tokens, at + 1))
    is_after_noun = before.tag == "NN" and token.dep not in ("nsubj", "appos")
    if not is_before_role and (is_in_compound or is_after_noun or not stands_alone(tokens, at)):
        return ""
    # The parser took it for an ordinary word, so only its place shows it to be a noun.
    is_placed = before.word in grammar.PREPOSITIONS or (
        following.tag in ("VBZ", "VBD") and before.tag in ("", "RB", ",", "CC")
    )
    if not (token.tag.startswith("NN") or (is_placed and token.word not in ALL_VERBS and not is_verb_form(token.word))):
        return ""
    name = scene.directory.named(token.text)
    is_known = name and (name.established or name.alias_of) and name.spelling == token.text and name.type != TECHNOLOGY
    return "identifier" if is_known and (token.word.isalpha() or "-" in token.word) else ""


def _is_known_opener(token: Token, following: Token, scene: Scene) -> bool:
    if token.shape or not token.text.istitle() or token.word in grammar.FUNCTION_WORDS:
        return False
    if token.tag.startswith("VB") or following.tag.startswith("NN"):  # "Store the file", "Search results are"
        return False
    name = scene.directory.named(token.text)
    return bool(name and name.established and name.spelling == token.text and name.type in SYSTEMS)


def _with_joined_names(tokens: list[Token], scene: Scene) -> list[Token]:
    """A name with "and" in it, which reading took for two."""
    for at in range(len(tokens) - 2):
        left, joint, right = tokens[at : at + 3]
        if joint.word == "and" and left.text[0].isupper() and right.text[0].isupper():
            spelling = f"{left.text} and {right.text}"
            if scene.directory.exact(spelling):
                name = left.but(text=spelling, shape="proper", tag="NNP", lemma="")
                joined = [*tokens[:at], name, *tokens[at + 3 :]]
                moved = [t.but(head=max(t.head - 2, at)) if t.head > at else t for t in joined]
                return _with_joined_names(moved, scene)
    return tokens


def _team(possessor: list[Token], rest: list[Token], scene: Scene) -> Referent | None:
    """As in "Ana's team", or "the Billing team" where `billing` is also a service."""
    is_team = bool(rest) and kinds.TYPE_NOUNS.get(rest[-1].lemma) == "team"
    if possessor and (is_team or (len(rest) == 1 and rest[0].lemma in kinds.FOLLOWERS)):
        return _only(scene.directory.longer(f"{possessor[-1].text}'s"), "team", scene)
    if not is_team:
        return None
    namesake = scene.directory.exact(rest[-2].text) if len(rest) > 1 else None
    return scene.as_sense(namesake, "team") if namesake and namesake.type in SYSTEMS else None


def _only(entities: list[Referent], kind: str, scene: Scene) -> Referent | None:
    fitting = [entity for entity in entities if entity.type == kind]
    return scene.note(fitting[0]) if len(fitting) == 1 else None


def _whole(tokens: list[Token], phrase: Phrase, scene: Scene) -> Referent | None:
    """The entity that these words name, perhaps with nouns for its type after them."""
    kind = None
    while tokens:
        entity = _ending(tokens, phrase, scene, typed=kind is not None)
        if entity and (kind is None or len(tokens) == 1 or not is_product(entity)):
            return _of_kind(entity, kind, scene)
        last = tokens[-1].lemma or tokens[-1].text.lower()
        noun_kind = kinds.TYPE_NOUNS.get(last) or kinds.ENGINES.get(last)
        if noun_kind == "person" or not (noun_kind or last in kinds.ASPECT_NOUNS):
            named = scene.name_token(tokens[0]) if kind and len(tokens) == 2 and tokens[0].shape else None
            return named if named and named.type == kind != "service" else None  # "the Orders message topic"
        kind, tokens = noun_kind if noun_kind and last not in kinds.PARTS else kind or "", tokens[:-1]
        if kind in SYSTEMS and tokens and (entity := _by_stem(tokens[-1], kind, scene)):
            return entity
    return None


def _ending(tokens: list[Token], phrase: Phrase, scene: Scene, *, typed: bool) -> Referent | None:
    """The entity that the last few words name."""
    for length in range(min(len(tokens), _LONGEST_PLAIN_NAME), 1, -1):
        run = tokens[-length:]
        spelling = " ".join(token.text for token in run)
        is_compound = all(token.tag.startswith(("NN", "VBG", "JJ", "CD")) for token in run)
        found = scene.directory.exact(spelling) if is_compound else None
        # "The billing service" is a name only for want of one called `billing`.
        stem = scene.directory.exact(run[0].text) if found and found.name == spelling.lower() else None
        if found and not (stem and stem.type == found.type):
            return scene.lookup(spelling)
    if tokens[-1].shape:
        found = scene.name_token(tokens[-1])
        return None if found and is_product(found) and any(token.shape for token in tokens[:-1]) else found
    return _plain_word(tokens[-1], phrase, scene, typed=typed) if len(tokens) == 1 or typed else None


def _plain_word(token: Token, phrase: Phrase, scene: Scene, *, typed: bool) -> Referent | None:
    if not token.tag.startswith(("NN", "VBG", "JJ")) or not token.text[0].isalpha():
        return None
    if token.word in grammar.FUNCTION_WORDS or token.word in kinds.GENERIC_NOUNS:
        return None
    name, found = scene.directory.named(token.text), scene.directory.find(token.text)
    if name is None or found is None:
        is_bare = not phrase.determiner or phrase.head.word == "team"
        longer = scene.directory.longer(token.text) if is_bare else []
        return _only(longer, "team", scene) or _only(longer if token.text[0].isupper() else [], "person", scene)
    if found.type in (UNKNOWN_TYPE, TECHNOLOGY) or (found.type == "person" and phrase.determiner):
        return None
    # A page spells its names with care, so there "email" is not the service Email. A note may not bother.
    may_be_name = not scene.in_page or name.spelling.islower() or token.text[0].isupper() or found.type == "team"
    stands_as_name = may_be_name if not phrase.determiner else phrase.determiner == "the" and name.spelling.islower()
    return scene.lookup(token.text) if typed or name.alias_of or stands_as_name else None


def _by_stem(stem: Token, kind: str, scene: Scene) -> Referent | None:
    """`fares-db` for "the fares database"."""
    if not stem.tag.startswith(("NN", "VBG")):
        return None
    exact = scene.directory.exact(stem.text)
    return None if exact and exact.type == kind else _only(scene.directory.longer(stem.text), kind, scene)


def _of_kind(entity: Referent, kind: str | None, scene: Scene) -> Referent | None:
    """The entity, unless the noun after its name shows that something else is meant: "the Billing database"."""
    if kind == "team" and entity.type != "organisation":
        return scene.as_sense(entity, "team")
    is_other = entity.type in PARTIES or (kind in ("datastore", "topic") and entity.type == "service")
    return None if kind and is_other else entity
