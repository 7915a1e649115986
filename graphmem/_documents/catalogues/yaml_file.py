"""Tells by its shape which catalogue a YAML file is."""

import re

from graphmem._documents.catalogues import alert_rules, backstage, compose
from graphmem._documents.catalogues.kubernetes import resources
from graphmem._documents.catalogues.kubernetes.cluster import Cluster, is_manifest
from graphmem._documents.catalogues.yaml_tree import load_documents
from graphmem._documents.parsed import Chunk, OtherContentError, Parsed, UnreadableFileError
from graphmem._documents.rows.columns import unfenced

_OTHER = "holds no Backstage entity, Compose service, Kubernetes workload or Prometheus alert rule"
_TEMPLATE = "is a template; render it, and ingest the result"
# Every catalogue has one of these, so other YAML, which can be large, is never parsed.
_HINT = re.compile(r"backstage\.io/|\b(?:services|alert)[\"']?[ \t]*:")
_CATALOGUE_NAME = re.compile(r"catalog-info|(?<![a-z])compose(?![a-z])", re.IGNORECASE)
_CATALOGUE_TEXTS = (
    (r"^[ \t]*apiVersion:[ \t\"']*backstage\.io/",),
    (r"^services:", r"^[ \t]+(?:depends_on|image|build):"),
    (r"^[ \t-]*alert:", r"^[ \t-]*expr:"),
)
# Alerts hold templates of their own, such as `{{ $value }}`. These marks are Helm's, Jinja's and the scaffolder's.
_TEMPLATE_MARK = re.compile(
    r"\{\{[^{}\n]*(?:\.Values|\.Release|\.Chart|\.Files|\binclude |\btoYaml|\bvalues\.)"
    r"|^[ \t]*\{\{-|^\{\{|^[ \t]*\{%|: \{\{-? ?[a-z.$]",
    re.MULTILINE,
)
_PLACEHOLDER = re.compile(r"\{\{|\{%")


def read(text: str, name: str, cluster: Cluster | None = None) -> Parsed:
    is_named = bool(_CATALOGUE_NAME.search(name))
    if not is_named and not _HINT.search(text) and not is_manifest(text):
        raise OtherContentError(_OTHER)
    try:
        documents = load_documents(unfenced(text), is_lenient=is_manifest(text))
        deployed = resources.read(documents, cluster or Cluster.of([(name, text)]))
        chunks = backstage.entries(documents) + deployed.chunks
        for document in documents:
            chunks += compose.entries(document, is_named=is_named) + alert_rules.entries(document)
    except UnreadableFileError:
        if _TEMPLATE_MARK.search(text):
            raise OtherContentError(_TEMPLATE) from None
        if (
            is_named
            or is_manifest(text)
            or any(all(re.search(s, text, re.MULTILINE) for s in signs) for signs in _CATALOGUE_TEXTS)
        ):
            raise
        raise OtherContentError(_OTHER) from None
    if not chunks:
        raise OtherContentError(_OTHER)
    if any(map(_has_placeholder, chunks)):
        raise OtherContentError(_TEMPLATE)
    return Parsed(chunks, warnings=deployed.warnings, drawn_from=deployed.drawn_from)


def _has_placeholder(chunk: Chunk) -> bool:
    names = [chunk.title or "", *(name for claim in chunk.claims for name in (claim.subject, claim.object))]
    return any(map(_PLACEHOLDER.search, names))
