"""A session for the OpenAI Agents SDK. It needs the extra `openai-agents`."""

import asyncio
import json
from collections.abc import Iterator
from typing import Any

from graphmem._client.client import Client
from graphmem._wire import limits
from graphmem.types import Event, Filter

__all__ = ["GraphmemSession"]

_POPPED = "popped"  # events never change, so a pop is an event too
_TEXT = "\ufffc"  # stands in an item for its event's text, which is kept once so that it can be forgotten


class GraphmemSession:
    """Keeps a conversation as a thread, and remembers what lasts of it. The client stays yours to close."""

    session_settings: Any = None

    def __init__(self, client: Client, session_id: str, *, user: str = "user") -> None:
        self.session_id = session_id
        self._client, self._user = client, user

    async def get_items(self, limit: int | None = None) -> list[Any]:
        items = [_item_of(event) for event in await asyncio.to_thread(self._events)]
        return items if limit is None else items[max(len(items) - limit, 0) :]

    async def add_items(self, items: list[Any]) -> None:
        await asyncio.to_thread(self._add, [_event_of(item, self._user) for item in items])

    async def pop_item(self) -> Any | None:
        """What was remembered of the item is forgotten with it."""
        return await asyncio.to_thread(self._pop)

    async def clear_session(self) -> None:
        """What was remembered of the conversation goes with it."""
        await asyncio.to_thread(self._client.threads.delete, self.session_id, with_memories=True)

    def _events(self) -> list[Event]:
        every = self._client.threads.read(self.session_id, originals=True).events
        popped = {int(event.text) for event in every if event.type == _POPPED}
        return [event for event in every if event.type != _POPPED and event.position not in popped]

    def _add(self, events: list[Event]) -> None:
        for start in range(0, len(events), limits.BATCH):
            self._client.threads.append(self.session_id, events[start : start + limits.BATCH])
        if events:
            self._client.threads.reflect(self.session_id)

    def _pop(self) -> Any | None:
        if not (events := self._events()):
            return None
        self._client.threads.append(self.session_id, Event(str(events[-1].position), type=_POPPED))
        memories = self._client.memories(filter=Filter(thread=self.session_id))
        self._client.forget([memory.id for memory in memories if memory.event == events[-1].position])
        return _item_of(events[-1])


def _event_of(item: Any, user: str) -> Event:
    item = json.loads(json.dumps(item))
    texts = list(_texts_in(item))
    if len(texts) != 1 or not (text := texts[0][0][texts[0][1]]).strip():
        return Event(item.get("name") or item.get("type", "item"), type="tool_call", metadata={"item": item})
    texts[0][0][texts[0][1]] = _TEXT
    role = item.get("role")
    kind, name = "message" if role else "tool_result", user if role == "user" else None
    return Event(text, type=kind, role=role, name=name, metadata={"item": item})


def _item_of(event: Event) -> Any:
    item = (event.metadata or {}).get("item") or {"role": event.role or "user", "content": _TEXT}
    for holder, key in _texts_in(item):
        holder[key] = event.text if holder[key] == _TEXT else holder[key]
    return item


def _texts_in(item: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
    yield from ((item, key) for key in ("content", "output") if isinstance(item.get(key), str))
    parts = item["content"] if "role" in item and isinstance(item.get("content"), list) else ()
    yield from ((part, "text") for part in parts if isinstance(part.get("text"), str))
