"""How much of an event counts in a guide, where most names appear only in passing."""

import re
from dataclasses import replace

from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._relations.statements import SYSTEMS, Argument, Event
from graphmem_extractors._text.mood import Mood, is_past

_OUTSIDE_LINK = re.compile(r"https?://|\]\[|\[[^\]\n]{1,80}\](?!\()")


def is_guidance(text: str, events: list[Event]) -> bool:
    """Whether a sentence of a description reads like one from a guide: it links outwards, or says how to do a thing."""
    opens_with_aim = text.startswith("To ") and any(event.mood is Mood.UNREAL for event in events[1:])
    return opens_with_aim or bool(_OUTSIDE_LINK.search(text))


def cautious(event: Event) -> Event:
    """Keep only what is said outright: a plain verb in the present, between entities that are named in full."""
    clause = event.clause
    is_plain = event.verb in verbs.PLAIN_VERBS or bool(clause.words & verbs.OWNING_WORDS)
    is_main = clause.tense in ("VBZ", "VBP") or (clause.passive and clause.antecedent is not None)
    is_general = not is_past(clause) and not any(
        token.word in ("can", "if", "when") or (token.word == "that" and token.tag == "IN")
        for token in clause.tokens[: clause.at]
    )
    if not (is_plain and is_main and is_general and clause.at >= 0) and event.mood is Mood.FACT:
        return replace(event, mood=Mood.UNREAL)
    if clause.passive and event.verb in verbs.SENDING | verbs.USING.keys() and not event.objects_of(SYSTEMS, "by"):
        return replace(event, mood=Mood.UNREAL)
    subjects = [argument for argument in event.subjects if _is_outright(argument) or _is_this_system(argument)]
    if clause.antecedent and not clause.subjects:  # only of the name just before it, and that not an agent
        subjects = [a for a in subjects if a.phrase.first is clause.antecedent.first and a.prep != "by"]
    objects = [argument for argument in event.objects if _is_outright(argument) and _is_near(argument, event)]
    return replace(event, subjects=subjects, objects=objects, actors=[], nearby=[])


def _is_outright(argument: Argument) -> bool:
    is_payload = argument.phrase.head.tag == "NNS" or argument.phrase.determiner in ("a", "an", "our", "its")
    return argument.whole and argument.named and not is_payload and any(token.shape for token in argument.phrase.tokens)


def _is_this_system(argument: Argument) -> bool:
    phrase = argument.phrase
    return argument.whole and (phrase.head.word == "it" or phrase.text.lower() in ("this service", "this application"))


def _is_near(argument: Argument, event: Event) -> bool:
    """The second phrase after a verb is still its own; later ones often belong to something else."""
    firsts = list(dict.fromkeys(p.first for p in event.clause.objects if p.start > event.clause.at))
    return argument.phrase.first in firsts[:2] or argument.phrase is event.clause.antecedent
