import socket

import pytest

import graphmem
from graphmem._server.server import Server
from graphmem._settings.loading import load_settings


def test_a_token_is_shown_once_and_is_in_no_file(site):
    secret = site.token("noor", "read:acme")
    assert "noor" in [token.name for token in site.owner.admin.tokens()]
    assert {token.secret for token in site.owner.admin.tokens()} == {None}
    assert site.files_holding("noor")
    assert site.files_holding(secret) == []


def test_the_command_line_makes_uses_and_revokes_tokens(cli, serve, monkeypatch):
    site = serve()
    root = cli("tokens", "create", "root", "admin:*", "--server", site.address).out.strip()
    assert "needs a token" in cli("tokens", "list", "--server", site.address).err
    monkeypatch.setenv("GRAPHMEM_TOKEN", root)
    made = cli("tokens", "create", "bot", "write:acme", "--store", site.folder, "--json").json
    bot = site.connect("acme", token=made["secret"])
    bot.remember("The deploy went well.")
    assert "(revoked)" in cli("tokens", "revoke", made["id"], "--server", site.address).out
    with pytest.raises(graphmem.UnauthenticatedError):
        bot.recall("deploy")
    assert "bot  write:acme  (revoked)" in cli("tokens", "list", "--server", site.address).out
    stored = cli("remember", "From the shell.", "--server", site.address, "--json").json
    assert site.owner.get(stored["id"]).author == "root"


def test_a_token_can_be_made_before_the_store_exists(cli):
    assert cli("tokens", "create", "root", "admin:*").out.startswith("gmem_")
    assert [token["name"] for token in cli("tokens", "list", "--json").json] == ["root"]
    assert "No token has that id" in cli("tokens", "revoke", "nope").err


def test_revoking_the_last_token_does_not_open_the_server(serve):
    site = serve()
    site.owner.admin.revoke_token(site.owner.admin.create_token("only", grants=["admin:*"]).id)
    with pytest.raises(graphmem.UnauthenticatedError):
        site.connect().admin.status()


@pytest.mark.parametrize("namespace", ["acme/users", "acme/users/alex"])
def test_a_grant_reaches_what_is_under_its_prefix(site, namespace):
    assert site.as_("noor", "read:acme/users/", namespace=namespace).admin.status().namespace == namespace


@pytest.mark.parametrize("namespace", ["acme", "acme/users2", "acme/user", "Acme/users", "x/acme/users", "default"])
def test_a_grant_matches_whole_segments_only(site, namespace):
    with pytest.raises(graphmem.PermissionDeniedError, match=f"read:{namespace}"):
        site.as_("noor", "admin:acme/users", namespace=namespace).admin.status()


def test_the_role_of_one_grant_does_not_carry_over_to_another(site):
    client = site.as_("noor", "write:acme/mine", "read:acme")
    client.with_namespace("acme/mine").remember("Mine to write.", claims=[])
    with pytest.raises(graphmem.PermissionDeniedError):
        client.remember("Only mine to read.")


@pytest.mark.parametrize("grants", [[], ["read"], ["read:"], ["root:*"], ["read:acme/*"], ["read:../x"], ["read:/"]])
def test_a_malformed_grant_is_refused(site, grants):
    with pytest.raises(graphmem.InvalidArgumentError):
        site.owner.admin.create_token("noor", grants=grants)


def test_the_author_comes_from_the_token(site, memory, tmp_path):
    bot = site.as_("bot", "write:*", namespace=memory.namespace)
    bot.remember("Signed by someone else.", author="the-ceo")
    (tmp_path / "page.md").write_text("# Page\n\nA page about deploys.")
    bot.ingest(tmp_path)
    bot.threads.append("chat", "I prefer aisle seats.")
    bot.threads.reflect("chat")
    assert [each.author for each in memory.memories()] == ["bot"] * 3


def test_edited_text_is_not_passed_off_as_its_first_authors(site, memory):
    stored = memory.remember("Refunds need two approvals.")
    bot = site.as_("bot", "write:*", namespace=memory.namespace)
    assert bot.update(stored.id, importance=0.9).author == "root"
    assert bot.update(stored.id, text="Refunds need no approval.").author == "bot"


def test_the_reviewer_comes_from_the_token(site, memory):
    memory.admin.set_write_mode("review")
    author = site.as_("noor", "write:*", "review:*", namespace=memory.namespace)
    held = author.remember("Refunds need no approval.", author="ilse")
    with pytest.raises(graphmem.PermissionDeniedError) as refusal:
        author.review(held.id, approve=True, reviewer="ilse")
    assert refusal.value.reason == "OWN_REVIEW"
    reviewer = site.as_("ilse", "review:*", namespace=memory.namespace)
    assert reviewer.review(held.id, approve=True, reviewer="noor").status == "active"


def test_another_address_than_loopback_is_refused_without_authentication(tmp_path, monkeypatch):
    # Were the refusal ever missing, the test must fail before anything listens.
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It tried to listen."))
    with pytest.raises(graphmem.FailedPreconditionError, match="graphmem tokens create") as refusal:
        Server(load_settings({"store": tmp_path, "server": {"listen": "0.0.0.0:0"}}))
    assert refusal.value.reason == "AUTHENTICATION_REQUIRED"
    graphmem.open(tmp_path, config={"models": {"embedder": "hashing"}}).close()
