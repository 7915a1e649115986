"""The entity that a pronoun or a description stands for, given what its clause would take."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import grammar, kinds
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._names.spelling import name_parts
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import (
    HOSTS,
    PARTIES,
    PEOPLE,
    RESOURCES,
    SERVICES,
    SYSTEMS,
    TEAMS,
    Argument,
    Event,
)
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.mood import Mood
from graphmem_extractors._text.outline import Token
from graphmem_extractors._text.phrases import Phrase
from graphmem_extractors._text.register import Register

_THINGS = SYSTEMS | HOSTS
_CALLERS = SERVICES | {"external"}  # a service is taken for someone else's until a text gives it an owner
_TOWARDS = ("to", "in", "for", "at")  # but "it turns to X" and "it looks in X" are about something
_FEW = 3  # "those queues" are no more than this
_COUNTS = {"both": 2, "two": 2, "three": 3, "four": 4}
_EMPTY_SUBJECT_VERBS = ("turn", "seem", "mean", "appear", "look", "happen", "leave")  # "it turns out", "that means"


def referred_to(
    phrase: Phrase, clause: Clause, scene: Scene, besides: list[Referent], earlier_it: Referent | None
) -> list[Argument]:
    """`besides` are the clause's other entities; `earlier_it` is what "it" already meant in this sentence."""
    word, is_subject, whole = phrase.head.word, phrase in clause.subjects, True
    if len(phrase.tokens) == 1 and (word in grammar.PRONOUNS or word in ("ours", "theirs")):
        wanted = _as_subject(clause, word) if is_subject else _as_object(clause, phrase.prep)
        if (
            is_subject and clause.verb in _EMPTY_SUBJECT_VERBS and not any(p.prep in _TOWARDS for p in clause.objects)
        ) or (word == "them" and _is_cargo(phrase, clause)):
            found = []
        elif _is_the_writers(phrase, clause):
            found = scene.writers()
        elif (
            word == "it"
            and (is_subject or not phrase.prep)
            and earlier_it
            and earlier_it.type in wanted
            and earlier_it not in besides
        ):
            found = [earlier_it]
        else:
            found = _pronoun(word, wanted, scene, besides, as_subject=is_subject or phrase.prep == "by")
    elif phrase.determiner in ("my", "our") and kinds.TYPE_NOUNS.get(phrase.noun) == "team" and len(phrase.tokens) == 2:
        found = scene.writers()
    elif word == "one" and phrase.determiner in ("this", "that") and len(phrase.tokens) == 2:
        found = _pronoun("it", SYSTEMS, scene, besides, as_subject=True)
    elif _is_whole_page(phrase, clause):
        found = scene.featured(None)
    elif word in ("former", "latter") and phrase.determiner == "the":
        found = scene.one_of_two(first=word == "former")
    elif phrase.determiner in ("his", "her") and kinds.TYPE_NOUNS.get(phrase.noun) == "team":
        found = scene.just_mentioned(TEAMS) or [
            team for lead in scene.just_mentioned(PEOPLE) for team in scene.led_by(lead)
        ]
    elif phrase.determiner in ("its", "their", "his", "her", "my") and is_subject:
        found, whole = _pronoun(phrase.determiner, SYSTEMS, scene, besides, as_subject=True), False
    elif phrase.determiner == "its" and len(phrase.tokens) == 2 and kinds.TYPE_NOUNS.get(phrase.noun) == "datastore":
        found = scene.just_mentioned(frozenset({"datastore"})) if clause.verb in verbs.SURELY_OWNING else []
    else:
        found = _description(phrase, scene, besides, as_subject=is_subject)
    return [Argument(entity, phrase, phrase.prep, whole, named=False) for entity in found]


def _is_cargo(phrase: Phrase, clause: Clause) -> bool:
    """In "takes the files and loads them into X", "them" is no system."""
    is_handled = clause.verb not in verbs.OWNING | verbs.RUNNING and not phrase.prep
    before = (token for token in clause.tokens[: phrase.start] if token.tag == "NNS")
    return is_handled and (clause.tense == "VBZ" or any(token.lemma not in kinds.TYPE_NOUNS for token in before))


def _is_whole_page(phrase: Phrase, clause: Clause) -> bool:
    """As in "the services below" and "everything on this page"."""
    is_all = phrase.head.word in ("everything", "all") or (
        phrase.head.tag == "NNS" and kinds.TYPE_NOUNS.get(phrase.noun) == "service"
    )
    is_counted = any(token.word in _COUNTS for token in phrase.tokens)
    after = {token.word for token in clause.tokens[phrase.end : phrase.end + 4]}
    return is_all and not is_counted and bool(after & {"below", "here", "page"})


def _is_the_writers(phrase: Phrase, clause: Clause) -> bool:
    """As in "we own X" and "X is ours"."""
    word = phrase.head.word
    return (
        word == "ours"
        or (word, clause.verb) == ("us", "belong")
        or (word == "we" and clause.verb in verbs.SURELY_OWNING)
    )


