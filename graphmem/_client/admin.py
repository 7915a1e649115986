"""`client.admin`."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from graphmem._client import snapshot_files
from graphmem._client.caller import Caller
from graphmem._wire.codec import decode
from graphmem.types import AuditEntry, Maintenance, Reextracted, Snapshot, Status, Token, When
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

    def set_write_mode(self, mode: str, *, allow_kinds: Sequence[str] = (), everywhere: bool = False) -> None:
        """In "open", writes are stored; in "review" held, except for `allow_kinds`; in "paused" refused.

        `everywhere` pauses every namespace or, with "open", returns each to its own mode. `forget` always works.
        """
        self._caller.call(pb.SetWriteModeRequest, mode=mode, allow_kinds=allow_kinds, everywhere=everywhere)

    def set_size_budget(self, memories: int | None) -> None:
        """Have `maintain` archive the least valuable memories beyond this many. None lifts the budget."""
        self._caller.call(pb.SetSizeBudgetRequest, memories=memories)

    def maintain(self, *, dry_run: bool = False) -> Maintenance:
        """Expire, archive, merge, promote and summarise. It deletes nothing, and `revert` undoes it."""
        return decode(Maintenance, self._caller.call(pb.MaintainRequest, dry_run=dry_run).maintenance)

    def revert(self, run_id: str | None = None) -> Maintenance:
        """Undo a run of `maintain`, by default the latest. Returns the changes that were undone."""
        return decode(Maintenance, self._caller.call(pb.RevertRequest, run_id=run_id).maintenance)

    def export(self, path: str | os.PathLike[str], *, format: str = "jsonl") -> Snapshot:
        """Write this namespace to a file: "jsonl" for `restore`, or "markdown" to grep and keep in git."""
        return snapshot_files.export(self._caller, Path(path), format)

    def restore(self, path: str | os.PathLike[str]) -> Snapshot:
        """Load a "jsonl" export into this namespace, which must be empty."""
        return snapshot_files.restore(self._caller, Path(path))

    def purge(self) -> None:
        """Erase from the disk all that was forgotten, in every namespace."""
        self._caller.call(pb.PurgeRequest)

    def doctor(self) -> list[str]:
        """Check the ledger, and this namespace's indexes against it. Returns those that had to be rebuilt."""
        return list(self._caller.call(pb.DoctorRequest).repaired)

    def audit(
        self,
        *,
        who: str | None = None,
        memory_id: str | None = None,
        since: When | None = None,
        until: When | None = None,
        everywhere: bool = False,
    ) -> Iterator[AuditEntry]:
        """The calls made on this namespace, or on all, oldest first."""
        options = {"who": who, "memory_id": memory_id, "since": since, "until": until, "everywhere": everywhere}
        return self._caller.items(pb.ListAuditRequest, "entries", AuditEntry, **options)

    def create_token(self, name: str, *, grants: Sequence[str]) -> Token:
        """Each grant is like "read:acme/users" or "admin:*". From now on, every call to the server needs a token."""
        return decode(Token, self._caller.call(pb.CreateTokenRequest, name=name, grants=grants).token)

    def tokens(self) -> list[Token]:
        return [decode(Token, token) for token in self._caller.call(pb.ListTokensRequest).tokens]

    def revoke_token(self, id: str) -> Token:
        return decode(Token, self._caller.call(pb.RevokeTokenRequest, id=id).token)
