"""Which system needs which. The two types set the direction unless the verb says otherwise."""

from collections.abc import Iterator
from itertools import product

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.statements import (
    GOAL,
    HOSTS,
    RESOURCES,
    SYSTEMS,
    Argument,
    Event,
    Statement,
    dependency_predicate,
    is_product,
    is_vendor,
    pairs,
)
from graphmem_extractors._relations.targets import is_served, is_used, possible_targets
from graphmem_extractors._text.mood import Mood


def dependencies(event: Event) -> Iterator[Statement]:
    if (
        event.in_page and event.past and event.clause.subjects and event.mood is Mood.FACT
    ):  # a page tells that way of how things once were
        return
    targets = possible_targets(event)
    subjects = [argument for argument in event.subjects if argument.entity.type in SYSTEMS]
    agents = [target for target in targets if event.passive and target.prep == "by" and target.whole]
    if event.passive and event.clause.antecedent and event.clause.subjects:  # "…, after which X is asked"
        targets = [target for target in targets if target.prep not in ("after", "before")]
    if _is_awaited(event):
        waiting = [actor for actor in event.actors if actor.type == "service"]
        yield from pairs(
            waiting,
            "depends_on",
            [subject.entity for subject in subjects if subject.whole and subject.entity not in waiting],
        )
        if any(subject.entity not in waiting for subject in subjects):
            return
    if agents:
        yield from _passive(event, subjects, agents, [target for target in targets if target not in agents])
    elif subjects and targets:
        for subject, target in product(subjects, targets):
            yield from _between(event, subject, target)
    elif subjects and event.passive and verbs.USING.get(event.verb) == "calls":
        yield from _called_by_topic(event, subjects)
    elif subjects:
        yield from _resource_of_topic(event, subjects)
    elif not event.has_named_subject:
        yield from _without_subject(event, targets)


def _is_awaited(event: Event) -> bool:
    """As in "…once X has approved it", where the running subject needs X."""
    is_reply = event.verb in verbs.REPLYING and not event.passive and not event.past
    return event.in_page and is_reply and event.clause.is_subordinate


def _needs(event: Event, user: Referent, target: Referent, prep: str = "") -> Iterator[Statement]:
    if user.key != target.key and not is_product(user):
        yield Statement(user, dependency_predicate(verbs.USING.get(event.verb, ""), prep, target), target)


def _between(event: Event, subject: Argument, target: Argument) -> Iterator[Statement]:
    user, used, verb = subject.entity, target.entity, event.verb
    # Types are guesses, so a verb such as "calls" shows its subject to be the active party whatever its type.
    acts = verb in verbs.USING and verb not in verbs.HOLDING and not event.passive and not is_vendor(user)
    acts = acts and (user.type != "topic" or used.type != "service" or verb in verbs.SURE_USING)
    if (user.type == "service" or (acts and subject.whole)) and is_used(event, target):
        yield from _needs(event, user, used, target.prep)
    elif not subject.whole:
        return
    elif used.type == "service" and target.whole and is_served(event, user, target):
        yield from pairs([used], "consumes_from" if user.type == "topic" and verb == "feed" else "depends_on", [user])
    elif user.type == "datastore" and verb in verbs.FILLING and target.prep == "from":
        yield from pairs([user], "reads_from", [used])


def _passive(
    event: Event, subjects: list[Argument], agents: list[Argument], others: list[Argument]
) -> Iterator[Statement]:
    if event.verb in verbs.UNRELATED:
        return
    for agent, subject in product(agents, subjects):
        serves = event.verb in verbs.SERVING | verbs.PERFORMING or agent.entity.type in RESOURCES
        if subject.entity.type == "service" and (serves or not (subject.whole or event.verb in verbs.USING)):
            yield from pairs([subject.entity], "depends_on", [agent.entity])
        elif agent.entity.type == "service" and (subject.entity.type in RESOURCES or event.verb in verbs.USING):
            yield from _needs(event, agent.entity, subject.entity, "to" if event.verb == "feed" else "")
    for agent, other in product(agents, others):
        if not is_vendor(agent.entity):
            yield from _between(event, agent._replace(entity=agent.entity._replace(type="service")), other)
    for agent, actor in product(agents, [] if subjects or others else event.actors):
        yield from _done_by(event, agent.entity, actor)


def _done_by(event: Event, agent: Referent, actor: Referent) -> Iterator[Statement]:
    """As in "Payment is taken by X" on a service's page, or "Read by X" on a datastore's."""
    is_about_actor = not event.clause.subjects and event.verb in verbs.USING
    if agent.type == "service" and (actor.type in RESOURCES or is_about_actor):
        yield from _needs(event, agent, actor)
    elif actor.type == "service" and event.verb not in verbs.CONSUMING | verbs.FILLING and not event.past:
        if agent.type == "service" and event.says({"from"}):  # "is assembled by X from…" turns the talk to X
            return
        yield from pairs([actor], "depends_on", [agent])


def _called_by_topic(event: Event, subjects: list[Argument]) -> Iterator[Statement]:
    """As in "then X is asked for a price", on the page of another service."""
    if event.in_page and event.clause.tense == "VBZ" and event.verb != "call" and not event.says({"by", "from"}):
        for actor, subject in product(event.actors, subjects):
            yield from _needs(event, actor, subject.entity) if subject.whole and subject.named else ()


def _resource_of_topic(event: Event, subjects: list[Argument]) -> Iterator[Statement]:
    """As in "X holds the sessions", on the page of a service."""
    helps = event.verb == "use" if event.passive else event.verb in verbs.PERFORMING | verbs.SERVING | verbs.HOLDING
    if helps and event.in_page and event.mood is Mood.FACT and not event.past and not event.clause.antecedent:
        named = [
            a.entity for a in subjects if a.whole and a.named and (a.entity.type in RESOURCES or event.verb == "supply")
        ]
        users = [actor for actor in event.actors if actor.type == "service"]
        yield from pairs(users, "depends_on", [entity for entity in named if not is_product(entity)])


def _without_subject(event: Event, targets: list[Argument]) -> Iterator[Statement]:
    """As in "Quotes are cached in X": the running subject does it, unless a source is named."""
    if event.verb in verbs.PLACING and event.objects_of(HOSTS, "on", "onto"):
        return
    sources = [target for target in targets if target.prep == "from" and target.entity.type == "service"]
    goals = [target for target in targets if target.prep in GOAL]
    if any(phrase.noun in verbs.REQUEST_NOUNS for phrase in event.clause.subjects) and sources and not goals:
        yield from pairs([source.entity for source in sources], "calls", event.actors)  # "Requests come from X"
        return
    if sources and goals and event.verb in verbs.SENDING:
        for source, goal in product(sources, goals):
            yield from _needs(event, source.entity, goal.entity, goal.prep)
        return
    is_telling = event.verb in verbs.USING or event.verb in verbs.SENDING or not event.clause.subjects
    for actor, target in product(event.actors, targets):
        is_stored = event.verb == "be" and target.prep == "in" and target.entity.type == "datastore"
        is_habit = event.in_page and bool(target.prep) and not event.past
        is_user = actor.type == "service" or (is_telling and is_habit and target.prep == "to" and not is_vendor(actor))
        is_said = (is_stored and event.in_page) or ((is_telling or is_habit) and is_used(event, target))
        if is_user and is_said and target.phrase.head.word not in grammar.PRONOUNS:
            yield from _needs(event, actor, target.entity, target.prep)