def described_entities(event: Event) -> Iterator[tuple[Referent, Phrase]]:
    """Each system or host with the phrase that says what it is: "X is a big screen", "X, our route finder,"."""
    if event.mood is not Mood.FACT:
        return
    named = {a.phrase: a.entity for a in event.subjects + event.objects if a.whole and a.entity.type in _THINGS}
    clause = event.clause
    for phrase in clause.phrases:
        is_complement = event.verb == "be" and phrase.start == clause.at + 1 and len(clause.subjects) == 1
        holder = clause.subjects[0] if is_complement else phrase.before if phrase.link == "comma" else None
        is_description = phrase.determiner in ("a", "an", "the", "our") and phrase.head.tag == "NN"
        if holder in named and is_description and phrase.noun not in kinds.VAGUE_WORDS | kinds.GENERIC_NOUNS:
            yield named[holder], phrase


def _as_subject(clause: Clause, word: str) -> frozenset[str]:
    verb, says_where = clause.verb, bool(clause.words & {"on", "in", "from"})
    if clause.passive:
        return SYSTEMS | TEAMS if verb in verbs.LEADING else SYSTEMS
    is_personal = (
        word != "it" and not says_where and verb in verbs.OWNING | verbs.TAKING | verbs.LEAVING | verbs.JOINING
    )
    if is_personal or verb in verbs.SURELY_OWNING or clause.words & {"responsible", "accountable"}:
        return PARTIES
    if verb in ("host", "carry", "house"):
        return HOSTS
    if verb in verbs.USING and verb not in ("hold", "keep", "store"):
        return _CALLERS
    return SYSTEMS | HOSTS if verb in verbs.HOSTING and not says_where else SYSTEMS


def _as_object(clause: Clause, prep: str) -> frozenset[str]:
    if prep == "by":
        return PARTIES if clause.verb in verbs.OWNING else SERVICES
    if (prep == "with" and clause.verb in verbs.RESTING_WITH | verbs.JOINING) or (
        prep in ("to", "") and clause.verb in verbs.JOINING | verbs.LEADING - verbs.OWNING
    ):
        return PARTIES
    if prep in ("on", "onto", "from") and clause.verb in verbs.RUNNING | {"put", "serve"} and clause.tag != "VBZ":
        return HOSTS
    return SYSTEMS | HOSTS if prep and clause.verb not in verbs.USING else SYSTEMS


def _pronoun(
    word: str, wanted: frozenset[str], scene: Scene, besides: list[Referent], *, as_subject: bool
) -> list[Referent]:
    def latest(types: frozenset[str]) -> list[Referent]:
        found = scene.latest(lambda entity: entity.type in types and entity not in besides, as_subject=as_subject)
        return [found] if found else []

    if word in ("i", "me", "my"):
        return [scene.speaker] if scene.speaker else []
    if word in ("he", "she", "him", "her", "his"):
        personified = scene.running(PEOPLE | SERVICES) if as_subject and wanted == _CALLERS else None
        return [personified] if personified else latest(PEOPLE) or (latest(SERVICES) if word == "she" else [])
    if word in ("we", "us", "our", "ours"):
        return [scene.topic] if scene.topic and scene.topic.type in wanted & (TEAMS | SYSTEMS) else []
    if word in ("it", "its", "this", "that"):
        return latest(wanted - PEOPLE) or latest(SYSTEMS if wanted == _CALLERS else _THINGS)
    if word in ("they", "them", "their", "theirs", "these", "those"):
        return (scene.group or scene.several(2)) if wanted & SYSTEMS else latest(TEAMS) or latest(wanted - PEOPLE)
    return scene.several(_COUNTS[word]) if word in _COUNTS else []


def _description(phrase: Phrase, scene: Scene, besides: list[Referent], *, as_subject: bool) -> list[Referent]:
    """What "the service", "the gateway", "the same team" or "both jobs" stands for."""
    kind = kinds.TYPE_NOUNS.get(phrase.noun)
    said = [token.text.lower() for token in phrase.tokens]
    if "same" in said and kind in ("team", "host"):
        return scene.just_mentioned(frozenset({kind})) or scene.elsewhere_on_page("teams", frozenset({kind}), 1)
    if count := next((_COUNTS[word] for word in said if word in _COUNTS), 0):
        refers = phrase.determiner in grammar.DEFINITE or "all" in said
        if not refers:  # "two small systems", which the paragraphs below then name
            return scene.featured(count) if kind == "service" else []
        is_any_system = phrase.noun in ("system", "component")
        return scene.several(count, None if is_any_system else kind) if kind or said[-1] in _COUNTS else []
    if phrase.determiner not in grammar.DEFINITE or phrase.head.shape or not (kind or phrase.head.tag[:2] == "NN"):
        return []
    modifiers = [word for word in said[:-1] if word not in kinds.PLAIN_MODIFIERS]
    if (
        "new" in said
        and kind in _THINGS
        and not scene.in_page
        and (news := scene.first_named(kind))
        and news not in besides
    ):
        return [news]
    if phrase.head.tag == "NNS" and phrase.determiner in ("these", "those") and kind in SYSTEMS and not modifiers:
        return scene.fitting(lambda entity: entity.type == kind and entity not in besides)[:_FEW]
    found = _under_discussion(phrase.head, modifiers, scene, besides, as_subject=as_subject)
    found = found or scene.described_as(phrase.noun, modifiers)
    found = found or _known_as(phrase.head, modifiers, scene, as_subject=as_subject)
    found = found or _best_fit(phrase, modifiers, scene, besides)
    if not found and as_subject and kind and scene.register is Register.DESCRIPTION and phrase.head.tag == "NN":
        found = scene.only(kind) if kind == "service" and len(modifiers) < 2 else None  # "the reporting software"
    return [scene.note(found, phrase.text)] if found and found not in besides else []


