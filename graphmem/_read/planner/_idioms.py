"""Rewrites the turns of phrase that do not nest, such as "whose job is X", into ones that the grammar reads."""

from dataclasses import replace

from graphmem._read.planner._clauses import Clause
from graphmem._read.planner._query import Kind
from graphmem._read.planner._terms import (
    IMPACT,
    NOMINALS,
    WARN,
    Sense,
    Tag,
    Term,
    Terms,
    has,
    index_of,
    means,
    only,
    tag_at,
    without,
)
from graphmem._read.planner._words_relations import CHARGES, DUTIES, MATTERS, STORING

_FLOWS = ("reads_from", "writes_to", "publishes_to", "consumes_from")
_OWNED = Term(Tag.VERB, "owned", senses=(Sense("owns"),), tense="past")
_OWNS = replace(_OWNED, tense="")
_LIVES_IN = Term(Tag.VERB, "call home", senses=(Sense("runs_on"), Sense("member_of"), Sense("lives_in")))
_ANYTHING = Term(Tag.ASK, "what", kind=Kind(loose=True))
_WHO = Term(Tag.ASK, "who", kind=Kind(frozenset({"team", "person"}), loose=True))
_SAME = Term(Tag.SAME, "same")
_PEOPLE = ("team", "person")
_SUBJECTS = (Tag.NAME, Tag.PRONOUN)


def simplified(clause: Clause) -> Clause:
    for rewrite in (
        _command,
        _split_verb,
        _having_a_tie,
        _data_flow,
        _roll_call,
        _where_duty_lies,
        _stranded_role,
        _as_role,
        _contact,
        _matter,
        _having,
        _sharing,
        _whose,
    ):
        clause = replace(clause, terms=rewrite(clause.terms))
    return clause


def _split_verb(terms: Terms) -> Terms:
    """Joins "take X down", "take X over" and "call X home"."""
    words = [term.text.lower() for term in terms]
    for i, word in enumerate(words):
        if word in ("call", "calls") and "home" in words[i : i + 4]:
            home = words.index("home", i)
            return [*terms[:i], _LIVES_IN, *terms[i + 1 : home], *terms[home + 1 :]]
        if word in ("cause", "causes", "make", "makes", "bring", "brings") and _fails_at_the_end(terms[i + 1 :]):
            return [*terms[:i], Term(Tag.VERB, word, senses=(Sense(IMPACT),)), *only(terms[i:], Tag.NAME, Tag.DEPTH)]
        if word in ("give", "gives", "gave") and tag_at(terms, i + 1) is Tag.NAME and words[i + 2 : i + 3] == ["up"]:
            return [*terms[:i], replace(_OWNED, value="give"), *terms[i + 1 :]]
        if word in ("take", "takes", "took", "taking", "bring", "brings", "knock", "knocks"):
            for j in range(i + 2, min(i + 5, len(terms))):
                if words[j] in ("down", "out", "offline"):
                    verb = Term(Tag.VERB, word, senses=(Sense(IMPACT),))
                elif words[j] == "over":
                    verb = replace(_OWNED, value="receive")
                else:
                    continue
                return [*terms[:i], verb, *terms[i + 1 : j], *terms[j + 1 :]]
    return terms


def _fails_at_the_end(terms: Terms) -> bool:
    """The rest of "cause X to fail" and "bring X to a halt"."""
    words = without(terms, Tag.ARTICLE, Tag.PREPOSITION, Tag.DEPTH, Tag.FILLER)
    return len(words) == 2 and words[0].tag is Tag.NAME and (words[1].tag is Tag.FAILURE or means(words[1], IMPACT))


def _having_a_tie(terms: Terms) -> Terms:
    """Reads "has a direct link to" and "has a hard dependency on" as "depends on"."""
    start = next((i for i, term in enumerate(terms) if term.value == "vague"), len(terms))
    at = start + 1
    while tag_at(terms, at) in (Tag.ARTICLE, Tag.DEPTH, Tag.WORD, Tag.FILLER):
        at += 1
    if tag_at(terms, at + 1) is not Tag.PREPOSITION or len(only(terms, Tag.NAME)) > 1:
        return terms
    if terms[at].tag is not Tag.CONNECTION and terms[at].senses != (Sense("depends_on", False),):
        return terms
    verb = replace(terms[start], senses=(Sense("depends_on"),), value="")
    return [*terms[:start], *only(terms[start:at], Tag.DEPTH), verb, *terms[at + 2 :]]


def _command(terms: Terms) -> Terms:
    """Drops the verb of "need the owner of X" and "assess the impact of X"."""
    commands = [term.tag for term in terms[:3]] == [Tag.WORD, Tag.ARTICLE, Tag.ROLE]
    return terms[1:] if commands or terms[0].text.lower() == "need" else terms


