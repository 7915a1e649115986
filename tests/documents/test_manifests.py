"""Kubernetes, CODEOWNERS, traces and Terraform, and the attributes and the drift that come of them."""

import json
import os

import pytest
import yaml

from graphmem import Filter, explore
from graphmem._cli.main import main
from graphmem._documents.catalogues.kubernetes.addresses import as_settings, hosts_in


@pytest.fixture
def memory(graphmem_client):
    return graphmem_client


@pytest.fixture
def repository(tmp_path, memory):
    def write(files, **options):
        for name, content in files.items():
            (path := tmp_path / "repo" / name).parent.mkdir(parents=True, exist_ok=True)
            is_yaml = name.endswith(".yaml")
            path.write_text(
                content if isinstance(content, str) else yaml.dump_all(content) if is_yaml else json.dumps(content)
            )
        return memory.ingest(tmp_path / "repo", **options)

    return write


def facts(memory, **options):
    return {f"{f.subject} {f.predicate} {f.object}" for f in memory.facts(**options)}


def resource(kind, name, labels=None, **rest):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "labels": labels or {}}, **rest}


def service(name, app=None):
    return resource("Service", name, spec={"selector": {"app": app or name}})


def workload(name, labels=None, image="own", **container):
    template = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"image": image, **container}]}}
    return resource("Deployment", name, labels, spec={"template": template})


@pytest.mark.parametrize(
    ("name", "value", "hosts"),
    [
        ("DB", "postgres://ana:p@ss/w0rd@films:5432/x?sslmode=off", ["films"]),
        ("JDBC", "jdbc:mysql://films.shop.svc.cluster.local/x", ["films"]),
        ("PEERS", "films-0.films:9092,seats:9092", ["films", "seats"]),
        ("CACHE_HOST", "elsewhere", ["elsewhere"]),
        ("SEATS_SERVICE", "seats", ["seats"]),
        ("TARGET", "dns:///seats:80", ["seats"]),
        ("CONNECTION", "Server=films;User=sa", ["films"]),
        ("PAY_URL", "https://api.pay.io/v1", ["api.pay.io"]),
        ("JAVA_OPTS", "-Xmx1g -Ddb.host=films", ["films"]),
        ("nginx.conf", "# http://films\nproxy_pass http://seats;\nreturn https://docs.site.io;", ["seats"]),
        ("POSTGRES_DB", "films", []),
        ("OTEL_SERVICE_NAME", "seats", []),
        ("LISTEN_ADDR", "seats:80", []),
        ("HOST", "0.0.0.0", []),
        ("API_URL", "http://localhost:80", []),
        ("SIDECAR_IMAGE", "films:16", []),
        ("DB_PASSWORD", "hunter:1234", []),
    ],
)
def test_the_hosts_that_a_setting_names(name, value, hosts):
    assert sorted(set(hosts_in((name, value), {"films", "seats"}.__contains__))) == hosts


@pytest.mark.parametrize(
    "words", [["--db=films:5432"], ["--db-host", "films"], ["sh", "-c", "until nc -z films 5432; do sleep 10; done"]]
)
def test_a_command_line_names_hosts(words):
    assert {host for each in as_settings(words) for host in hosts_in(each, "films".__eq__)} == {"films"}


def test_manifests_are_read_across_files_keep_no_secret_and_end_what_they_drop(repository, memory):
    web = workload("web", {"team": "booth"}, envFrom=[{"configMapRef": {"name": "wiring"}}])
    route = {"parentRefs": [{"name": "edge"}], "rules": [{"backendRefs": [{"name": "web"}]}]}
    files = {
        "web.yaml": [web, service("web"), resource("HTTPRoute", "shop", spec=route)],
        "db.yaml": [workload("pg", image="postgres:16"), service("films", "pg")],
        "wiring.yaml": [resource("ConfigMap", "wiring", data={"DB": "postgres://u:tangerine@films/x"})],
        "secret.yaml": [resource("Secret", "keys", stringData={"key": "tangerine"})],
        "main.go": "package main",
    }
    assert repository(files, occurred_at="2025-01-01").passed_over_types == {".yaml": 2, ".go": 1}
    assert facts(memory) == {
        "booth owns web",
        "web depends_on films",
        "films runs_on pg",
        "shop calls web",
        "edge calls shop",
    }
    assert {each.entity for each in memory.impact("pg").answers} == {"films", "web", "shop", "edge"}
    assert "tangerine" not in repr(list(memory.memories()))
    report = repository({"wiring.yaml": [resource("ConfigMap", "wiring", data={})]}, occurred_at="2025-06-01")
    assert [each.source for each in report.updated] == ["repo/web.yaml"]
    assert "web depends_on films" in facts(memory, as_of="2025-03-01") - facts(memory)


