"""`client.threads`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from graphmem._client.caller import Caller
from graphmem._wire.codec import decode
from graphmem.types import Event, Remembered, Thread, ThreadInfo
from graphmem.v1 import thread_pb2 as pb


class Threads:
    """The ordered events of an agent's runs. They never change, and `recall` sees only what `reflect` keeps."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def append(
        self,
        thread: str,
        events: str | Event | Iterable[str | Event],
        *,
        if_length: int | None = None,
        request_id: str | None = None,
    ) -> ThreadInfo:
        """Add events, all or none; a string is a message. Raises `ConflictError` unless the length is `if_length`."""
        several = events if isinstance(events, Iterable) and not isinstance(events, str | Mapping) else [events]
        listed = [Event(event) if isinstance(event, str) else event for event in several]
        options = {"thread": thread, "events": listed, "if_length": if_length, "request_id": request_id}
        return decode(ThreadInfo, self._caller.call(pb.AppendEventsRequest, **options).thread)

    def read(self, thread: str, *, originals: bool = False) -> Thread:
        """The thread as compacted, or with `originals` every event. One that does not exist is empty."""
        responses = self._caller.pages(pb.ReadThreadRequest, thread=thread, originals=originals)
        pages = [decode(Thread, response.thread) for response in responses]
        return replace(pages[0], length=pages[-1].length, events=tuple(e for page in pages for e in page.events))

    def list(self) -> Iterator[ThreadInfo]:
        return self._caller.items(pb.ListThreadsRequest, "threads", ThreadInfo)

    def delete(self, thread: str, *, with_memories: bool = False) -> None:
        """Delete its events and scratch values. What was reflected from it stays, unless `with_memories`."""
        self._caller.call(pb.DeleteThreadRequest, thread=thread, with_memories=with_memories)

    def compact(
        self, thread: str, *, keep: int = 10, summary: str | None = None, if_length: int | None = None
    ) -> Thread:
        """Show a summary in place of all but the last `keep` events: yours, or sentences picked from them."""
        self._caller.call(pb.CompactThreadRequest, thread=thread, keep=keep, summary=summary, if_length=if_length)
        return self.read(thread)

    def reflect(self, thread: str) -> Sequence[Remembered]:
        """Remember the facts, preferences and decisions in the messages since the last call."""
        responses = [self._caller.call(pb.ReflectThreadRequest, thread=thread)]
        while responses[-1].more:
            responses.append(self._caller.call(pb.ReflectThreadRequest, thread=thread))
        return [decode(Remembered, result) for response in responses for result in response.results]

    def set_scratch(self, thread: str, values: Mapping[str, Any]) -> None:
        """Keep JSON values that die with the thread; None removes one. `read(thread).scratch` has them."""
        self._caller.call(pb.SetScratchRequest, thread=thread, scratch=values)
