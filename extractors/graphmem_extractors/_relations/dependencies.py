"""Which system needs which. The two types set the direction unless the verb says otherwise."""

from collections.abc import Iterator

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.statements import (
    RESOURCES,
    SERVICES,
    SYSTEMS,
    Argument,
    Event,
    Statement,
    dependency_predicate,
    is_product,
    is_vendor,
)
from graphmem_extractors._text.mood import Mood, is_past
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_MEANS = ("via", "through", "against", "front")
_PLACES = ("", "to", "from", "on", "upon", "in", "into", "onto", "with", "off", "at", "over", "by", "inside", *_MEANS)


def dependencies(event: Event) -> Iterator[Statement]:
    systems = [a for a in event.objects if a.entity.type in SYSTEMS or _is_unknown_target(event, a)]
    systems = [a for a in systems if not is_product(a.entity) or _plainly_uses(event, a, systems)]
    subjects = [a for a in event.subjects if a.entity.type in SYSTEMS]
    agents = [a for a in systems if a.prep == "by" and a.whole] if event.clause.passive else []
    if agents:
        yield from _passive(event, subjects, agents, [a for a in systems if a not in agents])
    elif subjects:
        for subject in subjects:
            for target in systems:
                yield from _between(event, subject, target)
        if not systems:
            yield from _resource_of_topic(event, subjects)
    elif not any(a.whole and a.named for a in event.subjects):
        yield from _without_subject(event, systems)


def _is_unknown_target(event: Event, target: Argument) -> bool:
    is_plain = target.entity.type in (UNKNOWN_TYPE, "organisation") and target.whole and target.phrase.head.shape != "code"
    if not is_plain or not event.subjects or is_past(event.clause) or target.phrase.determiner:
        return False
    if event.verb in verbs.USING or event.verb in verbs.SENDING:
        return target.prep in ("to", "from", "with", "against", *_MEANS) or (event.verb in verbs.SURE_USING and target.prep in ("", "on"))
    return target.prep in ("via", "through", "over")


def _plainly_uses(event: Event, product: Argument, systems: list[Argument]) -> bool:
    alone = all(is_product(other.entity) for other in systems) and bool(event.subjects_of(SYSTEMS))
    return alone and (event.verb in verbs.SURE_USING or event.verb == "store") and not product.phrase.determiner


def _needs(event: Event, user: Referent, target: Referent, prep: str) -> Iterator[Statement]:
    if user != target and not is_product(user):
        yield Statement(user, dependency_predicate(verbs.USING.get(event.verb, ""), prep, target), target)


def _passive(event: Event, subjects: list[Argument], agents: list[Argument], others: list[Argument]) -> Iterator[Statement]:
    if event.verb in verbs.UNRELATED:
        return
    for agent in agents:
        for subject in subjects:
            serves = event.verb in verbs.SERVING | verbs.PERFORMING or agent.entity.type in RESOURCES
            if subject.entity.type == "service" and (serves or not subject.whole and event.verb not in verbs.USING):
                yield Statement(subject.entity, "depends_on", agent.entity)
            elif agent.entity.type == "service" and (subject.entity.type in RESOURCES or event.verb in verbs.USING):
                yield from _needs(event, agent.entity, subject.entity, "to" if event.verb == "feed" else "")
        for other in others if not is_vendor(agent.entity) else ():
            yield from _between(event, agent, other)
        if not subjects and not others:
            yield from _done_for_actor(event, agent.entity)


def _done_for_actor(event: Event, agent: Referent) -> Iterator[Statement]:
    """"Payment is taken by X" on a service's page; "read by X" on a datastore's."""
    for actor in event.actors:
        if actor.type in RESOURCES and agent.type == "service":
            yield from _needs(event, agent, actor, "")
        elif actor.type == "service" and not event.clause.subjects and event.verb in verbs.USING:
            yield from _needs(event, agent, actor, "")
        elif actor.type == "service" and actor != agent and event.verb not in verbs.CONSUMING and not is_past(event.clause):
            yield Statement(actor, "depends_on", agent)


def _between(event: Event, subject: Argument, target: Argument) -> Iterator[Statement]:
    user, used, verb = subject.entity, target.entity, event.verb
    acts = user.type == "service" or (subject.whole and _acts(event) and not is_vendor(user))
    if acts and _is_used(event, target):
        yield from _needs(event, user, used, target.prep)
    elif used.type == "service" and target.whole and subject.whole and _is_served(event, user, target):
        yield Statement(used, "consumes_from" if user.type == "topic" and verb == "feed" else "depends_on", user)
    elif user.type == "datastore" and event.clause.passive and verb in verbs.FILLING and target.prep == "from":
        if used.type in RESOURCES and subject.whole:
            yield Statement(user, "reads_from", used)
    elif user.type in RESOURCES and subject.whole and verb in ("depend", "rely") and target.prep in ("on", "upon"):
        yield Statement(user, "depends_on", used)


def _acts(event: Event) -> bool:
    """Whether the verb shows its subject to be the active party, whatever its type."""
    return event.verb in verbs.USING and event.verb not in verbs.HOLDING and not event.clause.passive


