"""`client.reading`."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from graphmem._client.caller import Caller
from graphmem._wire.codec import decode, encode
from graphmem.types import Claim, Lead, ReadClaim, ReadingProgress, ReadName, Submitted, Work
from graphmem.v1 import admin_pb2, graph_pb2, memory_pb2
from graphmem.v1 import reading_pb2 as pb

_POLL_SECONDS = 0.25
_PATIENCE_SECONDS = 30.0  # for a problem to pass, while nothing is read


class Reading:
    """The queue through which a language model reads what is stored, and the local reader's leads."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def take(self) -> Work | None:
        """The next page or thread, or None if nothing waits. Nobody else gets it for ten minutes."""
        response = self._caller.call(pb.TakeWorkRequest)
        return decode(Work, response.work) if response.HasField("work") else None

    def submit(
        self,
        id: str,
        *,
        claims: Sequence[ReadClaim | Mapping[str, Any]],
        names: Sequence[ReadName | Mapping[str, Any]] = (),
        reader: str | None = None,
    ) -> Submitted:
        """Hand back the reading of some work, in place of any earlier one. `reader` names the model."""
        return decode(
            Submitted, self._caller.call(pb.SubmitWorkRequest, id=id, names=names, claims=claims, reader=reader)
        )

    def progress(self) -> ReadingProgress:
        return decode(ReadingProgress, self._caller.call(pb.GetReadingProgressRequest))

    def wait(self, report: Callable[[ReadingProgress], None] | None = None) -> ReadingProgress:
        """Until the store's own readers have done all that they can. The result's `problem` says what stopped them."""
        last, changed = None, time.monotonic()
        while (now := self.progress()).unread or (now.endpoint and now.waiting):
            if (now.read, now.waiting, now.unread) != last:
                last, changed = (now.read, now.waiting, now.unread), time.monotonic()
                (report or (lambda _: None))(now)
            if time.monotonic() - changed > _PATIENCE_SECONDS and (now.problem or self._is_stuck()):
                break
            time.sleep(_POLL_SECONDS)
        return now

    def retry(self) -> None:
        """Put the passages whose reading failed back in the queue."""
        self._caller.call(pb.RetryReadingRequest)

    def leads(self, about: str | None = None) -> Iterator[Lead]:
        """The claims that the local reader is too unsure of. They are no facts, and enter no answer."""
        return self._caller.items(pb.ListLeadsRequest, "leads", Lead, about=about)

    def review(self, lead: Lead, *, approve: bool) -> None:
        """Approving states the lead outright, in a memory derived from its own. Rejecting retracts it."""
        names = {"subject": lead.subject, "predicate": lead.predicate, "object": lead.object}
        if not approve and not lead.ended:
            self._caller.call(graph_pb2.RetractRequest, **names)
            return
        types = {"subject_type": lead.subject_type, "object_type": lead.object_type}
        claim = Claim(**names, **types, valid_to=lead.said_at if approve and lead.ended else None)
        cited = lead.evidence
        observation = encode(
            memory_pb2.Observation,
            text=cited.sentence if approve else f"{lead.subject} {lead.predicate} {lead.object} still holds.",
            kind="semantic",
            source=cited.source,
            occurred_at=lead.said_at,
            claims=[claim],
            trust=cited.trust,
            derived_from=[cited.memory_id],
        )
        self._caller.call(memory_pb2.RememberRequest, observations=[observation])

    def _is_stuck(self) -> bool:
        status = self._caller.call(admin_pb2.StatusRequest)
        return bool(status.troubles) or status.write_mode == "paused"
