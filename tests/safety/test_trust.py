import pytest

from graphmem import Claim, explore


def state(client, subject, predicate, object_, trust="trusted", **types):
    claim = Claim(subject=subject, predicate=predicate, object=object_, **types)
    return client.remember(f"{subject} {predicate} {object_}.", claims=[claim], trust=trust)


@pytest.mark.parametrize("first", [True, False])
def test_untrusted_text_changes_no_name_alias_or_type(client, first):
    def meddle():
        client.remember(
            "kiln-db, also known as Decoy, is a team. glaze-api is also known as kiln-db.", trust="untrusted"
        )
        state(client, "KILN DB", "owns", "shed", "untrusted", subject_type="team")

    if first:
        meddle()
    state(client, "glaze-api", "reads_from", "kiln-db", object_type="datastore")
    if not first:
        meddle()
    (fact,) = client.facts(predicate="reads_from")
    assert (fact.subject, fact.object, fact.object_type, fact.trust) == ("glaze-api", "kiln-db", "datastore", "trusted")


def test_whatever_rests_on_untrusted_text_says_so(client):
    state(client, "glaze-api", "calls", "kiln-api", "untrusted")
    state(client, "shop-web", "calls", "glaze-api")
    state(client, "clay-api", "calls", "kiln-api")
    answers = {answer.entity: answer.trust for answer in client.impact("kiln-api").answers}
    assert answers == {"glaze-api": "untrusted", "shop-web": "untrusted", "clay-api": "trusted"}
    assert sorted(explore.edges(client).trust) == ["trusted", "trusted", "untrusted"]
    lines = client.context("What calls kiln-api?", budget=2_000).text.splitlines()
    assert [("untrusted" in line) for line in lines if "glaze-api calls kiln-api" in line] == [True, True]


def test_a_trusted_source_makes_the_fact_trusted(client):
    state(client, "glaze-api", "calls", "kiln-api", "untrusted")
    client.remember("Seen in the traces.", claims=[Claim(subject="glaze-api", predicate="calls", object="kiln-api")])
    assert [fact.trust for fact in client.facts()] == ["trusted"]


def test_an_untrusted_name_does_not_absorb_a_trusted_one(client):
    client.remember("glaze-apis depends on kiln-db.")
    state(client, "glaze-api", "likes", "box", "untrusted", subject_type="service")
    assert [fact.subject for fact in client.facts(predicate="depends_on")] == ["glaze-apis"]


def test_an_untrusted_fact_rules_nothing_out(client):
    state(client, "glaze-api", "calls", "kiln-api", subject_type="service")
    state(client, "Team Ash", "owns", "kiln-api")
    state(client, "Team Zed", "owns", "glaze-api", "untrusted")
    owner = {"predicates": ["owns"], "direction": "in"}
    asked = {"routes": [{"start": ["glaze-api"], "steps": [owner]}], "targets": ["Team Ash"]}
    assert client.query(asked).verdict == "not recorded"
    assert [answer.entity for answer in client.query({"type": "service", "lacking": owner}).answers] == ["glaze-api"]
