from datetime import UTC, datetime
from pathlib import Path

import pytest

import graphmem
from graphmem import explore

EXAMPLE = Path(__file__).parents[2] / "examples" / "tramline"


def rows(frame, *columns):
    return list(frame[list(columns)].itertuples(index=False, name=None))


@pytest.fixture(scope="module")
def tramline(shared_client):
    client = shared_client.with_namespace("explore-tramline")
    client.ingest(EXAMPLE, occurred_at="2026-01-05")
    return client


@pytest.mark.parametrize(
    "analysis",
    [
        explore.communities,
        explore.contested,
        explore.cycles,
        explore.duplicates,
        explore.edges,
        explore.nodes,
        explore.ownership_timeline,
        explore.single_points_of_failure,
        explore.stale,
        explore.unowned,
        explore.without_runbook,
        pytest.param(lambda client: explore.changes(client, "2026-01-01"), id="changes"),
    ],
)
def test_an_empty_graph_gives_the_usual_columns(analysis, client, tramline):
    empty, usual = analysis(client), analysis(tramline)
    assert (empty.empty, usual.empty) == (True, False)
    assert empty.dtypes.to_dict() == usual.dtypes[: len(empty.columns)].to_dict()  # attributes follow


@pytest.mark.parametrize("entity", ["payments-db", "fraud-check", "depot-01", "ticket-web"])
@pytest.mark.parametrize("as_of", ["2026-02-01", "2026-10-01"])
def test_the_blast_radius_is_what_impact_answers(tramline, entity, as_of):
    expected = {(answer.entity, len(answer.path)) for answer in tramline.impact(entity, as_of=as_of).answers}
    assert set(rows(explore.blast_radius(tramline, entity, as_of=as_of), "entity", "hops")) == expected


def test_a_second_host_saves_a_service_unless_both_share_a_rack(client, state):
    state(client, "web calls api", "api runs_on vm-1:host", "api runs_on vm-2:host", "api calls auth", "auth calls api")
    state(client, "vm-1:host runs_on rack:host", "vm-2:host runs_on rack:host", text="The rack.")
    found = rows(explore.single_points_of_failure(client), "entity", "takes_down")
    assert found == [("rack", 5), ("api", 2), ("auth", 2)]


def test_a_cycle_is_found_from_the_day_that_closed_it(tramline):
    assert explore.cycles(tramline, as_of="2026-05-10").empty
    loop = ("fraud-check", "rider-accounts", "payment-service", "fraud-check")
    assert list(explore.cycles(tramline, as_of="2026-05-11").cycle) == [loop]


def test_a_tangle_is_one_row(client, state):
    state(client, *(f"svc-{a} calls svc-{b}" for a in range(12) for b in range(12) if a != b))
    assert rows(explore.cycles(client), "size", "cycle") == [(12, ("svc-0", "svc-1", "svc-0"))]


def test_communities_part_at_a_thin_link(client, state):
    triangles = [f"{group}-{n} calls {group}-{(n + 1) % 3}" for group in ("east", "west") for n in range(3)]
    state(client, *triangles, "east-0 calls west-0")
    assert {(name[:4], number) for name, number in rows(explore.communities(client), "entity", "community")} == {
        ("east", 0),
        ("west", 1),
    }


def test_the_flaws_of_the_example_company_are_found(tramline):
    assert list(explore.unowned(tramline).entity) == ["rider-account", "receipt-mailer"]
    assert rows(explore.contested(tramline), "predicate", "object") == [("owns", "fraud-check")]
    assert rows(explore.duplicates(tramline), "name", "of") == [("rider-account", "rider-accounts")]
    systems = set(explore.nodes(tramline).query("type in ('service', 'datastore', 'topic')").name)
    assert systems - set(explore.without_runbook(tramline).entity) == {"geo-cache", "payment-service", "payments-db"}


def test_a_runbook_covers_its_subject_and_not_what_it_mentions(client, state):
    state(client, "seat-map calls film-api", "film-api calls film-api-v2")
    client.remember("1. Drain seat-map.\n2. Restart.", kind="procedure", title="Restart film-api-v2", claims=[])
    assert set(explore.without_runbook(client).entity) == {"seat-map", "film-api"}
    assert len(explore.without_runbook(client, as_of="2026-02-01")) == 3


def test_a_fact_is_fresh_once_it_is_stated_again_or_confirmed(client, state):
    state(client, "web calls api", "api calls auth", at="2020-01-01")
    old = state(client, "auth calls keys", text="Keys.", at="2020-01-02")
    state(client, "web calls api", text="Still so.", at="2020-12-01")
    assert rows(explore.stale(client, days=90, as_of="2021-01-01"), "subject", "days") == [("api", 366), ("auth", 365)]
    client.update(old.id, confirm=True)
    assert list(explore.stale(client).subject) == ["api", "web"]


def test_hand_overs_show_in_the_timeline_and_in_the_changes(tramline):
    spells = explore.ownership_timeline(tramline, "trip-billing")
    assert list(spells.owner) == ["Team Elm", "Team Oak", "Team Ash"]
    assert spells.valid_to[0] == spells.valid_from[1] == datetime(2026, 3, 9, tzinfo=UTC)
    moved = "gate-sync moved from depot-01 to harbour-cluster."
    assert rows(explore.changes(tramline, "2026-03-09", "2026-04-13"), "change", "object", "sentence") == [
        ("ended", "depot-01", moved),
        ("began", "harbour-cluster", moved),
    ]
    with pytest.raises(graphmem.InvalidArgumentError, match="earlier first"):
        explore.changes(tramline, "2026-04-13", "2026-03-09")
