import signal
import subprocess
import sys

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

import graphmem
from graphmem._service.handler import HANDLERS
from graphmem._settings.schema import Settings
from graphmem._wire.methods import METHODS
from graphmem.v1 import memory_pb2


@pytest.fixture
def channel(server_address):
    with grpc.insecure_channel(server_address, [("grpc.enable_http_proxy", 0)]) as opened:
        yield opened


def test_the_default_address_is_loopback():
    assert Settings().server.listen.startswith("127.0.0.1:")


def test_every_method_has_a_handler():
    assert METHODS.keys() - HANDLERS.keys() == {"graphmem.v1.RememberChatRequest"}  # which becomes a Remember


def test_health_and_reflection_answer(channel):
    request = health_pb2.HealthCheckRequest(service="graphmem.v1.MemoryService")
    assert health_pb2_grpc.HealthStub(channel).Check(request).status == health_pb2.HealthCheckResponse.SERVING
    reflected = ProtoReflectionDescriptorDatabase(channel)
    assert "graphmem.v1.GraphService" in reflected.get_services()
    assert reflected.FindFileContainingSymbol("graphmem.v1.MemoryService").name == "graphmem/v1/memory.proto"


def test_a_forget_with_an_unknown_filter_field_is_refused(channel, server_address):
    with graphmem.connect(server_address, namespace="newer-client", timeout=300) as client:
        client.remember("Keep this.", kind="note", claims=[])
        request = memory_pb2.ForgetRequest(namespace="newer-client")
        request.filter.MergeFromString(b"\x0a\x04note" + b"\xf8\x06\x01")  # kind, then a field numbered 111
        with pytest.raises(grpc.RpcError) as refused:
            channel.unary_unary("/graphmem.v1.MemoryService/Forget")(request.SerializeToString())
        assert refused.value.code() == grpc.StatusCode.INVALID_ARGUMENT
        assert client.admin.status().memories == 1


def test_the_cli_goes_through_the_server_that_holds_the_store_until_it_stops(cli):
    command = [sys.executable, "-m", "graphmem", "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            ran = cli("remember", "ticket-web calls fare-rules.")
            assert f"Going through the server at {address}" in ran.err
            with pytest.raises(graphmem.GraphmemError, match=address):
                graphmem.open(".graphmem")
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0
    ran = cli("impact", "fare-rules")
    assert (ran.err, "ticket-web" in ran.out) == ("", True)
