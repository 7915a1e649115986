"""What caused or fixed what, and which runbook is for which alert."""

import re
from collections.abc import Iterator

from graphmem_extractors._lexicon import relations as verbs
from graphmem_extractors._records import Passage, Referent
from graphmem_extractors._relations.people import literal
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import Event, Statement, pairs
from graphmem_extractors._text.mood import is_past
from graphmem_extractors._text.outline import Entry
from graphmem_extractors._text.phrases import Phrase
from graphmem_extractors._text.tokens import is_identifier

_POSTMORTEM = re.compile(r"(?i)(?:post-?mortem|incident (?:report|review)|rca)\s*[:–—-]\s*(.{3,80})")
_ALERT_NAME = re.compile(r"(?:[A-Z]+[a-z0-9]+){3,}")
_RUNBOOK_SECTIONS = ("diagnosis", "mitigation", "remediation", "triage")
_INCIDENTS = frozenset({"incident", "alert"})


def causes(event: Event, scene: Scene, passage: Passage) -> Iterator[Statement]:
    clause = event.clause
    predicate = "caused" if event.verb in verbs.CAUSING else "fixed" if event.verb in verbs.FIXING else None
    if event.verb == "be" and clause.subjects and clause.subjects[0].noun in ("cause", "fix"):
        predicate = "caused" if clause.subjects[0].noun == "cause" else "fixed"
        doers, effects = [p for p in clause.objects if not p.prep][:1], [a.entity for a in event.subjects]
    elif predicate and clause.passive:
        doers, effects = [p for p in clause.objects if p.prep == "by"][:1], event.subjects_of(_INCIDENTS)
    elif predicate:
        doers, effects = clause.subjects, event.objects_of(_INCIDENTS, "")
    else:
        return
    effects = [effect for effect in effects if effect.type in _INCIDENTS]
    if not effects and is_past(clause):
        effects = _unnamed_incident(event, scene, passage)
    if effects and predicate:
        yield from pairs([_doer(p, event, scene) for p in doers if p.head.tag.startswith("NN")], predicate, effects)


def _doer(phrase: Phrase, event: Event, scene: Scene) -> Referent:
    named = [a.entity for a in event.subjects + event.objects if a.phrase is phrase and a.whole]
    return named[0] if named else literal(phrase, scene)


def _unnamed_incident(event: Event, scene: Scene, passage: Passage) -> list[Referent]:
    """As in "The checkout outage", or "the outage" of this postmortem."""
    phrases = [
        p for p in event.clause.subjects + event.clause.objects if p.noun in ("outage", "incident", "cause", "fix")
    ]
    if phrases and phrases[0].noun in ("outage", "incident") and len(phrases[0].tokens) > 2:
        return [scene.mention(" ".join(token.text for token in phrases[0].tokens if token.tag != "DT"), "incident")]
    return _page_incident(scene, passage) if phrases else []


def _page_incident(scene: Scene, passage: Passage) -> list[Referent]:
    if known := scene.running(frozenset({"incident"})):
        return [known]
    titled = _POSTMORTEM.match(passage.title or "")
    return [scene.mention(titled[1].strip(), "incident")] if titled else []


def incident_entry(entry: Entry, scene: Scene, passage: Passage) -> Iterator[Statement]:
    if entry.role == "alert" and passage.title and not entry.holder:
        alerts = [scene.mention(value, "alert") for value in entry.values if is_identifier(value)]
        yield from pairs([_runbook(passage.title, scene)], "runbook_for", alerts)
    elif entry.role in ("cause", "fix") and len(entry.values[0].split()) <= 8:
        for incident in _page_incident(scene, passage):
            yield Statement(scene.mention(entry.values[0]), "caused" if entry.role == "cause" else "fixed", incident)


def alert_page(passage: Passage, scene: Scene) -> Iterator[Statement]:
    """A page that is headed by an alert's name and tells how to diagnose it is that alert's runbook."""
    headings = passage.headings
    if len(headings) > 1 and _ALERT_NAME.fullmatch(headings[0][:80]) and headings[-1].lower() in _RUNBOOK_SECTIONS:
        yield Statement(_runbook(headings[0], scene), "runbook_for", scene.mention(headings[0], "alert"))


def _runbook(title: str, scene: Scene) -> Referent:
    return scene.mention(title if "runbook" in title.lower() else f"{title} runbook", "runbook")
