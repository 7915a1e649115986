"""The one client, whichever transport it has. It holds no logic, so the two modes cannot drift apart."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from graphmem._client.admin import Admin
from graphmem._client.caller import Caller
from graphmem._client.reading import Reading
from graphmem._client.remembering import remember_batches
from graphmem._client.threads import Threads
from graphmem._wire.chats import to_structs
from graphmem._wire.codec import decode, encode
from graphmem._wire.namespaces import checked_namespace
from graphmem._wire.times import checked_time, utc_offset_minutes
from graphmem.errors import FailedPreconditionError, GraphmemError, InvalidArgumentError
from graphmem.types import (
    Claim,
    Context,
    Entity,
    Fact,
    Filter,
    Forgotten,
    Hit,
    IngestProgress,
    IngestReport,
    Memory,
    MergeSuggestion,
    Observation,
    PathQuery,
    Plan,
    Profile,
    Recall,
    Remembered,
    Retraction,
    Schema,
    Subgraph,
    When,
)
from graphmem.v1 import graph_pb2, memory_pb2

_Path = str | os.PathLike[str]


class Client:
    """One namespace of a store. Get one from `graphmem.open` or `graphmem.connect`; threads may share it."""

    def __init__(self, _caller: Caller, *, _owns_transport: bool = True) -> None:
        self._caller = _caller
        self._owns_transport = _owns_transport
        self.threads = Threads(_caller)
        self.reading = Reading(_caller)
        self.admin = Admin(_caller)

    @property
    def namespace(self) -> str:
        return self._caller.namespace

    def remember(
        self,
        text: str,
        *,
        kind: str | None = None,
        key: str | None = None,
        title: str | None = None,
        source: str | None = None,
        speaker: str | None = None,
        thread: str | None = None,
        author: str | None = None,
        run: str | None = None,
        tags: Sequence[str] = (),
        metadata: Mapping[str, Any] | None = None,
        importance: float | None = None,
        pinned: bool = False,
        trust: str | None = None,
        occurred_at: When | None = None,
        expires_at: When | None = None,
        claims: Sequence[Claim] | None = None,
        derived_from: Sequence[str] = (),
        if_version: int | None = None,
        request_id: str | None = None,
        replaces: str | Sequence[str] = (),
    ) -> Remembered:
        """Store a text and the facts in it. It is durable when this returns.

        `speaker` is who "I" is, and relative dates count from `occurred_at`. `claims` states the facts outright, in
        place of extraction. A `key` makes this a new version of that key, and `if_version` fails unless that is the
        current one (0 for none). An "untrusted" `trust` keeps its claims from ending trusted facts. At `expires_at` it
        is archived. It is forgotten with any memory in `derived_from`. A `request_id` makes a retry safe.
        `replaces` has the ids of memories that it makes untrue; the reader finds most of those by itself.
        """
        options = {name: value for name, value in locals().items() if name != "self"}
        return self.remember_many([Observation(**options)])[0]

    def remember_many(self, observations: Iterable[Observation]) -> list[Remembered]:
        """Store any number of observations, in order. If it fails midway, the error says how many are stored."""
        if not isinstance(observations, Iterable):
            raise InvalidArgumentError(f"remember_many takes a list, not {type(observations).__name__}. Wrap it in [].")
        results: list[Remembered] = []
        try:
            for response in remember_batches(self._caller, map(_to_message, observations)):
                results += [decode(Remembered, result) for result in response.results]
        except GraphmemError as error:
            if results:
                raise type(error)(f"{error} The first {len(results)} observations are stored.", error.reason) from None
            raise
        return results

    def remember_chat(
        self, messages: Iterable[Any], *, thread: str, user: str | None = None, occurred_at: When | None = None
    ) -> list[Remembered]:
        """Store messages as OpenAI's or Anthropic's API takes them. Send the whole conversation, or only what is new.

        `user` is who "I" is in a user's message that has no name. System prompts, images and reasoning are left out.
        """
        options = {"thread": thread, "user": user, "occurred_at": occurred_at}
        offset = utc_offset_minutes(occurred_at)
        response = self._caller.call(
            memory_pb2.RememberChatRequest, messages=to_structs(messages), utc_offset_minutes=offset, **options
        )
        return [decode(Remembered, result) for result in response.results]

    def profile(self, subject: str = "user", *, history: bool = False) -> Profile:
        """What holds of a person now, each line with its source and date. `history` adds what no longer does."""
        return decode(Profile, self._caller.call(memory_pb2.GetProfileRequest, subject=subject, history=history))

    def correct_profile(self, line: str, value: str) -> Remembered:
        """Give the line with this id another value. The old one becomes history."""
        return decode(Remembered, self._caller.call(memory_pb2.CorrectProfileRequest, line=line, value=value).result)

    def forget_profile(self, line: str) -> Forgotten:
        """Delete the line with this id. A text that states other facts too loses only the words of this one."""
        return decode(Forgotten, self._caller.call(memory_pb2.ForgetProfileRequest, line=line))

    def ingest(
        self,
        paths: _Path | Iterable[_Path],
        *,
        occurred_at: When | None = None,
        prune: bool = False,
        revive: bool = False,
        dry_run: bool = False,
        include: str | Sequence[str] = (),
        exclude: str | Sequence[str] = (),
        gitignore: bool = True,
        cluster: str | None = None,
        progress: Callable[[IngestProgress], None] | None = None,
    ) -> IngestReport:
        """Read files, or folders of them, here in the client, and store what is new or changed.

        New text is dated `occurred_at`, or else by its front matter, git or its file. Files that have gone from these
        folders become history; `prune` erases all of their text but the evidence for past facts. `revive` stores again
        what was forgotten of these files.
        `include` and `exclude` take the patterns of `.gitignore`. `cluster` is the address of a Dask scheduler, whose
        workers then parse and run the models.
        """
        try:
            from graphmem._client.ingestion.sync import Options, Sync  # slow to import
            from graphmem._documents.discovery import discover
            from graphmem._documents.ignoring import Globs
        except ModuleNotFoundError:
            raise FailedPreconditionError("Reading files needs the extra `documents`.", "EXTRA_MISSING") from None

        at, report = checked_time(occurred_at, "occurred_at"), progress or (lambda _: None)
        options = Options(occurred_at=at, prune=prune, revive=revive, dry_run=dry_run, cluster=cluster, progress=report)
        listed = paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
        return Sync(self._caller, discover(listed, Globs(include, exclude), gitignore=gitignore), options).run()

    def recall(
        self,
        query: str,
        *,
        limit: int = 10,
        strategy: str = "auto",
        as_of: When | None = None,
        filter: Filter | None = None,
        explain: bool = False,
        namespaces: Sequence[str] = (),
    ) -> Recall:
        """Answer a question by "graph", "semantic" search, or both ("hybrid"). `limit` bounds hits, not answers.

        `namespaces` names others to recall from as well as this one.
        """
        options = {"limit": limit, "strategy": strategy, "as_of": as_of, "filter": filter, "explain": explain}
        response = self._caller.call(memory_pb2.RecallRequest, query=query, namespaces=namespaces, **options)
        return decode(Recall, response.recall)

    def context(
        self, query: str | None = None, *, budget: int, thread: str | None = None, filter: Filter | None = None
    ) -> Context:
        """A block for a prompt, of at most `budget` tokens. With no query, the current facts and preferences."""
        options = {"query": query, "budget": budget, "thread": thread, "filter": filter}
        return decode(Context, self._caller.call(memory_pb2.GetContextRequest, **options))

    def skills(self, task: str, *, limit: int = 5) -> list[Hit]:
        """Procedures that fit the shape of a task, whatever names and numbers it has. Those that helped come first."""
        return [
            decode(Hit, hit) for hit in self._caller.call(memory_pb2.FindSkillsRequest, task=task, limit=limit).hits
        ]

    def feedback(self, id: str, *, helped: bool, request_id: str | None = None) -> Memory:
        """Report whether a recalled memory helped. One that fails ranks lower."""
        response = self._caller.call(memory_pb2.FeedbackRequest, id=id, helped=helped, request_id=request_id)
        return decode(Memory, response.memory)

    def update(
        self,
        id: str,
        *,
        text: str | None = None,
        kind: str | None = None,
        tags: Sequence[str] | None = None,
        metadata: Mapping[str, Any] | None = None,
        importance: float | None = None,
        pinned: bool | None = None,
        expires_at: When | None = None,
        archived: bool | None = None,
        confirm: bool = False,
    ) -> Memory:
        """Change what is given. `expires_at="never"` removes an expiry, and `confirm` says that it still holds."""
        options = {name: value for name, value in locals().items() if name != "self"}
        if expires_at == "never":
            options |= {"expires_at": None, "never_expires": True}
        response = self._caller.call(memory_pb2.UpdateMemoryRequest, set_tags=tags is not None, **options)
        return decode(Memory, response.memory)

    def review(self, id: str, *, approve: bool, reviewer: str | None = None) -> Memory | None:
        """Approve a pending memory, or delete it. One that has an author needs another person as its `reviewer`."""
        response = self._caller.call(memory_pb2.ReviewRequest, id=id, approve=approve, reviewer=reviewer)
        return decode(Memory, response.memory) if response.HasField("memory") else None

    def get(self, id: str | None = None, *, key: str | None = None) -> Memory:
        """One memory by its id, or the current version of a key. Raises `NotFoundError` if there is none."""
        return decode(Memory, self._caller.call(memory_pb2.GetMemoryRequest, id=id, key=key).memory)

    def page(self, id: str, *, after: bool = False) -> Iterator[Memory]:
        """The whole document or conversation that a memory is part of, in order. With `after`, only what follows it."""
        return self._caller.items(memory_pb2.GetPageRequest, "memories", Memory, id=id, after=after)

    def memories(self, *, filter: Filter | None = None) -> Iterator[Memory]:
        """In the order in which they were stored."""
        return self._caller.items(memory_pb2.ListMemoriesRequest, "memories", Memory, filter=filter)

    def forget(
        self,
        ids: str | Iterable[str] | None = None,
        *,
        filter: Filter | None = None,
        everything: bool = False,
        dry_run: bool = False,
    ) -> Forgotten:
        """Delete memories, the facts that only they state, and whatever was derived from them."""
        listed = [ids] if isinstance(ids, str) else list(ids) if isinstance(ids, Iterable) else ids
        if listed == [] and filter is None and not everything:
            return Forgotten(count=0)
        options = {"ids": listed, "filter": filter, "everything": everything, "dry_run": dry_run}
        return decode(Forgotten, self._caller.call(memory_pb2.ForgetRequest, **options))

    def facts(
        self,
        *,
        subject: str | None = None,
        predicate: str | None = None,
        object: str | None = None,
        as_of: When | None = None,
        history: bool = False,
    ) -> Iterator[Fact]:
        """The facts that hold now or at `as_of`, oldest first. `history` adds those of other times."""
        options = {"subject": subject, "predicate": predicate, "object": object, "as_of": as_of, "history": history}
        return self._caller.items(graph_pb2.ListFactsRequest, "facts", Fact, **options)

    def traverse(
        self,
        start: str,
        *,
        predicates: Sequence[str] | None = None,
        direction: str = "out",
        hops: int = 3,
        as_of: When | None = None,
    ) -> Subgraph:
        """The neighbourhood of an entity. `direction` is "out" (subject to object), "in" or "both"."""
        options = {"predicates": predicates, "direction": direction, "hops": hops, "as_of": as_of}
        return decode(Subgraph, self._caller.call(graph_pb2.TraverseRequest, start=start, **options))

    def impact(self, entity: str, *, as_of: When | None = None) -> Recall:
        """All that breaks when an entity goes down."""
        return decode(Recall, self._caller.call(graph_pb2.ImpactRequest, entity=entity, as_of=as_of).recall)

    def path(self, start: str, end: str, *, as_of: When | None = None) -> Recall:
        """How two entities are connected: one answer with a shortest path, or none."""
        return decode(Recall, self._caller.call(graph_pb2.PathRequest, start=start, end=end, as_of=as_of).recall)

    def schema(self) -> Schema:
        """The types and predicates that the facts use, with counts and examples."""
        return decode(Schema, self._caller.call(graph_pb2.GetSchemaRequest))

    def plan(self, query: str, *, as_of: When | None = None) -> Plan:
        """How `recall` would read a question. Its `query` can be corrected, and run with `Client.query`."""
        return decode(Plan, self._caller.call(graph_pb2.PlanQuestionRequest, query=query, as_of=as_of).plan)

    def query(self, path: PathQuery | Mapping[str, Any], *, limit: int = 10, as_of: When | None = None) -> Recall:
        """Run a path query, or a dict of the same shape. `limit` bounds hits, not answers."""
        return decode(Recall, self._caller.call(graph_pb2.QueryRequest, path=path, limit=limit, as_of=as_of).recall)

    def entities(self, query: str | None = None, *, type: str | None = None) -> Iterator[Entity]:
        """`query` is a name, an alias or a part of a name."""
        return self._caller.items(graph_pb2.ListEntitiesRequest, "entities", Entity, query=query, type=type)

    def alias(self, name: str, *, of: str | None) -> None:
        """Declare `name` to be another name of `of`. None undoes it, also where the alias was learnt from text."""
        self._caller.call(graph_pb2.AliasRequest, name=name, of=of)

    def retract(self, subject: str, predicate: str, object: str, *, undo: bool = False) -> list[Fact]:
        """Declare a fact to be wrong, in all that is stored and in documents to come. Returns the facts affected."""
        options = {"subject": subject, "predicate": predicate, "object": object, "undo": undo}
        return [decode(Fact, fact) for fact in self._caller.call(graph_pb2.RetractRequest, **options).facts]

    def retractions(self) -> list[Retraction]:
        return [decode(Retraction, each) for each in self._caller.call(graph_pb2.ListRetractionsRequest).retractions]

    def suggest_merges(self) -> list[MergeSuggestion]:
        """Names that may be one entity. Nothing is merged until you call `alias`."""
        return [decode(MergeSuggestion, each) for each in self._caller.call(graph_pb2.SuggestMergesRequest).suggestions]

    def with_namespace(self, name: str) -> "Client":
        """A client for another namespace. It shares this one's connection, and closes with it."""
        return Client(Caller(self._caller.transport, checked_namespace(name)), _owns_transport=False)

    def close(self) -> None:
        if self._owns_transport:
            self._caller.transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()


def _to_message(observation: Observation) -> memory_pb2.Observation:
    if not isinstance(observation, Observation):
        raise InvalidArgumentError(f"remember_many takes graphmem.Observation items, not {type(observation).__name__}.")
    derived = {
        "replaces": [observation.replaces] if isinstance(observation.replaces, str) else observation.replaces,
        "skip_extraction": observation.claims is not None,
        "utc_offset_minutes": utc_offset_minutes(observation.occurred_at),
    }
    return encode(memory_pb2.Observation, observation, **derived)
