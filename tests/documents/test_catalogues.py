import pytest

import graphmem
from graphmem._documents.formats import parse
from graphmem._documents.parsed import OtherContentError, UnreadableFileError

BACKSTAGE = """\
apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: seat-map, description: Shows free seats.}
spec:
  type: service
  owner: booth
  system: ticketing
  dependsOn: [resource:default/films, resource:sales, component:fares]
  dependencyOf: component:kiosk
  consumesApis: [prices]
  providesApis: [seats, seat-map]
---
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata: {name: sales}
spec: {type: kafka-topic, owner: "user:default/kofi"}
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata: {name: booth}
spec: {members: [kofi], children: []}
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata: {name: yuki}
spec: {memberOf: [booth]}
---
apiVersion: backstage.io/v1alpha1
kind: Location
metadata: {name: others}
"""
COMPOSE = """\
x-base: &base
  build: .
  depends_on: [films]
  environment: {PASSWORD: hunter2}
services:
  web:
    <<: *base
  no:
    <<: *base
    depends_on: !override
      1.10: {condition: service_healthy}
      elsewhere:
  1.10:
    <<: *base
    depends_on: !reset [films]
  twin:
    extends: {service: web}
    links: ["no:yes"]
  films:
    image: postgres:16
"""
RULES = """\
groups:
  - name: disks
    rules:
      - record: disk:free
        expr: sum(disk_free)
      - alert: NodeDiskFull
        expr: |
          disk:free
            < 10
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.node }} has no room left."
          runbook_url: https://wiki.example.com/disks
      - alert: NodeDown
        expr: up == 0
"""
TABLE = """\
service,owner,depends_on,host,type,notes
cart,Ash; Elm,"cart-db, cart-db-2",rack-1,service,Holds baskets
cart-db,TBD,-,,Postgres cluster,
"""


def claims(text, name):
    return [claim for chunk in parse(text, name).chunks for claim in chunk.claims]


def triples(text, name):
    return {
        (claim.subject, claim.predicate, claim.object) for claim in claims(text, name) if claim.subject != claim.object
    }


def types(text, name):
    stated = claims(text, name)
    return {c.subject: c.subject_type for c in stated} | {c.object: c.object_type for c in stated}


def test_backstage_relations():
    assert triples(BACKSTAGE, "any.yaml") == {
        ("booth", "owns", "seat-map"),
        ("seat-map", "part_of", "ticketing"),
        ("seat-map", "depends_on", "films"),
        ("seat-map", "depends_on", "sales"),
        ("seat-map", "depends_on", "fares"),
        ("kiosk", "depends_on", "seat-map"),
        ("seat-map", "calls", "prices"),
        ("seats", "depends_on", "seat-map"),
        ("kofi", "owns", "sales"),
        ("kofi", "member_of", "booth"),
        ("yuki", "member_of", "booth"),
    }
    expected = {"booth": "team", "kofi": "person", "films": "datastore", "sales": "topic", "fares": "service"}
    assert expected.items() <= types(BACKSTAGE, "any.yaml").items()
    chunks = parse(BACKSTAGE, "any.yaml").chunks
    assert [(c.title, c.line) for c in chunks] == [("seat-map", 1), ("sales", 13), ("booth", 18), ("yuki", 23)]
    assert "Shows free seats." in chunks[0].text


def test_compose_follows_merges_tags_and_extends_and_keeps_names_as_text():
    assert triples(COMPOSE, "stack.yml") == {
        ("web", "depends_on", "films"),
        ("no", "depends_on", "1.10"),
        ("no", "depends_on", "elsewhere"),
        ("twin", "depends_on", "films"),
        ("twin", "depends_on", "no"),
    }
    assert {"web": "service", "films": "datastore", "elsewhere": None}.items() <= types(COMPOSE, "stack.yml").items()
    assert [chunk.line for chunk in parse(COMPOSE, "stack.yml").chunks] == [6, 8, 13, 16, 19]
    assert "hunter2" not in repr(parse(COMPOSE, "stack.yml"))


@pytest.mark.parametrize(
    ("image", "type_"),
    [
        ("registry.example.com:5000/bitnami/postgresql:16@sha256:0a", "datastore"),
        ("example.com/mssql/server:2022", "datastore"),
        ("${VALKEY_IMAGE}", "datastore"),
        ("${STORE:-redis:7}", "datastore"),
        ("confluentinc/cp-kafka", "topic"),
        ("oliver006/redis_exporter", "service"),
        ("provectuslabs/kafka-ui", "service"),
        ("nginx", "service"),
    ],
)
def test_an_image_tells_a_datastore_from_a_service(image, type_):
    text = f"services:\n  a:\n    depends_on: [b]\n  b:\n    image: {image}\n"
    assert types(text, "compose.yaml") == {"a": None, "b": type_}


def test_an_entry_keeps_its_text_when_others_change():
    edited = COMPOSE.replace("postgres:16", "nginx").replace("services:\n", "services:\n  new:\n    build: .\n")
    before, after = ({c.title: c.text for c in parse(text, "compose.yaml").chunks} for text in (COMPOSE, edited))
    assert [name for name in before if before[name] != after[name]] == ["films"]