def test_a_directory_of_addresses_says_nothing_of_those_in_it(repository, memory):
    shared = {"envFrom": [{"configMapRef": {"name": "all"}}]}
    listing = resource("ConfigMap", "all", data={f"{name}_ADDR": f"{name}:80" for name in ("ash", "elm", "oak")})
    repository({"all.yaml": [listing, workload("ash", **shared), workload("web", **shared)]})
    assert facts(memory) == {f"web depends_on {name}" for name in ("ash", "elm", "oak")}


def test_codeowners_gives_the_owners_of_services_folders(repository, memory):
    rules = (
        "* @org/all\n/services/ @org/core\n/services/fares/ @org/money @ana\n/services/fares/db/ @org/dba\n/docs/ @bo"
    )
    repository({".github/CODEOWNERS": rules, "services/seats/main.go": "", "services/fares/main.go": ""})
    assert facts(memory) == {"core owns seats", "money owns fares", "ana owns fares"}
    assert {e.line for fact in memory.facts(object="seats") for e in fact.evidence} == {2}


def traces(*spans):
    def attributes(values):
        return [{"key": key, "value": {"stringValue": value}} for key, value in values.items()]

    def batch(name, id_, parent, kind, values):
        span = {"traceId": "t", "spanId": id_, "parentSpanId": parent, "kind": kind, "attributes": attributes(values)}
        scope = {"spans": [span | {"endTimeUnixNano": "1735732800000000000"}]}
        return {"resource": {"attributes": attributes({"service.name": name})}, "scopeSpans": [scope]}

    return {"resourceSpans": [batch(*span) for span in spans]}


TRACES = traces(
    ("kiosk-ui", "1", "", 3, {"server.address": "10.0.0.1"}),
    ("seat-map", "2", "1", 2, {}),
    ("seat-map", "3", "2", 3, {"db.system": "postgresql", "db.name": "films", "db.statement": "SELECT tangerine"}),
    ("seat-map", "4", "2", 4, {"messaging.destination.name": "sales"}),
    ("mailer", "5", "4", 5, {"messaging.destination.name": "sales"}),
)


def test_traces_tell_who_calls_whom_and_when(repository, memory):
    repository({"traces.json": TRACES, "package.json": {"name": "x"}})
    wanted = {"kiosk-ui calls seat-map", "seat-map reads_from films", "seat-map publishes_to sales"}
    assert facts(memory) == {*wanted, "mailer consumes_from sales"}
    assert "last seen 2025-01-01 12:00" in next(memory.facts(subject="kiosk-ui")).evidence[0].sentence
    assert "tangerine" not in repr(list(memory.memories()))


def test_terraform_gives_what_is_managed_and_what_refers_to_it(repository, memory):
    def managed(kind, name, **values):
        return {"address": f"{kind}.{name}", "mode": "managed", "type": kind, "name": name, "values": values}

    resources = [
        managed(
            "aws_db_instance", "a", identifier="films", address="f.rds.io", password="tangerine", tags={"Team": "dba"}
        ),
        managed("aws_sqs_queue", "b", arn="arn:sqs:b"),
        managed("aws_lambda_function", "c", function_name="mailer", arn="arn:c", environment=[{"DB": "f.rds.io:5432"}]),
        managed("aws_lambda_event_source_mapping", "d", event_source_arn="arn:sqs:b", function_name="arn:c"),
    ]
    repository({"state.json": {"terraform_version": "1", "values": {"root_module": {"resources": resources}}}})
    assert facts(memory) == {"dba owns films", "mailer depends_on films", "mailer consumes_from b"}
    assert "tangerine" not in repr(list(memory.memories()))


def test_backstage_namespaces_stay_apart(repository, memory):
    def component(namespace, owner):
        metadata, spec = {"name": "api", "namespace": namespace}, {"owner": owner, "dependsOn": ["resource:default/db"]}
        return {"apiVersion": "backstage.io/v1alpha1", "kind": "Component", "metadata": metadata, "spec": spec}

    repository({"catalog-info.yaml": [component("east", "ash"), component("west", "elm")]})
    assert facts(memory, predicate="owns") == {"east/ash owns east/api", "west/elm owns west/api"}
    assert len(memory.impact("db").answers) == 2


CATALOGUE = """service,owner,depends_on,type,Tier,Slack channel
seat-map,Team Booth,film-db,service,Tier 1,#booth
poster-api,Team Usher,film-db,service,2,#usher
"""