def _best_fit(phrase: Phrase, modifiers: list[str], scene: Scene, besides: list[Referent]) -> Referent | None:
    """Writers describe things in fresh words: "the map" for `YardMap`, "the rates database" for the only one named."""
    if scene.register is Register.GUIDE or phrase.head.tag != "NN" or len(modifiers) > 2:
        return None
    kind, said = kinds.TYPE_NOUNS.get(phrase.noun), {word.removesuffix("s") for word in modifiers}

    def parts(entity: Referent) -> list[str]:
        return [part.removesuffix("s") for part in name_parts(entity.name)]

    known = scene.fitting(lambda entity: entity.type in SYSTEMS and entity not in besides)
    if kind is None:
        owned = known if phrase.prep == "for" or not phrase.prep else []
        return next((e for e in owned if e.type != "service" and not said and parts(e)[1:][-1:] == [phrase.noun]), None)
    if kind not in ("service", "datastore", "topic"):
        return None
    alike = [e for e in known if e.type == kind or (kind != "service" and e.type in RESOURCES)]
    by_word = [entity for entity in alike if (said | {phrase.noun}) & set(parts(entity))]
    typed = [entity for entity in alike if entity.type == kind != "service"]
    is_plain = phrase.noun not in kinds.WEAK_IN_NAMES and not said & kinds.OTHERS
    return by_word[0] if len(by_word) == 1 else typed[0] if len(typed) == 1 and is_plain else None


def _under_discussion(
    noun: Token, modifiers: list[str], scene: Scene, besides: list[Referent], *, as_subject: bool
) -> Referent | None:
    kind, is_generic = kinds.TYPE_NOUNS.get(noun.lemma), noun.lemma in kinds.GENERIC_NOUNS

    def by_name(entity: Referent) -> bool:
        parts = name_parts(entity.name)
        return len(parts) > 1 and parts[-1] == noun.word and entity.type in _THINGS and is_free(entity)

    def by_type(entity: Referent) -> bool:
        return entity.type == kind and noun.tag == "NN" and is_generic and is_free(entity)

    def is_free(entity: Referent) -> bool:
        return entity not in besides and set(modifiers) <= set(name_parts(entity.name))

    # "The cache" prefers a name that ends in "cache"; "the service" is simply the one being talked about.
    if noun.lemma in ("application", "system") and scene.topic and by_type(scene.topic) and scene.in_page:
        return scene.topic
    named = None if kind == "service" and is_generic else scene.latest(by_name, as_subject=as_subject)
    return named or scene.latest(lambda entity: by_name(entity) or by_type(entity), as_subject=as_subject)


def _known_as(noun: Token, modifiers: list[str], scene: Scene, *, as_subject: bool) -> Referent | None:
    if len(modifiers) > 2 or (not modifiers and noun.lemma in kinds.GENERIC_NOUNS):
        return None
    longer = [
        entity for entity in scene.directory.longer(" ".join([*modifiers, noun.text])) if _is_called(entity, noun)
    ]
    if len(longer) == 1:
        return longer[0]
    fits_topic = scene.topic and scene.topic.type == kinds.TYPE_NOUNS.get(noun.lemma)
    return scene.topic if fits_topic and as_subject and not modifiers else None


def _is_called(entity: Referent, noun: Token) -> bool:
    """So "the gateway" can be `card-gateway` and "the ledger" `ledger-pg`, but "the fare" is not `fare-rules`."""
    parts = name_parts(entity.name)
    if parts[-1:] == (noun.word,):
        # "The list" is rarely `WaitList`, as the word says nothing of what that is.
        is_telling = noun.lemma in kinds.TYPE_NOUNS or noun.word.endswith(("er", "or")) or " " in entity.name
        return entity.type in _THINGS and is_telling and (noun.tag != "NNS" or entity.type == "topic")
    if noun.word not in parts:  # the text said so: "Atlas is the patcher"
        return entity.type in _THINGS
    return entity.type == "datastore" and noun.word in kinds.STORE_NICKNAMES
