"""Aliases and retractions."""

from datetime import datetime

from graphmem._facts.edges import Period
from graphmem._facts.retractions import Retraction, retracted_triples
from graphmem._ledger.corrections import Alias
from graphmem._ledger.facts import FactQuery
from graphmem._store.revision import Revision
from graphmem._wire.times import to_micros
from graphmem._write.admission import checked_name, checked_predicate
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.types import Fact
from graphmem_extractors._keys import name_key
from graphmem_extractors._linking import alias_votes, resolve

_FACTS_REPORTED = 1_000


def set_alias(revision: Revision, name: str, of: str | None) -> None:
    name, of = checked_name(name, "name"), None if of is None else checked_name(of, "of")
    key, session = name_key(name), revision.session
    declared = session.corrections.aliases()
    if of is not None and name_key(of) == key:
        return  # two spellings of one name
    if of is not None and _leads_to(of, key, declared):
        raise InvalidArgumentError("`of` is already an alias of this name. Undo that alias first.", "ALIAS_CYCLE")
    if of is None and not resolve(name, session.names.get, revision.vocabulary):
        raise NotFoundError("No entity has that name, so there is no alias to undo. Check the spelling.")
    if before := declared.get(key):
        revision.vote(alias_votes(*before), -1)
    # Undoing a declared alias leaves no trace, whereas one learnt from text must be outvoted for good.
    after = None if of is None and before and before.of else Alias(name, of)
    session.corrections.set_alias(key, after)
    revision.vote(alias_votes(*after) if after else ())
    revision.finish()


def retract(revision: Revision, subject: str, predicate: str, object_: str, now: datetime, *, undo: bool) -> list[Fact]:
    """Returns the facts that went or, on undo, came back."""
    session = revision.session
    names = checked_name(subject, "subject"), checked_predicate(predicate), checked_name(object_, "object")
    retraction = Retraction(*names, session.memories.last_number(), to_micros(now))

    def triples_of(one: Retraction) -> set[tuple[str, str, str]]:
        return set(retracted_triples([one], session.names.get, revision.vocabulary))

    triples = triples_of(retraction)
    earlier = [each for each in session.corrections.retractions() if triples & triples_of(each)]
    leads = session.leads.about({triple[0] for triple in triples}, _FACTS_REPORTED)
    query = FactQuery(Period(), *({triple[part] for triple in triples} for part in range(3)))

    def facts() -> list[Fact]:
        ids = [id_ for _, id_ in session.facts.page(query, None, _FACTS_REPORTED)]
        return list(session.facts.describe(ids).values())

    before = facts()
    if not (earlier if undo else before or earlier or any(lead.triple in triples for lead in leads)):
        what = "retraction" if undo else "fact"
        raise NotFoundError(f"There is no such {what}. Check the names and their order with `facts`.")
    if undo:
        for each in earlier:
            session.corrections.remove_retraction(each)
    else:
        session.corrections.add_retraction(retraction)
    session.memories.touched[retraction.id] = None
    revision.refold_around(triple[0] for triple in triples)
    revision.finish()
    return facts() if undo else before


def _leads_to(name: str, key: str, declared: dict[str, Alias]) -> bool:
    alias = declared.get(name_key(name))
    return name_key(name) == key or (alias is not None and alias.of is not None and _leads_to(alias.of, key, declared))