def test_attributes_narrow_a_question_and_say_whom_to_tell(repository, memory):
    page = (
        "---\nservice: kiosk-ui\ntier: 1\nlayout: wide\ndepends_on:\n  - film-db\n---\n# Kiosks\n\nThey sell tickets."
    )
    repository({"services.csv": CATALOGUE, "kiosk.md": page})
    found = memory.recall("Which tier 1 services depend on film-db, and whom do I tell?").answers
    told = {answer.entity: {each.name: each.value for each in answer.attributes} for answer in found}
    assert told.keys() == {"seat-map", "kiosk-ui"} and told["kiosk-ui"] == {"tier": "1"}
    assert {"owner": "Team Booth", "slack_channel": "#booth"}.items() <= told["seat-map"].items()
    assert [a.entity for a in memory.query({"type": "service", "where": {"tier": "2"}}).answers] == ["poster-api"]
    assert list(explore.cypher(memory, "MATCH (s) WHERE s.tier = '2' RETURN s.name AS n")["n"]) == ["poster-api"]
    assert "#usher" in set(explore.nodes(memory)["slack_channel"])
    assert list(explore.attributes(memory).query("value == '#usher'")["line"]) == [3]
    (body,) = (each for each in memory.memories(filter=Filter(metadata={"layout": "wide"})) if "sell" in each.text)
    assert (body.text, body.line) == ("# Kiosks\n\nThey sell tickets.", 8)
    repository({"kiosk.md": page.replace("tier: 1", "tier: 3")})
    assert memory.get(body.id).metadata["tier"] == "3"
    assert len(memory.recall("Which services with tier 1 depend on film-db?").answers) == 1


def test_drift_lists_where_sources_disagree(repository, memory):
    repository({"services.csv": CATALOGUE, "traces.json": TRACES})
    found = {(row.finding, row.entity, row.other) for row in explore.drift(memory).itertuples()}
    assert {("seen but not documented", "kiosk-ui", "seat-map"), ("no owner", "mailer", None)} < found
    assert {row[1:] for row in found if row[0] == "documented but never seen"} == {("seat-map", "film-db")}
    assert ("no runbook", "seat-map", None) in found


def test_changes_include_what_was_recorded_retracted_and_edited(repository, memory, graphmem_clock):
    graphmem_clock.set("2025-01-01")
    repository({"services.csv": CATALOGUE, "a.md": "# A\n\nOne."}, occurred_at="2025-01-01")
    graphmem_clock.set("2025-06-10")
    memory.remember("mailer depends on film-db.", occurred_at="2024-01-01")
    memory.retract("poster-api", "depends_on", "film-db")
    repository({"a.md": "# A\n\nTwo."}, occurred_at="2025-06-10")
    found = explore.changes(memory, "2025-06-01", "2025-07-01")
    assert sorted(found["change"]) == ["edited", "recorded", "retracted"]


def test_the_commands_print_their_reports(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GRAPHMEM_MODELS_EMBEDDER", "hashing")
    (tmp_path / "traces.json").write_text(json.dumps(TRACES))
    assert [main(words.split()) for words in ("ingest .", "drift", "changes 2024-01-01")] == [0, 0, 0]
    printed = capsys.readouterr().out
    assert "kiosk-ui -> seat-map" in printed and "began      kiosk-ui calls seat-map" in printed


@pytest.mark.parametrize(
    "value", ["postgres://app:p@zz?9x@db:5432/app", "redis://db:6379,password=zz,zy", "amqp://zz:8812?x@db/"]
)
def test_no_piece_of_a_password_is_taken_for_a_host(value):
    assert set(hosts_in(("DB_URL", value), lambda _: False)) == {"db"}


def test_a_call_ends_when_only_its_config_map_changes(tmp_path, memory):
    (folder := tmp_path / "deploy").mkdir()
    (folder / "web.yaml").write_text(
        "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {containers: [{envFrom: [{configMapRef: {name: c}}]}]}"
    )
    os.utime(folder / "web.yaml", (1.7e9, 1.7e9))
    for host, at in (("old-db", 1.7e9), ("new-db", 1.71e9)):
        (folder / "c.yaml").write_text(
            f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: c}}\ndata: {{DB_HOST: {host}}}"
        )
        os.utime(folder / "c.yaml", (at, at))
        memory.ingest(folder)
    assert {f.object: bool(f.valid_to) for f in memory.facts(history=True)} == {"old-db": True, "new-db": False}


def test_drift_shows_both_sides_of_a_dispute(tmp_path, memory):
    (folder := tmp_path / "repo").mkdir()
    (folder / "CODEOWNERS").write_text("/services/invoicer/ @vet/payments")
    (folder / "services.csv").write_text("service,team\ninvoicer,Billing\n")
    memory.ingest(folder, occurred_at="2025-01-01")
    found = explore.drift(memory)
    assert set(found[found.finding == "owner disputed"].other) == {"payments", "Billing"}
