"""An entry for each workload, Service and route."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from graphmem._documents.catalogues.entity_types import image_type, suggested_type
from graphmem._documents.catalogues.entries import Link, Named, entry, owners_in
from graphmem._documents.catalogues.kubernetes.addresses import Setting, as_settings, hosts_in
from graphmem._documents.catalogues.kubernetes.cluster import ROUTES, WORKLOADS, Cluster, Resource, resources_in
from graphmem._documents.catalogues.yaml_tree import Fields
from graphmem._documents.parsed import CONFIGURED, Chunk, Parsed

_MACHINERY = re.compile(r"hash|helm\.sh/|managed-by|^(?:app|chart|heritage|release)$|/(?:name|instance)$|istio")
_DIRECTORY_FROM = 3  # services


def read(documents: Sequence[Fields], cluster: Cluster) -> Parsed:
    reader = _Reader(cluster)
    chunks = [reader.entry(each) for each in resources_in(documents) if each.kind != "ConfigMap"]
    told = "the ConfigMap {} is not among these files, so calls may be missing; ingest its folder".format
    return Parsed(chunks, warnings=tuple(map(told, sorted(reader.missing))), drawn_from=tuple(reader.used))


class _Reader:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self.missing: set[str] = set()
        self.used: set[str] = set()

    def entry(self, resource: Resource) -> Chunk:
        this, metadata, pod = self._named(resource.name, resource), resource.fields.fields("metadata"), resource.pod
        labels = pod.at("metadata", "labels").texts() | metadata.fields("labels").texts()
        links = owners_in(metadata.fields("annotations").texts() | labels, this)
        remarks = {}
        if resource.kind in WORKLOADS:
            called, listed = self._hosts(resource)
            links += [Link(this, "calls" if n.type == "service" else "depends_on", n) for n in map(self._named, called)]
            remarks = {"Image": ", ".join(_images(resource)), "It is also given the addresses of": ", ".join(listed)}
        elif resource.kind in ROUTES:
            links += self._routes(this, resource.fields.fields("spec"))
        else:
            links += [Link(this, "runs_on", self._named(each.name, each)) for each in self._behind(resource)]
            outside = hosts_in(("host", resource.fields.at("spec").text("externalName")), self._cluster.has_service)
            links += [Link(this, "depends_on", self._named(host)) for host in outside]
        attributes = {key: value for key, value in labels.items() if not _MACHINERY.search(key)}
        attributes |= {"Namespace": resource.namespace}
        return entry(
            this, f"a Kubernetes {resource.kind}", resource.fields.line, links, attributes, remarks, CONFIGURED
        )

    def _named(self, name: str, resource: Resource | None = None) -> Named:
        resource = resource or self._cluster.find("Service", name, "")
        if resource is None:
            return Named(name, "external" if "." in name else suggested_type(name))
        behind = self._behind(resource) if resource.kind == "Service" else [resource]
        product = next((image_type(image) for each in behind for image in _images(each)[:1]), None)
        suggested = suggested_type(name) if resource.kind in ("Service", "StatefulSet", "Deployment") else None
        return Named(name, product or ("datastore" if suggested == "datastore" else "service"))

    def _behind(self, service: Resource) -> list[Resource]:
        return self._cluster.nearest(filter(service.selects, self._cluster.workloads))

    def _hosts(self, workload: Resource) -> tuple[list[str], list[str]]:
        """Those that it calls, and those that it only finds in a directory of addresses."""

        def named_in(settings: Sequence[Setting]) -> set[str]:
            values = dict(settings)
            spelt = ((k, re.sub(r"\$\((\w+)\)", lambda m: values.get(m[1], "x")[:300], v)) for k, v in settings)
            return {host for each in spelt for host in hosts_in(each, self._cluster.has_service)}

        def is_own(host: str) -> bool:
            service = self._cluster.find("Service", host, workload.namespace)
            return host == workload.name or host in self._cluster.hosts or bool(service and service.selects(workload))

        spec, called, listed = workload.pod.fields("spec"), set[str](), set[str]()
        for container in (*spec.each("initContainers"), *spec.each("containers")):
            whole = [self._data(each.fields("configMapRef"), workload) for each in container.each("envFrom")]
            own = [(each.text("name"), self._value(each, workload)) for each in container.each("env")]
            words = [w for key in ("command", "args") for w in container.get(key) or () if isinstance(w, str)]
            settings = dict(own)
            for data in whole:
                hosts = named_in([each for each in data.items() if each[0] not in settings])
                # One that lists this workload among several others is everybody's, and says nothing of whom it calls.
                if len(hosts) >= _DIRECTORY_FROM and any(map(is_own, hosts)):
                    listed |= hosts
                else:
                    settings = data | settings
            called |= named_in([*settings.items(), *as_settings(words)])
        for volume in spec.each("volumes"):
            for source in (volume, *volume.fields("projected").each("sources")):
                called |= named_in(list(self._data(source.fields("configMap"), workload).items()))
        return sorted(h for h in called if not is_own(h)), sorted(h for h in listed - called if not is_own(h))

    def _value(self, variable: Fields, workload: Resource) -> str:
        reference = variable.at("valueFrom", "configMapKeyRef")
        return str(variable.get("value") or self._data(reference, workload).get(reference.text("key"), ""))

    def _data(self, reference: Fields, workload: Resource) -> dict[str, str]:
        found = self._cluster.find("ConfigMap", name := reference.text("name"), workload.namespace)
        if name and not found and reference.text("optional") != "true":
            self.missing.add(name)
        if found:
            self.used.add(str(PurePath(*found.path)))
        return {k: v for k, v in found.fields.fields("data").items() if isinstance(v, str)} if found else {}

    def _routes(self, this: Named, spec: Fields) -> Iterator[Link]:
        rules = spec.each("rules")
        backends = [spec.fields("defaultBackend"), spec.fields("backend")]
        backends += [path.fields("backend") for rule in rules for path in rule.fields("http").each("paths")]
        backends += [backend for rule in rules for backend in rule.each("backendRefs")]
        for backend in backends:
            if name := backend.fields("service").text("name") or backend.text("serviceName") or backend.text("name"):
                yield Link(this, "calls", self._named(name))
        for parent in (each for each in spec.each("parentRefs") if each.text("kind") in ("", "Gateway")):
            yield Link(Named(parent.text("name"), "service"), "calls", this)


def _images(workload: Resource) -> list[str]:
    return [each.text("image").partition("@")[0] for each in workload.pod.fields("spec").each("containers")]
