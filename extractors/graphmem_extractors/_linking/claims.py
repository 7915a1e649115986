"""Decides which of a reader's names are entities, and which of its claims are facts and which only leads."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from graphmem_extractors._keys import name_key
from graphmem_extractors._linking.confidence import FACT_FROM, LEAD_FROM, Signs, confidence, is_coined, signs_of
from graphmem_extractors._linking.directory import Directory
from graphmem_extractors._linking.stated import ANY
from graphmem_extractors._linking.timing import period_of
from graphmem_extractors._linking.voting import SPLIT_TYPES, apart, type_in_role
from graphmem_extractors._people import OPPOSITES
from graphmem_extractors._prose.outputs import RETIRED
from graphmem_extractors._records import (
    LOCAL,
    Findings,
    FoundClaim,
    FoundName,
    Lead,
    Linked,
    LinkedClaim,
    Mention,
    Names,
    Passage,
    Referent,
)
from graphmem_extractors._structure.roles import ARROW, FLOW
from graphmem_extractors._vocabulary import PHRASE_TYPE, UNKNOWN_TYPE, Vocabulary

_RETIRED_FROM = 0.8  # it ends every fact of an entity
_EXACT = 0.95  # a field, a cell or an arrow, whose place shows that its ends are names
_LIKELIER_THAN_NOT = 0.5
_MENTION_FROM = 0.15
_KNOWN_ORDINARY_FROM = 0.05  # below this, a known name's words are taken in their ordinary sense
_MOVABLE = ("runs_on", "member_of", "works_for", "located_in")
_LONGEST_QUOTE = 1_000


def link(passage: Passage, findings: Findings, names: Names, at: datetime, vocabulary: Vocabulary) -> Linked:
    """`at` is when the passage was said, by the speaker's own clock."""
    directory = Directory(names, vocabulary)
    known = [directory.find(name.spelling) for name in findings.names]
    weights = [_weight(name, referent) for name, referent in zip(findings.names, known, strict=True)]
    chosen = set(apart(findings.names, weights, _MENTION_FROM))
    mentions = {n: _sense(findings.names[n].type, entity, directory) for n in chosen if (entity := known[n])}
    claims: list[tuple[FoundClaim, Referent, Referent]] = []
    for claim in findings.claims:
        if claim.subject in chosen and claim.object in chosen:
            subject, object_ = (_end(findings, claim, side, known, directory) for side in (0, 1))
            claim, subject, object_ = _directed(claim, subject, object_)
            if findings.reader == LOCAL and not claim.reader and not claim.is_told:
                signs = signs_of(claim, (subject, object_), findings, passage, directory, vocabulary)
                sure = _sureness(signs, claim, findings)
                may_hold = known[claim.subject] and known[claim.object] and claim.confidence >= _LIKELIER_THAN_NOT
                claim = claim._replace(confidence=sure if may_hold else min(sure, FACT_FROM - 0.01))
            if subject.key != object_.key or claim.predicate == RETIRED:
                claims.append((claim, subject, object_))
    facts, leads = _divided(claims, passage, findings.reader, at, vocabulary)
    for claim, *ends in claims:
        if claim.confidence >= FACT_FROM:
            mentions |= {n: end for n, end in zip((claim.subject, claim.object), ends, strict=True) if n in mentions}
    used = {key for fact in facts for key in (fact.subject, fact.object)}
    spelt = [(findings.names[n].spelling, entity) for n, entity in sorted(mentions.items())]
    # To speak is not to be mentioned.
    mentioned = [
        _mention(name, each, directory) for name, each in spelt if name != passage.speaker or name in passage.text
    ]
    mentioned += [Mention(end, end.name) for _, *ends in claims for end in ends if end.key in used]
    return Linked(tuple(dict.fromkeys([*mentioned, *_phrases(findings, known)])), facts, leads)


def _weight(name: FoundName, known: Referent | None) -> float:
    """How likely these words are to name something, given what the namespace knows."""
    if known is None:
        return name.score / 2
    if name.score < _KNOWN_ORDINARY_FROM and not (
        is_coined(name.spelling) or (name.spelling[0].isupper() and name.spelling == known.name)
    ):
        return 0.0
    return 0.8 + 0.2 * name.score


def _sureness(signs: Signs, claim: FoundClaim, findings: Findings) -> float:
    scores = claim.confidence, findings.names[claim.subject].score, findings.names[claim.object].score
    return _EXACT if min(scores) == 1 and not signs.is_misfit else confidence(signs)


def _sense(kind: str | None, entity: Referent, directory: Directory) -> Referent:
    return (kind in SPLIT_TYPES and directory.sense(entity, kind or "")) or entity


def _end(
    findings: Findings, claim: FoundClaim, side: int, known: list[Referent | None], directory: Directory
) -> Referent:
    number = claim.object if side else claim.subject
    name, entity = findings.names[number], known[number]
    if entity is None:
        return Referent(name_key(name.spelling), name.spelling, name.type or UNKNOWN_TYPE)
    in_role = type_in_role(name._replace(type=entity.type), claim.predicate, side)
    is_team = "team" in name.spelling.lower() or claim.predicate == "part_of"
    return _sense(in_role or (name.type if is_team or findings.reader != LOCAL else None), entity, directory)


