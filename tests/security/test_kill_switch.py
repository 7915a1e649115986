from concurrent.futures import ThreadPoolExecutor

import graphmem


def is_paused(client):
    try:
        client.remember("A probe.", claims=[])
    except graphmem.FailedPreconditionError as error:
        assert error.reason == "WRITES_PAUSED"
        return True
    return False


def test_pausing_one_namespace_leaves_reads_forget_and_the_others(memory):
    stored = memory.remember("The heron flies.", claims=[])
    memory.admin.set_write_mode("paused")
    assert is_paused(memory)
    assert not is_paused(memory.with_namespace(f"{memory.namespace}-other"))
    assert [hit.memory.id for hit in memory.recall("heron").hits] == [stored.id]
    assert memory.forget(everything=True).count == 1
    assert is_paused(memory)
    memory.admin.set_write_mode("open")
    assert not is_paused(memory)


def test_the_switch_for_all_outranks_a_tenant_and_keeps_each_ones_mode(serve, cli):
    site = serve()
    site.owner.with_namespace("careful").admin.set_write_mode("review")
    stored = site.owner.with_namespace("acme").remember("The heron flies.", claims=[])
    assert cli("kill-switch", "on", "--server", site.address).status == 0
    tenant = site.as_("tenant", "admin:acme")
    tenant.admin.set_write_mode("open")
    assert is_paused(tenant) and is_paused(tenant.with_namespace("acme/new"))
    assert tenant.admin.status().write_mode == "paused"
    assert tenant.forget(stored.id).count == 1
    site.owner.admin.set_write_mode("open", everywhere=True)
    assert not is_paused(tenant)
    assert site.owner.with_namespace("careful").admin.status().write_mode == "review"


def test_the_switch_lasts_from_one_process_to_the_next(cli):
    cli("remember", "Before.")
    cli("kill-switch", "on")
    assert "kill-switch off" in cli("remember", "During.").err
    cli("kill-switch", "off")
    assert cli("remember", "After.").status == 0


def test_a_write_in_flight_is_stopped_too(serve, gate):
    client = serve().connect()
    with ThreadPoolExecutor() as pool:
        write = pool.submit(client.remember, "HOLD this.", claims=[])
        assert gate.reached.wait(120)
        client.admin.set_write_mode("paused", everywhere=True)
        gate.opened.set()
        assert write.exception().reason == "WRITES_PAUSED"
    assert list(client.memories()) == []
