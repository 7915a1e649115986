"""Sends any number of observations, a batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from graphmem._client.batches import batches
from graphmem._client.caller import Caller
from graphmem.v1 import memory_pb2 as pb


def remember_batches(caller: Caller, observations: Iterable[pb.Observation]) -> Iterator[Any]:
    """Yields each batch's response, in order."""
    requests = (pb.RememberRequest(namespace=caller.namespace, observations=each) for each in batches(observations))
    yield from map(caller.transport.call, islice(requests, 1))
    # An embedded store runs its models a batch ahead, which a call of one batch need not set up.
    if second := next(requests, None):
        yield from caller.transport.remember_all(chain([second], requests))
