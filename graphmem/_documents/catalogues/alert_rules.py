"""Prometheus alert rules, in a rule file or a PrometheusRule resource."""

from dataclasses import replace

from graphmem._documents.catalogues.entries import Link, Named, entry
from graphmem._documents.catalogues.yaml_tree import Fields
from graphmem._documents.parsed import Chunk
from graphmem._documents.rows.columns import plain_name

_RUNBOOK_KEYS = frozenset(page + end for page in ("runbook", "playbook") for end in ("", "url", "link", "uri"))


def entries(document: Fields) -> list[Chunk]:
    resources = [document, *document.each("items")]  # as `kubectl get -o yaml` lists them
    groups = [group for each in resources for group in each.each("groups") + each.fields("spec").each("groups")]
    return [_entry(rule, group) for group in groups for rule in group.each("rules") if rule.text("alert")]


def _entry(rule: Fields, group: Fields) -> Chunk:
    name, annotations = rule.text("alert"), rule.fields("annotations").texts()
    labels = group.fields("labels").texts() | rule.fields("labels").texts()
    addresses = [each[key] for each in (annotations, labels) for key in each if plain_name(key) in _RUNBOOK_KEYS]
    # The extractor gives this name to a page that the alert's name heads, so the rule and the page state one fact.
    runbook = Named(f"{name} runbook", "runbook")
    links = [Link(runbook, "runbook_for", Named(name, "alert"), address) for address in addresses if address][:1]
    details = {key.capitalize(): annotations[key] for key in annotations if plain_name(key) not in _RUNBOOK_KEYS}
    details |= {
        "Expression": rule.text("expr"),
        "For": rule.text("for"),
        "Labels": ", ".join(f"{key}={labels[key]}" for key in labels),
        "Group": group.text("name"),
    }
    chunk = entry(Named(name, "alert"), "a Prometheus alert", rule.line, links, {}, details)
    return replace(chunk, metadata=labels or None)
