"""`client.admin`."""

from graphmem._client.caller import Caller
from graphmem._client.codec import decode
from graphmem.types import Reextracted, Status
from graphmem.v1 import admin_pb2 as pb


class Admin:
    """Looks after the store."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def status(self) -> Status:
        """Counts for this namespace, and the store's versions."""
        return decode(Status, self._caller.call(pb.StatusRequest))

    def namespaces(self) -> list[str]:
        """The namespaces that have been written to."""
        return [name for page in self._caller.pages(pb.ListNamespacesRequest) for name in page.namespaces]

    def reextract(self) -> Reextracted:
        """Run today's extractors and settings over all that is stored. Explicit claims and corrections stay."""
        before = self.status().facts
        pages = list(self._caller.pages(pb.ReextractRequest))
        return Reextracted(
            memories=sum(page.memories for page in pages),
            facts_before=before,
            facts_after=self.status().facts,
            warnings=tuple(sorted({warning for page in pages for warning in page.warnings})),
        )