def _directed(claim: FoundClaim, source: Referent, target: Referent) -> tuple[FoundClaim, Referent, Referent]:
    """An arrow shows a call, or the flow of data: one out of a topic or a store points at its reader."""
    if claim.predicate == "runs_on" and target.type in ("datastore", "topic"):  # "moved from one database to another"
        return claim._replace(predicate="depends_on"), source, target
    if claim.predicate not in (ARROW, FLOW):
        return claim, source, target
    reading = {"datastore": "reads_from", "topic": "consumes_from"}
    if source.type in reading and target.type not in (*reading, "host"):
        return (
            claim._replace(predicate=reading[source.type], subject=claim.object, object=claim.subject),
            target,
            source,
        )
    plain = "sends_to" if claim.predicate == FLOW and target.type != "datastore" else "depends_on"
    return (
        claim._replace(predicate={"host": "runs_on", "topic": "publishes_to"}.get(target.type, plain)),
        source,
        target,
    )


def _divided(
    claims: list[tuple[FoundClaim, Referent, Referent]],
    passage: Passage,
    reader: str,
    at: datetime,
    vocabulary: Vocabulary,
) -> tuple[tuple[LinkedClaim, ...], tuple[Lead, ...]]:
    """One fact or lead for each thing that is said, by its surest sentence."""
    siblings = defaultdict(list)
    for claim in (claim for claim, *_ in claims if claim.confidence >= FACT_FROM):
        siblings[claim.start].append(claim)
    facts, leads = [], []
    surest: dict[tuple[frozenset[str], int], tuple[str, str]] = {}
    said: dict[tuple[object, ...], FoundClaim] = {}
    for claim, subject, object_ in sorted(claims, key=lambda each: -each[0].confidence):
        if claim.status == "unreal" or (claim.status == "denied" and passage.headings) or claim.confidence < LEAD_FROM:
            continue
        ended, root = claim.status in ("ended", "denied"), vocabulary.root(claim.predicate)
        first = said.setdefault((subject.key, root, object_.key, ended or claim.start * (reader != LOCAL)), claim)
        contrary = said.get((subject.key, root, object_.key, 0 if ended else True))
        is_other_kind = root != claim.predicate != first.predicate and claim.confidence >= FACT_FROM
        if (first is not claim and not is_other_kind) or (
            contrary and contrary.start == claim.start and reader == LOCAL
        ):
            continue
        # Of several relations that one sentence gives a pair, such as one each way, only the surest is taken.
        pair = frozenset(end.key.partition("#")[0] for end in (subject, object_))
        rival = surest.setdefault((pair, claim.start), (subject.key, root))
        if reader == LOCAL and rival != (subject.key, root):
            continue
        sentence = passage.text[claim.start : min(claim.end, claim.start + _LONGEST_QUOTE)].strip()
        if claim.confidence >= (_RETIRED_FROM if claim.predicate == RETIRED else FACT_FROM):
            period = period_of(claim, siblings[claim.start], passage.text, at)
            moves = claim.status == "moved" and root in _MOVABLE
            for predicate, target in _targets(claim.predicate, subject, object_):
                facts.append(
                    LinkedClaim(
                        subject.key,
                        predicate,
                        target,
                        sentence,
                        claim.start,
                        claim.confidence,
                        *period,
                        ended,
                        moves,
                        claim.reader or reader,
                    )
                )
            if claim.predicate in OPPOSITES and not ended:
                facts.append(facts[-1]._replace(predicate=OPPOSITES[claim.predicate], ended=True, valid_to=None))
            elif claim.is_told and not ended and period[0] and period[0] < at:
                facts.append(facts[-1]._replace(valid_from=None))  # it holds now, whatever was said since that date
        elif claim.predicate != RETIRED:
            leads.append(Lead(subject, claim.predicate, object_, sentence, claim.start, claim.confidence, ended))
    narrowed = {
        (fact.subject, root, fact.object, fact.ended)
        for fact in facts
        if reader == LOCAL and (root := vocabulary.root(fact.predicate)) != fact.predicate and not fact.ended
    }
    facts = [fact for fact in facts if (*fact[:3], fact.ended) not in narrowed]
    return tuple(sorted(dict.fromkeys(facts), key=lambda fact: fact.offset)), tuple(leads)


def _targets(predicate: str, subject: Referent, object_: Referent) -> list[tuple[str, str]]:
    if predicate != RETIRED:
        return [(predicate, object_.key)]
    return [("member_of", ANY), ("works_for", ANY)] if subject.type == "person" else [(ANY, ANY)]


def _mention(spelling: str, entity: Referent, directory: Directory) -> Mention:
    name = directory.name(name_key(spelling))
    return Mention(entity, spelling, is_alias=bool(name and name.alias_of))


def _phrases(findings: Findings, known: list[Referent | None]) -> Iterator[Mention]:
    named = [
        name.spelling for name, entity in zip(findings.names, known, strict=True) if entity and name.type != PHRASE_TYPE
    ]
    for name, entity in zip(findings.names, known, strict=True):
        if name.type == PHRASE_TYPE and name.spelling not in named and (key := name_key(name.spelling)):
            yield Mention(entity or Referent(key, name.spelling, PHRASE_TYPE), name.spelling)
