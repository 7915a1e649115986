"""A memory service for Google's Agent Development Kit. It needs the extra `adk`."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from google.adk.memory.base_memory_service import BaseMemoryService, SearchMemoryResponse
from google.adk.memory.memory_entry import MemoryEntry
from google.genai.types import Content, Part

from graphmem._client.client import Client
from graphmem._wire.digests import digest
from graphmem._wire.relevance import RELEVANT
from graphmem.types import Observation, Recall

__all__ = ["GraphmemMemoryService"]


class GraphmemMemoryService(BaseMemoryService):  # type: ignore[misc]
    """Each user of each app gets a namespace under the client's own. The client stays yours to close."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def client_for(self, app_name: str, user_id: str) -> Client:
        """For a user's profile, or to forget them. A name that a namespace cannot hold is hashed."""
        names = (n if re.fullmatch(r"\w[\w.@+:-]{0,63}", n) else f"h={digest(n)}" for n in (app_name, user_id))
        return self._client.with_namespace("/".join((self._client.namespace, *names)))

    async def add_session_to_memory(self, session: Any) -> None:
        owner = {"app_name": session.app_name, "user_id": session.user_id}
        await self.add_events_to_memory(**owner, events=session.events, session_id=session.id)

    async def add_events_to_memory(
        self,
        *,
        app_name: str,
        user_id: str,
        events: Sequence[Any],
        session_id: str | None = None,
        custom_metadata: Mapping[str, object] | None = None,
    ) -> None:
        """An event that was added before is passed over."""
        observations = [
            Observation(
                text,
                speaker="user" if event.author == "user" else "assistant",
                thread=session_id,
                occurred_at=datetime.fromtimestamp(event.timestamp, UTC),
                metadata=custom_metadata,
                request_id=digest("adk", session_id, event.id, text),
            )
            for event in events
            if not event.partial and (text := _text_of(event.content))
        ]
        await asyncio.to_thread(self.client_for(app_name, user_id).remember_many, observations)

    async def add_memory(
        self, *, app_name: str, user_id: str, memories: Sequence[Any], custom_metadata: Mapping[str, Any] | None = None
    ) -> None:
        observations = [
            Observation(
                _text_of(each.content),
                kind="semantic",
                author=each.author,
                occurred_at=each.timestamp,
                metadata={**(custom_metadata or {}), **each.custom_metadata},
            )
            for each in memories
        ]
        await asyncio.to_thread(self.client_for(app_name, user_id).remember_many, observations)

    async def search_memory(self, *, app_name: str, user_id: str, query: str) -> SearchMemoryResponse:
        """What is superseded is left out."""
        if not query.strip():
            return SearchMemoryResponse()
        result: Recall = await asyncio.to_thread(self.client_for(app_name, user_id).recall, query)
        found = (hit.memory for hit in result.hits if hit.relevance >= RELEVANT and not hit.superseded)
        entries = [
            MemoryEntry(
                id=memory.id,
                content=Content(parts=[Part(text=memory.text)]),
                author=memory.speaker or memory.source or memory.author,
                timestamp=memory.occurred_at.isoformat(),
                custom_metadata=dict(memory.metadata),
            )
            for memory in found
        ]
        return SearchMemoryResponse(memories=entries)

    async def delete_memory(self, *, app_name: str, user_id: str, memory_id: str | None = None) -> None:
        await asyncio.to_thread(self.client_for(app_name, user_id).forget, memory_id)


def _text_of(content: Any) -> str:
    parts = content.parts if content and content.parts else ()
    return "\n\n".join(part.text for part in parts if part.text and not part.thought).strip()
