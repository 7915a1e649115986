"""The output of `terraform show -json`, of a state or a plan. Only names and tags are kept, and no sensitive ones."""

import re
from collections.abc import Iterator
from typing import Any

from graphmem._documents.catalogues.entries import Link, Named, entry, line_of, owners_in
from graphmem._documents.parsed import CONFIGURED, OtherContentError, Parsed

# By the end of a resource's type, which leaves out the policies, groups and other parts that go with each.
_TYPES = {
    "datastore": r"db_instance|(?:rds|docdb|neptune|redshift|alloydb|memorydb|database|redis|atlas|advanced)_cluster"
    r"|dynamodb_table|elasticache_(?:cluster|replication_group|serverless_cache)|(?:s3|storage|spaces)_bucket"
    r"|storage_account|(?:sql_database|redis|spanner|bigtable|memcache)_instance|redis_cache|cosmosdb_account"
    r"|(?:sql|sql_flexible|mariadb)_server|_database|(?:opensearch|elasticsearch)_domain|bigquery_dataset"
    r"|efs_file_system",
    "topic": r"(?:sqs|servicebus|storage|tasks)_queue|_topic|kinesis_stream|msk_cluster|eventhub|mq_broker|event_bus",
    "host": r"^aws_instance|compute_instance|virtual_machine|(?:eks|ecs|container|kubernetes)_cluster|_droplet"
    r"|hcloud_server|autoscaling_group",
    "service": r"lambda_function|ecs_service|cloud_run(?:_v2)?_(?:service|job)|cloudfunctions2?_function|function_app"
    r"|web_app|container_app|app_service|apprunner_service|helm_release|kubernetes_deployment(?:_v1)?|^aws_a?lb",
}
_NAMES: tuple[str, ...]
_NAMES = ("identifier", "cluster_identifier", "function_name", "replication_group_id", "bucket", "name", "cluster_id")
_NAMES += ("cluster_name", "domain_name", "service_name", "broker_name", "dataset_id")
_HANDLE = re.compile(r"arn|id|url|self_link|fqdn|host(?:name)?|.*(?:endpoint|address|connection_name|private_ip|_dns)")
_SUBSCRIBES = re.compile(r"event_source_mapping|topic_subscription")
_PASSES_ON = re.compile(r"task_definition|launch_template|pubsub_subscription|ssm_parameter|secret_version")

Resource = dict[str, Any]


def read(shown: Any, text: str) -> Parsed:
    root = (shown.get("planned_values") or shown.get("values") or {}).get("root_module")
    if root is None:
        raise OtherContentError("holds no resources; ingest the output of `terraform show -json`")
    resources = {each["address"]: each for each in _resources(root) if each.get("mode") != "data"}
    named = {address: name for address, each in resources.items() if (name := _named(each))}
    refers = _references(resources, shown.get("configuration", {}).get("root_module", {}))
    chunks = []
    for address, this in named.items():
        passed = [far for near in refers[address] if _PASSES_ON.search(resources[near]["type"]) for far in refers[near]]
        used = [named[each] for each in (*refers[address], *passed) if each in named]
        # A queue that names its consumer, or a database its client's address, does not need it.
        used = [other for other in used if this.type in ("service", "host") or other.type == this.type]
        links = [Link(this, "runs_on" if n.type == "host" != this.type else "depends_on", n) for n in used]
        for joined in (refers[a] for a, each in resources.items() if _SUBSCRIBES.search(each["type"])):
            sources = [named[a] for a in joined if a in named and named[a].type != "service"]
            is_subscriber = this.type == "service" or (resources[address]["type"] == "aws_sqs_queue" and sources[1:])
            links += [Link(this, "consumes_from", each) for each in sources if address in joined and is_subscriber]
        tags = _tags(resources[address])
        links += owners_in(tags, this)
        what, remarks = f"managed by Terraform, as {resources[address]['type']}", {"Address": address}
        chunks.append(entry(this, what, line_of(address, text), links, tags, remarks, CONFIGURED))
    return Parsed(chunks)


def _resources(module: Any) -> Iterator[Resource]:
    yield from module.get("resources") or ()
    for child in module.get("child_modules") or ():
        yield from _resources(child)


def _named(resource: Resource) -> Named | None:
    kind = next((kind for kind, types in _TYPES.items() if re.search(f"(?:{types})$", resource["type"])), None)
    given = (value for key in _NAMES if isinstance(value := _public(resource, key), str) and value)
    own = resource["name"] if resource["name"] not in ("this", "main", "default") else resource["address"]
    index = f"-{resource['index']}" if "index" in resource and own == resource["name"] else ""
    return Named(next(given, _tags(resource).get("Name") or own + index), kind) if kind else None


def _public(resource: Resource, key: str) -> Any:
    return None if (resource.get("sensitive_values") or {}).get(key) is True else resource.get("values", {}).get(key)


def _tags(resource: Resource) -> dict[str, str]:
    found: dict[str, str] = {}
    for key in ("tags_all", "tags", "labels", "user_labels"):
        if isinstance(tags := _public(resource, key), dict):
            hidden = (resource.get("sensitive_values") or {}).get(key) or {}
            found |= {name: value for name, value in tags.items() if isinstance(value, str) and name not in hidden}
    return found


def _references(resources: dict[str, Resource], configuration: Any) -> dict[str, list[str]]:
    """By what Terraform recorded, by the expressions of a plan, and by the addresses and ids among the values."""
    instances: dict[str, list[str]] = {}
    handles: dict[str, set[str]] = {}
    for address, each in resources.items():
        instances.setdefault(_declared(address), []).append(address)
        for key, value in (each.get("values") or {}).items():
            if _HANDLE.fullmatch(key) and isinstance(value, str) and re.search(r"[:./]|-[0-9a-f]{8}", value):
                handles.setdefault(value, set()).add(address)
    written = dict(_expressions(configuration, ""))
    found = {}
    for address, each in resources.items():
        declared = [*(each.get("depends_on") or ()), *written.get(_declared(address), ())]
        texts = "\n".join(_strings({k: v for k, v in (each.get("values") or {}).items() if not k.startswith("tags")}))
        held = (
            next(iter(owners))
            for handle, owners in handles.items()
            if len(owners) == 1 and handle in texts and re.search(rf"(?<![\w.-]){re.escape(handle)}(?![\w.-])", texts)
        )
        found[address] = sorted(
            {*(a for name in declared for a in instances.get(_declared(name), ())), *held} - {address}
        )
    return found


def _expressions(module: Any, prefix: str) -> Iterator[tuple[str, list[str]]]:
    for resource in module.get("resources") or ():
        names = [*_strings(resource.get("expressions"), under="references"), *(resource.get("depends_on") or ())]
        yield prefix + resource["address"], [prefix + name for name in names]
    for name, call in (module.get("module_calls") or {}).items():
        yield from _expressions(call.get("module") or {}, f"{prefix}module.{name}.")


def _strings(value: Any, under: str | None = None) -> Iterator[str]:
    if isinstance(value, str) and under is None:
        yield value
    for key, each in value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else ()):
        yield from _strings(each, None if key == under else under)


def _declared(address: str) -> str:
    return re.sub(r"\[[^\]]*\]", "", address)
