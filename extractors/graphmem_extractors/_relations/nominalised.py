"""Events told with a noun: "the move of X to Y was completed", "A's dependency on B"."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._relations.statements import Argument, Event
from graphmem_extractors._text.mood import Mood
from graphmem_extractors._text.phrases import Phrase


def nominalised(event: Event, resolved: Mapping[Phrase, list[Argument]]) -> Iterator[Event]:
    """Each such noun in the clause, as if it were its verb."""
    clause = event.clause
    phrases = sorted(clause.phrases, key=lambda phrase: phrase.start)
    for at, phrase in enumerate(phrases):
        verb = verbs.NOMINALISED.get(phrase.noun)
        if verb is None or phrase.determiner == "no" or event.mood is not Mood.FACT:
            continue
        chain = [phrase]
        for following in phrases[at + 1 :]:
            if following.before is not chain[-1] or not following.link:
                break
            chain.append(following)
        arguments = [_as_written(argument) for each in chain for argument in resolved.get(each, [])]
        holders = [a._replace(whole=True, prep="") for a in arguments if a.phrase is phrase or a.prep == "of"]
        others = [a for a in arguments if a.phrase is not phrase and a.prep != "of"]
        if verb in verbs.USING:
            yield from _standing(event, verb, holders, others)
        elif _was_done(event, phrase):
            others += [a for a in event.objects if a.phrase not in chain and a.prep in ("to", "from")]
            yield replace(event, clause=replace(clause, verb=verb, objects=[]), subjects=holders, objects=others)


def _as_written(argument: Argument) -> Argument:
    first = argument.phrase.first
    follows_care = first.before is not None and first.before.noun in verbs.OWNING_WORDS
    return argument._replace(prep="of" if follows_care else argument.phrase.prep, whole=True)


def _was_done(event: Event, phrase: Phrase) -> bool:
    clause = event.clause
    if clause.at < 0 or event.verb == "be":
        return bool(clause.words & verbs.DONE)
    return event.verb in verbs.COMPLETING and (clause.tag in ("VBD", "VBN") or phrase in clause.subjects)


def _standing(event: Event, verb: str, holders: list[Argument], others: list[Argument]) -> Iterator[Event]:
    """To speak of "A's calls to B" is to say that there are some, unless the clause does away with them."""
    if event.verb in verbs.DROPPING | verbs.RETIRING or event.clause.words & (verbs.GONE | {"formerly", "old"}):
        return
    doers = [argument for argument in others if argument.prep in ("by", "from")]
    targets = [argument for argument in others if argument.prep in ("on", "upon", "to", "against")]
    if verb in ("use", "query"):
        holders, targets = doers, [holder for holder in holders if holder.phrase.prep == "of"]
    if (users := doers or holders) and targets:
        clause = replace(event.clause, verb=verb, helpers=[], at=-1)
        yield replace(event, clause=clause, subjects=users, objects=targets)
