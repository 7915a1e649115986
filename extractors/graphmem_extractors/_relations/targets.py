"""Whether a system after a verb is used by the subject, served by it, or only mentioned."""

from graphmem_extractors._lexicon import grammar
from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.statements import RESOURCES, SERVICES, SYSTEMS, Argument, Event, is_product
from graphmem_extractors._vocabulary import UNKNOWN_TYPE

_MEANS = ("via", "through", "against", "front")
_PLACES = (
    "",
    "to",
    "from",
    "on",
    "upon",
    "in",
    "into",
    "onto",
    "with",
    "off",
    "at",
    "over",
    "by",
    "inside",
    "around",
    *_MEANS,
)


def possible_targets(event: Event) -> list[Argument]:
    systems = [a for a in event.objects if a.entity.type in SYSTEMS or _is_used_as_system(event, a)]
    # A bare "Postgres" counts only where it is all that a plain verb names.
    is_plain = bool(event.subjects_of(SYSTEMS)) and (event.verb in verbs.SURE_USING or event.verb == "store")
    takes_products = is_plain and all(is_product(argument.entity) for argument in systems)
    return [a for a in systems if not is_product(a.entity) or (takes_products and not a.phrase.determiner)]


def _is_used_as_system(event: Event, target: Argument) -> bool:
    phrase = target.phrase
    if target.entity.type == UNKNOWN_TYPE and target.prep in ("via", "through") and phrase.noun in verbs.CONDUITS:
        return not event.past  # "through the Acme network"
    is_untyped = target.entity.type in (UNKNOWN_TYPE, "organisation") and target.whole and phrase.head.shape != "code"
    if (
        not is_untyped
        or event.past
        or (phrase.determiner and not (phrase.determiner == "the" and " " in phrase.head.text))
    ):
        return False
    if target.prep in ("via", "through", "over"):
        return True
    if event.verb in verbs.SURE_USING and target.prep in ("", "on"):
        return bool(event.subjects)
    moves_data = event.verb in verbs.USING or event.verb in verbs.SENDING
    return moves_data and bool(event.subjects) and target.prep in ("to", "from", "with", "against")


def is_used(event: Event, target: Argument) -> bool:
    verb, prep = event.verb, target.prep
    if prep == "without":  # "cannot start without X"
        return any(token.word in grammar.NEGATIONS for token in event.clause.helpers)
    if verb == "wait" and prep == "for":
        return target.whole
    if event.is_fragment and prep == "to":  # "A -> B"
        return target.whole and len(event.clause.objects) == 1
    if prep not in _PLACES or _is_payload(event, target) or _is_about_being_used(event, prep):
        return False
    if verb in verbs.UNRELATED and not (verb == "build" and (prep == "from" or (prep == "on" and event.passive))):
        return _is_used_despite_verb(event, target)
    if target.entity.type in RESOURCES:
        return not event.past or verb in verbs.USING or verb in verbs.SENDING | verbs.RECEIVING
    return _is_service_used(event, target)


def _is_about_being_used(event: Event, prep: str) -> bool:
    """As in "X is used in Y" and "a branch called X"."""
    if event.verb == "call" and event.clause.tag == "VBN" and not prep and (event.passive or not event.clause.tense):
        return True
    if not event.passive or event.verb not in ("use", "call", "invoke", "query", "reach", "access"):
        return False
    return bool(event.subjects_of(SYSTEMS)) and (bool(event.clause.tense) or not event.clause.antecedent)


def _is_used_despite_verb(event: Event, target: Argument) -> bool:
    if target.prep in ("via", "through", "over"):
        return event.verb in ("alert", "page", "be") and not event.past
    is_on = target.prep == "on" and target.entity.type in RESOURCES and bool(event.subjects_of(SERVICES))
    is_wrapper = target.prep == "front" or any(phrase.noun in verbs.WRAPPERS for phrase in event.clause.objects)
    return event.verb == "be" and target.whole and (is_on or is_wrapper or event.says({"dependent", "reliant"}))


def _is_service_used(event: Event, target: Argument) -> bool:
    """Between two services the types give no direction, so the verb has to."""
    verb, prep = event.verb, target.prep
    if prep == "to" and event.says({"response"}):
        return False
    if prep in _MEANS or verb in verbs.USING or (prep == "to" and event.says(verbs.REQUEST_NOUNS)):
        return True
    if verb in verbs.RECEIVING:
        return prep == "from" and not event.says(verbs.REQUEST_NOUNS)
    if verb in ("have", "let") and not prep:  # "has X render it"
        return any(token.tag in ("VB", "TO") for token in event.clause.tokens[target.phrase.end :][:1])
    if verb in verbs.SERVING | verbs.OWNING | verbs.RUNNING | verbs.HOSTING | {"share"}:
        return False
    if prep in ("in", "on") and not event.past and any(not phrase.prep for phrase in event.clause.objects):
        return target.whole and not event.passive  # "books the visit in X"
    return prep in ("", "to", "into") if event.past and verb in verbs.SENDING else not event.past and prep not in _LOOSE


_LOOSE = ("by", "in", "at", "on")


def _is_payload(event: Event, target: Argument) -> bool:
    """Whether the phrase is what is sent or stored, not where: "writes orders to X", "stores X's output"."""
    phrase, verb_class = target.phrase, verbs.USING.get(event.verb)
    if phrase.head.word == "it" and verb_class is None and target.prep not in ("off", "from", "into"):
        return True
    if target.prep:
        return False
    places = ("to", "in", "into", "from", "on", "with")
    goes_elsewhere = any(other.prep in places and other.entity.type in SYSTEMS for other in event.objects)
    is_service = target.entity.type == "service"
    if not target.whole:
        is_output = verb_class in ("writes_to", "publishes_to") and is_service
        return goes_elsewhere or verb_class is None or is_output or phrase.determiner in ("a", "an")
    if goes_elsewhere and (event.verb in verbs.SENDING or phrase.head.word in grammar.PRONOUNS):
        return True
    is_bare_word = target.named and not phrase.determiner and not any(token.shape for token in phrase.tokens)
    return is_bare_word and (goes_elsewhere or (is_service and verb_class not in ("calls", "depends_on")))


def is_served(event: Event, provider: Referent, target: Argument) -> bool:
    """Whether it is the service after the verb that needs the subject: "the cache backs X"."""
    verb, prep = event.verb, target.prep
    calls = verbs.USING.get(verb) == "calls"
    if verb in verbs.SERVING:
        return prep in ("", "to", "for", "into")
    if verb in verbs.RECEIVING or (event.passive and calls):
        return prep == "from"
    if prep == "behind":
        return verb in ("be", "sit", "live", "stand")
    if provider.type == "topic" and not prep and verb not in verbs.UNRELATED:
        return not event.past
    if provider.type in RESOURCES and verb not in verbs.UNRELATED and not calls:
        return prep in ("for", "to", *([] if verb in verbs.FILLING else ["from"])) and not event.past
    return prep == "for" and (verb in verbs.PERFORMING or (verb == "be" and provider.type in RESOURCES))