def _data_flow(terms: Terms) -> Terms:
    """Reads "keeps its ratings in" as "writes to", and "gets prices from" as "reads from"."""
    for i, verb in enumerate(terms):
        stores = verb.text.lower() in STORING
        flows = verb.tag is Tag.VERB and (verb.value == "vague" or means(verb, *_FLOWS))
        if not (stores or flows) or tag_at(terms, i - 1) not in (*_SUBJECTS, Tag.HEAD, Tag.ASK, Tag.RELATIVE):
            continue
        end = i + 1
        while tag_at(terms, end) in (Tag.PRONOUN, Tag.POSSESSIVE, Tag.ARTICLE, Tag.WORD, Tag.ROLE):
            end += 1
        if tag_at(terms, end - 1) is not Tag.WORD and not terms[end - 1].text.startswith("input"):
            continue
        beside = [*terms[end : end + 1], *(terms[:1] if end == len(terms) else ())]
        preposition = next((term.text.lower() for term in only(beside, Tag.PREPOSITION)), "")
        if preposition in ("from", "to", "into", "in") or (stores and end == len(terms)):
            predicate = "reads_from" if preposition == "from" else "writes_to"
            senses = verb.senses if flows and verb.value != "vague" else (Sense(predicate),)
            return [*terms[:i], replace(verb, tag=Tag.VERB, senses=senses, value=""), *terms[end + 1 :]]
    return terms


def _roll_call(terms: Terms) -> Terms:
    """To name a team is to name its members: "who are the Otters"."""
    words = without(terms, Tag.FILLER, Tag.ARTICLE, Tag.AUXILIARY, Tag.TIME)
    asked = [term for term in terms if term.text.lower() in ("who", "name")]
    named = [term for term in words if term not in asked]
    if asked and len(named) == 1 and {entity.type for entity in named[0].entities} == {"team"}:
        return [Term(Tag.ROLE, "members", senses=(Sense("member_of"),)), named[0]]
    return terms


def _where_duty_lies(terms: Terms) -> Terms:
    """Reads "where does ownership of X sit" as "who owns X"."""
    duties = [term for term in only(terms, Tag.ROLE) if term.text.lower().startswith(DUTIES)]
    if terms[0].text.lower() != "where" or not duties or len(named := only(terms, *_SUBJECTS)) != 1:
        return terms
    owns = replace(_OWNS, tense="past") if any(term.tense == "past" for term in terms) else _OWNS
    return [_WHO, owns, *named, *only(terms, Tag.TIME, Tag.DATE)]


def _stranded_role(terms: Terms) -> Terms:
    """In "what is Elm the owner of" and "of what is Elm the owner", the noun does a verb's work."""
    words = without(terms, Tag.FILLER, Tag.TIME, Tag.DEPTH)
    at = len(words) - 1 - (tag_at(words, len(words) - 1) is Tag.PREPOSITION)
    is_stranded = bool(words) and (words[-1].text in ("of", "for") or words[0].text.lower() == "of")
    if not is_stranded or tag_at(words, at) is not Tag.ROLE or tag_at(words, at - 1) is Tag.POSSESSIVE:
        return terms
    return [replace(term, tag=Tag.VERB, kind=None) if term is words[at] else term for term in terms]


def _contact(terms: Terms) -> Terms:
    """In "who do I talk to about X", any verb of reaching someone asks for the owner."""
    speaker = index_of(terms, Tag.SPEAKER)
    verb = index_of(terms, Tag.VERB, start=speaker)
    asks_for_people = any(term.kind and term.kind.types & set(_PEOPLE) for term in terms[:speaker])
    if verb == len(terms) or not asks_for_people or has(terms[speaker:verb], Tag.NAME):
        return terms
    reaches = terms[verb].senses[0].predicate in ("depends_on", "calls")
    reaches |= terms[verb].text.split()[1:2] in (["it"], ["them"])  # "who do I send it to"
    return [*terms[:verb], _OWNS, *terms[verb + 1 :]] if reaches else terms


def _matter(terms: Terms) -> Terms:
    """Whoever should hear about X, in whatever words, is its owner."""
    opening = only(terms[: index_of(terms, Tag.VERB, Tag.AUXILIARY, Tag.WORD, Tag.NAME)], *NOMINALS)
    if not any(term.kind and term.kind.types & set(_PEOPLE) for term in opening) or not has(terms, Tag.WORD):
        return terms
    if has(terms, Tag.FAILURE) or any(term.tense == "past" or means(term, WARN) for term in terms):
        return terms
    words = [term.text.lower() for term in terms]
    about = next((i for i, word in enumerate(words) if word in ("about", "concerning", "regarding")), None)
    if about is not None and (has(terms[:about], Tag.SPEAKER) or "should" in words):
        subject = terms[about + 1 :]
        return [*opening, _OWNS, *subject[: index_of(subject, Tag.AUXILIARY)]]
    if not MATTERS.isdisjoint(words) and len(subjects := only(terms, *_SUBJECTS)) <= 1:
        return [*opening, _OWNS, *subjects]
    return terms


