"""All the manifests of one run, since a workload, its Service and its ConfigMaps are often in different files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from os.path import commonprefix
from pathlib import PurePath
from typing import NamedTuple

from graphmem._documents.catalogues.yaml_tree import Fields, load_documents
from graphmem._documents.parsed import UnreadableFileError
from graphmem._documents.rows.columns import unfenced

WORKLOADS: tuple[str, ...]
WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Pod", "Rollout", "DeploymentConfig")
WORKLOADS += ("ReplicaSet", "ReplicationController", "KnativeService")
ROUTES = ("Ingress", "HTTPRoute", "GRPCRoute", "TCPRoute", "TLSRoute", "UDPRoute", "Gateway")
_KINDS = (*WORKLOADS, *ROUTES, "Service", "ConfigMap")
_KIND = re.compile(rf"""^[ -]{{0,4}}kind:\s*["']?(?:{"|".join(_KINDS)})["']?\s*(?:#.*)?$""", re.MULTILINE)


class Resource(NamedTuple):
    kind: str
    name: str
    namespace: str
    fields: Fields
    path: tuple[str, ...] = ()

    @property
    def pod(self) -> Fields:
        """The template of a workload."""
        spec = self.fields.fields("spec")
        return self.fields if self.kind == "Pod" else (spec.at("jobTemplate", "spec") or spec).fields("template")

    def selects(self, workload: "Resource") -> bool:
        wanted = self.fields.at("spec", "selector").texts()
        is_beside = self.namespace == workload.namespace or not (self.namespace and workload.namespace)
        return is_beside and bool(wanted) and wanted.items() <= workload.pod.at("metadata", "labels").texts().items()


def is_manifest(text: str) -> bool:
    return "apiVersion" in text and "backstage.io/v" not in text and _KIND.search(text) is not None


def resources_in(documents: Iterable[Fields]) -> Iterator[Resource]:
    for each in (item for document in documents for item in (document, *document.each("items"))):
        kind = "Knative" * each.text("apiVersion").startswith("serving.knative") + each.text("kind")
        metadata = each.fields("metadata")
        # What a controller made is known by its owner.
        if kind in _KINDS and metadata.text("name") and not metadata.each("ownerReferences"):
            yield Resource(kind, metadata.text("name"), metadata.text("namespace"), each)


@dataclass(frozen=True)
class Cluster:
    named: dict[tuple[str, str], list[Resource]]  # by kind and name
    workloads: list[Resource]
    hosts: frozenset[str]  # its own, from outside
    path: tuple[str, ...] = ()  # of the file that is being read

    @classmethod
    def of(cls, files: Iterable[tuple[str, str]]) -> "Cluster":
        """From each file's path and text."""
        named = defaultdict(list)
        for path, text in files:
            with suppress(UnreadableFileError):
                documents = load_documents(unfenced(text), is_lenient=True) if is_manifest(text) else []
                for each in resources_in(documents):
                    named[each.kind, each.name].append(each._replace(path=PurePath(path).parts))
        every = [each for alike in named.values() for each in alike]
        hosts = {rule.text("host") for r in every if r.kind == "Ingress" for rule in r.fields.at("spec").each("rules")}
        hosts |= {str(host) for r in every if r.kind in ROUTES for host in r.fields.at("spec").get("hostnames") or ()}
        return cls(dict(named), [each for each in every if each.kind in WORKLOADS], frozenset(hosts))

    def seen_from(self, path: str) -> "Cluster":
        return replace(self, path=PurePath(path).parts)

    def has_service(self, name: str) -> bool:
        return ("Service", name) in self.named or ("KnativeService", name) in self.named

    def find(self, kind: str, name: str, namespace: str) -> Resource | None:
        found = self.named.get((kind, name), ())
        return next(iter(self.nearest(r for r in found if r.namespace in (namespace, "") or not namespace)), None)

    def nearest(self, resources: Iterable[Resource]) -> list[Resource]:
        """Those in the closest folder, as a repository may hold several applications or environments."""
        shared = [(len(commonprefix([each.path[:-1], self.path[:-1]])), each) for each in resources]  # noqa: RUF071
        most = max((depth for depth, _ in shared), default=0)
        return sorted((each for depth, each in shared if depth == most), key=lambda each: each.path != self.path)