def _is_used(event: Event, target: Argument) -> bool:
    verb, prep, kind = event.verb, target.prep, target.entity.type
    if verb == "call" and event.clause.passive and not prep:  # "a branch called X"
        return False
    if prep == "without":  # "cannot start without X"
        return any(token.word in grammar.NEGATIONS for token in event.clause.helpers)
    if event.clause.at < 0 and prep == "to":  # "A -> B"
        return target.whole and len(event.clause.objects) == 1
    if prep not in _PLACES or (target.phrase.head.word == "it" and verb not in verbs.USING) or _is_payload(event, target):
        return False
    if prep in ("via", "through", "over") and verb in ("alert", "page", "be") and not is_past(event.clause):
        return True
    if verb in verbs.UNRELATED and not (verb == "build" and prep == "from"):
        is_wrapper = any(phrase.noun in verbs.WRAPPERS for phrase in event.clause.objects)
        is_back_on = prep == "on" and kind in RESOURCES and bool(event.subjects_of(SERVICES))
        return verb == "be" and target.whole and (is_back_on or prep == "front" or is_wrapper or bool(event.clause.words & {"dependent", "reliant"}))
    if event.clause.passive and verb in ("use", "call", "invoke", "query", "reach", "access") and event.subjects_of(SYSTEMS):
        return False  # "X is used in Y" is no need of X's
    if kind in RESOURCES:
        return not is_past(event.clause) or verb in verbs.USING or verb in verbs.SENDING or verb in verbs.RECEIVING
    if "response" in event.clause.words and prep == "to":
        return False
    if prep in _MEANS or verb in verbs.USING:
        return True
    if verb in verbs.RECEIVING:
        return prep == "from" and not event.clause.words & verbs.REQUEST_NOUNS
    if verb in verbs.SERVING:
        return False
    asks = bool(event.clause.words & verbs.REQUEST_NOUNS) and prep == "to"
    following = event.clause.tokens[target.phrase.end : target.phrase.end + 1]
    causes = verb in ("have", "let", "get") and not prep and any(token.tag in ("VB", "TO") for token in following)
    habitual = not is_past(event.clause) and verb not in verbs.OWNING | verbs.RUNNING | verbs.HOSTING | {"share"}
    return asks or causes or (habitual and prep not in ("by", "in", "at", "on")) or (verb in verbs.SENDING - verbs.RUNNING and prep in ("", "to", "into"))


def _is_payload(event: Event, target: Argument) -> bool:
    """Whether the phrase is what is sent or stored, not where: "writes orders to X", "stores X's output"."""
    if target.prep:
        return False
    elsewhere = any(a.prep in ("to", "in", "into", "from", "on", "with") and a.entity.type in SYSTEMS for a in event.objects)
    if elsewhere and event.verb in verbs.SENDING and target.whole:
        return True
    if not target.whole:
        return elsewhere or target.phrase.determiner in ("a", "an") or event.verb not in verbs.USING or verbs.USING[event.verb] in ("writes_to", "publishes_to") and target.entity.type == "service"
    if target.phrase.head.word in grammar.PRONOUNS:
        return elsewhere
    is_plain = not any(token.shape for token in target.phrase.tokens) and not target.phrase.determiner
    moves_data = event.verb in verbs.SENDING or verbs.USING.get(event.verb) not in ("calls", "depends_on")
    return is_plain and target.named and (elsewhere or (moves_data and target.entity.type == "service"))


def _is_served(event: Event, provider: Referent, target: Argument) -> bool:
    verb, prep = event.verb, target.prep
    if verb in verbs.SERVING:
        return prep in ("", "to", "for", "into")
    if verb in verbs.RECEIVING or (event.clause.passive and verbs.USING.get(verb) == "calls"):
        return prep == "from"
    if prep == "behind":
        return verb in ("be", "sit", "live", "stand")
    if provider.type in RESOURCES and verb not in verbs.UNRELATED and verbs.USING.get(verb) != "calls":
        return prep in ("for", "to", "from") and not is_past(event.clause)
    return prep == "for" and (verb in verbs.PERFORMING or verb == "be" and provider.type in RESOURCES)


def _resource_of_topic(event: Event, subjects: list[Argument]) -> Iterator[Statement]:
    """"X holds the sessions", on the page of a service."""
    holds = event.verb in verbs.PERFORMING | verbs.SERVING | {"hold", "store", "keep", "carry"}
    if event.in_page and event.mood is Mood.FACT and (event.verb == "use" if event.clause.passive else holds) and not is_past(event.clause):
        for subject in subjects:
            if subject.whole and subject.named and subject.entity.type in RESOURCES and not event.clause.antecedent:
                actors = [actor for actor in event.actors if actor.type == "service" and not is_product(subject.entity)]
                yield from (Statement(actor, "depends_on", subject.entity) for actor in actors)


def _without_subject(event: Event, systems: list[Argument]) -> Iterator[Statement]:
    """"Quotes are cached in X": the running subject does it, unless a source is named."""
    sources = [a for a in systems if a.prep == "from" and a.entity.type == "service"]
    goals = [a for a in systems if a.prep in ("to", "into", "onto")]
    if sources and goals and event.verb in verbs.SENDING:
        for source in sources:
            for goal in goals:
                yield from _needs(event, source.entity, goal.entity, goal.prep)
        return
    if event.clause.subjects and not event.in_page and event.verb not in verbs.USING and event.verb not in verbs.SENDING:
        return
    for target in systems:
        in_store = event.verb == "be" and target.prep == "in" and target.entity.type == "datastore"
        known_verb = event.verb in verbs.USING or event.verb in verbs.SENDING or not event.clause.subjects
        plausible = known_verb or (target.prep and not is_past(event.clause))
        if target.named and (in_store or (plausible and _is_used(event, target))):
            for actor in event.actors:
                if actor.type == "service" or (known_verb and event.in_page and not is_vendor(actor) and actor.type == "datastore" and target.prep == "to"):
                    yield from _needs(event, actor, target.entity, target.prep)