def _as_role(terms: Terms) -> Terms:
    """Reads "which services have X as a dependency", or "among their dependencies", as "depend on X"."""
    words = without(terms, Tag.FILLER, Tag.ARTICLE, Tag.DEPTH, Tag.TIME, Tag.PRONOUN, Tag.POSSESSIVE)
    if [term.tag for term in words[-3:]] != [Tag.NAME, Tag.PREPOSITION, Tag.ROLE]:
        return terms
    if words[-2].text != "as" and not any(term.text == "their" for term in terms):
        return terms
    verb = replace(words[-1], tag=Tag.VERB, kind=None, senses=tuple(sense.flipped() for sense in words[-1].senses))
    return [*only(words[:-3], *NOMINALS), verb, words[-3], *only(terms, Tag.DEPTH, Tag.TIME)]


def _having(terms: Terms) -> Terms:
    """Reads "which hosts does Team Elm have services on" as "which hosts are Team Elm's services on"."""
    if has(terms, Tag.SPEAKER) and tag_at(terms, index_of(terms, Tag.PREPOSITION) - 1) is Tag.VERB:
        return [term for term in terms if term.value != "vague"]  # "what have we got on X"
    for i, term in enumerate(terms):
        if term.text == "have" and [tag_at(terms, j) for j in (i - 1, i + 1)] == [Tag.NAME, Tag.HEAD]:
            return [*terms[:i], Term(Tag.POSSESSIVE), *terms[i + 1 :]]
        following = [t.tag for t in terms[i + 1 : i + 4]]
        is_placing = term.tag is Tag.VERB and means(term, "runs_on") and tag_at(terms, i - 1) is Tag.NAME
        if is_placing and following == [Tag.PRONOUN, Tag.POSSESSIVE, Tag.HEAD]:  # "where does Elm run its jobs"
            runs = replace(term, senses=(Sense("runs_on"),), value="")
            return [*terms[:i], *terms[i + 2 : i + 4], runs, *terms[i + 4 :]]
    return terms


def _sharing(terms: Terms) -> Terms:
    """Reads "what shares a host with X" and "what runs alongside X" as "what is on the same host as X"."""
    at = index_of(terms, Tag.SAME)
    if at == len(terms):
        return terms
    opening = only(terms[: index_of(terms, Tag.VERB, Tag.PREPOSITION, Tag.AUXILIARY, Tag.SAME)], *NOMINALS) or [
        _ANYTHING
    ]
    rest = without(terms[at + 1 :], Tag.ARTICLE)
    if terms[at].value == "host":
        people = any(entity.type == "person" for term in rest for entity in term.entities)
        rest = [Term(Tag.HEAD, kind=Kind(frozenset({"team" if people else "host"}))), *rest]
    if tag_at(rest, 0) not in (Tag.HEAD, Tag.ROLE):
        shared = terms[at].value == "share"  # "which databases do A and B share"
        return [*terms[:at], *terms[at + 1 :]] if shared else terms
    return [*opening, Term(Tag.AUXILIARY, "is", "be"), _SAME, *rest]


def _whose(terms: Terms) -> Terms:
    """Reads "whose services call X" as "who owns services that call X", and "whose job is X" as "who owns X"."""
    if len(terms) < 2 or terms[0].text.lower() != "whose":
        return terms
    owns = replace(_OWNED, tense="past" if any(term.tense == "past" for term in terms[2:3]) else "")
    who = replace(terms[0], text="who")
    if tag_at(terms, 2) is Tag.AUXILIARY and not has(terms[2:], Tag.VERB, Tag.PREPOSITION, Tag.FAILURE):
        is_charge = terms[1].tag in (Tag.HEAD, Tag.ROLE) or terms[1].text in CHARGES
        return [who, owns, *terms[3:]] if is_charge else terms
    if terms[1].tag is Tag.WORD and tag_at(terms, 2) is Tag.VERB and means(terms[2], "depends_on", "calls", *_FLOWS):
        return [who, owns, Term(Tag.HEAD, kind=Kind(loose=True)), *terms[2:]]  # only a system can do that
    return [who, owns, *terms[1:]] if terms[1].tag is Tag.HEAD else terms
