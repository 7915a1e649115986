"""What users add to extraction, in settings and by plugin."""

import sys

import pytest

import graphmem
from graphmem import Claim

PLUGIN = """
from graphmem_extractors._records import ExtractedClaim

class Arrows:
    def extract(self, passages):
        pairs = [(passage.text, *passage.text.split(" => ")) for passage in passages]
        return [[ExtractedClaim(subject=a, predicate="feeds", object=b, sentence=text)] for text, a, b in pairs]
"""


def triples(client, **query):
    return sorted((fact.subject, fact.predicate, fact.object) for fact in client.facts(**query))


def state(client, subject, predicate, object_, at=None):
    claim = Claim(subject=subject, predicate=predicate, object=object_)
    client.remember(f"{subject} {predicate} {object_}.", claims=[claim], occurred_at=at)


def test_settings_add_names_types_and_predicates_to_what_is_stored(embedded, folder):
    embedded.remember("otter calls fare-rules.")
    embedded.remember("night-job backs up orders-db.")
    embedded.remember("The wt-17 turbine depends on scada-link.")
    embedded.close()
    extraction = {
        "names": {"otter": "service"},
        "types": {"turbine": ["turbine"]},
        "predicates": {"backs_up": {"phrases": ["backs up"], "parent": "depends_on"}},
    }
    with graphmem.open(folder, config={"extraction": extraction}) as client:
        client.admin.reextract()
        expected = {("otter", "calls", "fare-rules"), ("night-job", "backs_up", "orders-db")}
        assert expected <= set(triples(client, predicate="depends_on"))
        assert [entity.name.split()[0] for entity in client.entities(type="turbine")] == ["wt-17"]
        assert [answer.entity for answer in client.impact("orders-db").answers] == ["night-job"]


def test_a_predicate_declared_single_valued_folds_again(embedded, folder):
    state(embedded, "api", "pages", "ana", "2025-01-01")
    state(embedded, "api", "pages", "ian", "2025-02-01")
    embedded.close()
    for one, objects in (("object", ["ian"]), ("subject", ["ana", "ian"])):
        with graphmem.open(folder, config={"extraction": {"predicates": {"pages": {"one": one}}}}) as client:
            client.admin.reextract()
            assert sorted(fact.object for fact in client.traverse("api").facts) == objects


def test_a_predicate_under_a_narrow_one_counts_as_the_broad_one_too(folder):
    with graphmem.open(folder, config={"extraction": {"predicates": {"polls": {"parent": "calls"}}}}) as client:
        state(client, "api", "polls", "db")
        assert triples(client, predicate="calls") == triples(client, predicate="depends_on") == [("api", "polls", "db")]


@pytest.fixture
def _installed_plugin(tmp_path, monkeypatch):
    (tmp_path / "arrows_plugin.py").write_text(PLUGIN)
    info = tmp_path / "arrows_plugin-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: arrows-plugin\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[graphmem.extractors]\narrows = arrows_plugin:Arrows\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("arrows_plugin", None)


@pytest.mark.usefixtures("_installed_plugin")
def test_a_plugin_runs_only_when_named_and_its_failure_loses_no_memory(embedded, folder):
    embedded.remember("mill => oven")
    assert triples(embedded, predicate="feeds") == []
    embedded.close()
    with graphmem.open(folder, config={"extraction": {"plugins": ["arrows"]}}) as client:
        client.admin.reextract()
        (warning,) = client.remember("ticket-web calls fare-rules.").warnings
        assert "arrows" in warning
        assert triples(client, predicate="feeds") == [("mill", "feeds", "oven")]
        assert triples(client, subject="ticket-web") == [("ticket-web", "calls", "fare-rules")]


@pytest.mark.usefixtures("_installed_plugin")
def test_a_text_that_a_plugin_fails_on_does_not_cost_the_others_their_facts(folder):
    with graphmem.open(folder, config={"extraction": {"plugins": ["arrows"]}}) as client:
        results = client.remember_many(map(graphmem.Observation, ["mill => oven", "No arrow."]))
        assert [len(result.warnings) for result in results] == [0, 1]
        assert triples(client, predicate="feeds") == [("mill", "feeds", "oven")]


@pytest.mark.usefixtures("_installed_plugin")
def test_a_missing_plugin_is_refused_with_the_choices(folder):
    with pytest.raises(graphmem.InvalidArgumentError, match=r"arows.*arrows"):
        graphmem.open(folder, config={"extraction": {"plugins": ["arows"]}})