@pytest.mark.parametrize("is_resource", [False, True])
def test_an_alert_names_its_runbook_and_stays_searchable(is_resource):
    text = "kind: PrometheusRule\nspec:\n  " + RULES.replace("\n", "\n  ") if is_resource else RULES
    full, down = parse(text, "any.yaml").chunks
    assert triples(text, "any.yaml") == {("NodeDiskFull runbook", "runbook_for", "NodeDiskFull")}
    assert full.text.startswith("NodeDiskFull runbook is for the alert NodeDiskFull: https://wiki.example.com/disks\n")
    assert all(part in full.text for part in ("has no room left", "disk:free < 10", "severity=page"))
    assert (full.line, down.skip_extraction) == (6 + 2 * is_resource, True)


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace("Ash; Elm", "Ash / Elm").replace("cart-db, ", "cart-db and "),
        "Our services\n\nService Name;Owned By;Dependency 1;Dependency 2;Runs On;Kind\n"
        'cart;"Ash\nElm (since May, by rota)";cart-db;cart-db-2;rack-1;API\ncart-db;;none;;;database\n',
        "name\towners\tdeps\tserver\ttype\ncart\tAsh|Elm\t['cart-db', 'cart-db-2']\track-1\ncart-db\t\t\t\tdb\n",
    ],
)
def test_a_table_of_services(text):
    assert triples(text, "list.csv") == {
        ("Ash", "owns", "cart"),
        ("Elm", "owns", "cart"),
        ("cart", "depends_on", "cart-db"),
        ("cart", "depends_on", "cart-db-2"),
        ("cart", "runs_on", "rack-1"),
    }
    assert {"cart-db": "datastore", "cart-db-2": None, "rack-1": "host"}.items() <= types(text, "list.csv").items()


@pytest.mark.parametrize("header", ["service,owner,text,when", "service,owner,note,date"])
def test_notes_about_services_are_observations(header):
    (chunk,) = parse(f"{header}\ncart,Ash,It was slow.,2026-03-04\n", "log.csv").chunks
    assert (chunk.text, chunk.claims, chunk.metadata) == ("It was slow.", (), {"service": "cart", "owner": "Ash"})


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("name: CI\non: [push]\n", "ci.yml"),
        ("steps: {}\nservices:\n  db:\n    image: postgres\n", "pipeline.yml"),
        ("services:\n  api:\n    image: {repository: api}\n", "values.yaml"),
        ("services:\n\t- : [", "broken.yaml"),
        ("{{- if .Values.alerts }}\n" + RULES + "{{- end }}\n", "rules.yaml"),
        (BACKSTAGE.replace("owner: booth", "owner: ${{ values.owner }}"), "catalog-info.yaml"),
        ("groups:\n- rules:\n  - {record: a, expr: b}\n", "records.yaml"),
    ],
    ids=lambda value: value[-20:],
)
def test_other_yaml_is_passed_over(text, name):
    with pytest.raises(OtherContentError):
        parse(text, name)


BOMB = "x-0: &a0 [x, x]\n" + "".join(f"x-{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("text", "name", "start"),
    [
        (COMPOSE.replace("    links", "\tlinks"), "stack.yml", "line 18: not valid YAML"),
        (RULES.replace('left."', "left."), "rules.yml", "line 12: not valid YAML"),
        (BACKSTAGE.replace("---\n", "", 1), "all.yml", "line 12: repeats the key on line 1"),
        (BACKSTAGE.replace("name: sales", "title: Sales"), "all.yml", "line 13: the entity has no metadata.name"),
        (BACKSTAGE.replace("component:fares", "component: fares"), "all.yml", "line 8: dependsOn must be a name"),
        ("a: é\nb: \x07\n", "compose.yaml", "line 2: YAML allows no control character"),
        ("services: &a\n  web: *a\n", "compose.yaml", "line 2: an alias"),
        (BOMB + COMPOSE, "compose.yaml", "line 8: its aliases"),
        ("[" * 500 + "]" * 500, "compose.yaml", "line 1: nested too deep"),
        (TABLE + ",Oak,,,,\n", "list.csv", "line 4: the row names no service"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_broken_catalogue_is_refused_with_its_line(text, name, start):
    with pytest.raises(UnreadableFileError) as caught:
        parse(text, name)
    assert str(caught.value).startswith(start)
    assert not isinstance(caught.value, OtherContentError)


def test_stored_entries_answer_questions_and_each_fact_has_its_own_sentence(tmp_path):
    with graphmem.open(tmp_path / "store", config={"models": {"embedder": "hashing"}}) as memory:
        for text, name in ((BACKSTAGE, "a.yaml"), (RULES, "b.yaml"), (TABLE, "c.csv")):
            for chunk in parse(text, name).chunks:
                memory.remember(chunk.text, claims=chunk.claims, occurred_at="2026-01-01")

        def answers(question):
            return {answer.entity for answer in memory.recall(question).answers}

        assert answers("Which runbook is for NodeDiskFull?") == {"NodeDiskFull runbook"}
        assert answers("Who owns cart?") == {"Ash", "Elm"}
        assert answers("What breaks if films goes down?") == {"seat-map", "seats", "kiosk"}
        assert answers("Who is in booth?") == {"kofi", "yuki"}
        for fact in memory.facts(subject="cart", predicate="depends_on"):
            assert [each.sentence for each in fact.evidence] == [f"cart depends on {fact.object}."]
