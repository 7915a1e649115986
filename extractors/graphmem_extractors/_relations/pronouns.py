"""The entity that a pronoun or a description stands for, given what its clause would take."""

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import HOSTS, PARTIES, SERVICES, SYSTEMS, TEAMS, Argument
from graphmem_extractors._text.clauses import Clause
from graphmem_extractors._text.phrases import Phrase

_EMPTY_SUBJECT_VERBS = ("turn", "seem", "mean", "appear", "look", "happen")  # "it turns out", "that means"


def referred_to(
    phrase: Phrase, clause: Clause, scene: Scene, besides: list[Referent], earlier_it: Referent | None
) -> list[Argument]:
    """`besides` are the clause's other entities; `earlier_it` is what "it" already meant in this sentence."""
    word, is_subject, whole = phrase.head.word, phrase in clause.subjects, True
    if len(phrase.tokens) == 1 and (word in grammar.PRONOUNS or word in ("ours", "theirs")):
        wanted = _as_subject(clause, word) if is_subject else _as_object(clause, phrase.prep)
        if is_subject and clause.verb in _EMPTY_SUBJECT_VERBS:
            found = []
        elif is_subject and word == "it" and earlier_it and earlier_it.type in wanted and earlier_it not in besides:
            found = [earlier_it]
        else:
            found = scene.pronoun(word, wanted, besides, as_subject=is_subject or phrase.prep == "by")
    elif word in ("former", "latter") and phrase.determiner == "the":
        found = scene.one_of_two(first=word == "former")
    elif phrase.determiner in ("its", "their", "his", "her", "my") and is_subject:
        found, whole = scene.pronoun(phrase.determiner, SYSTEMS, besides, as_subject=True), False
    else:
        found = scene.description(phrase, besides, as_subject=is_subject)
    return [Argument(entity, phrase, phrase.prep, whole, named=False) for entity in found]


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
        return SERVICES
    return SYSTEMS | HOSTS if verb in verbs.HOSTING and not says_where else SYSTEMS


def _as_object(clause: Clause, prep: str) -> frozenset[str]:
    if prep == "by":
        return PARTIES if clause.verb in verbs.OWNING else SERVICES
    if (prep == "with" and clause.verb in verbs.RESTING_WITH) or (
        prep in ("to", "") and clause.verb in verbs.JOINING | verbs.LEADING - verbs.OWNING
    ):
        return PARTIES
    return SYSTEMS | HOSTS if prep and clause.verb not in verbs.USING else SYSTEMS
