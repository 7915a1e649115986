"""Who may make which call, on which namespaces."""

from dataclasses import dataclass
from typing import NamedTuple

from graphmem._wire.namespaces import checked_namespace
from graphmem.errors import InvalidArgumentError, PermissionDeniedError

EVERYWHERE = "*"
ROLES = ("read", "write", "review", "admin")


class Rule(NamedTuple):
    role: str
    stops_when_paused: bool = False
    is_bulk: bool = False  # it waits its turn, so that it cannot starve recall
    filters_itself: bool = False  # it names no namespace, and shows each caller only its own


def _each(rule: Rule, calls: str) -> dict[str, Rule]:
    return dict.fromkeys(calls.split(), rule)


# A call that is missing here fails for everyone. One that names no namespace needs its role on all of them.
RULES = {
    **_each(Rule("read"), "Recall FindSkills GetContext GetMemory ListMemories ListDocuments ReadThread ListThreads"),
    **_each(Rule("read"), "GetPage GetProfile ListFacts Traverse Impact Path ListEntities SuggestMerges Status"),
    **_each(Rule("read"), "GetSchema PlanQuestion Query ListRetractions GetReadingProgress ListLeads"),
    **_each(Rule("write", stops_when_paused=True), "TakeWork SubmitWork RetryReading"),
    **_each(Rule("read", filters_itself=True), "ListNamespaces"),
    **_each(Rule("write", stops_when_paused=True), "Remember UpdateMemory Feedback Alias Retract MoveDocuments"),
    **_each(Rule("write", stops_when_paused=True), "AppendEvents CompactThread ReflectThread SetScratch"),
    **_each(Rule("write", stops_when_paused=True), "RememberChat CorrectProfile"),
    **_each(Rule("write", stops_when_paused=True, is_bulk=True), "PutDocuments"),
    **_each(Rule("write"), "Forget ForgetProfile DeleteDocuments DeleteThread"),
    **_each(Rule("review", stops_when_paused=True), "Review"),
    **_each(Rule("admin"), "SetWriteMode SetSizeBudget Export ListAudit"),
    **_each(Rule("admin", is_bulk=True), "Doctor Purge"),
    **_each(Rule("admin", stops_when_paused=True, is_bulk=True), "Reextract Maintain Revert Restore"),
    **_each(Rule("admin"), "CreateToken ListTokens RevokeToken"),
}


@dataclass(frozen=True)
class Principal:
    name: str | None
    grants: tuple[str, ...]  # each "role:prefix"
    id: str | None = None

    def may(self, role: str, namespace: str) -> bool:
        """Every role may read, and admin may do anything. A prefix matches whole segments."""
        return any(
            (role in ("read", own) or own == "admin")
            and (prefix == EVERYWHERE or f"{namespace}/".startswith(f"{prefix}/"))
            for own, prefix in (grant.split(":", 1) for grant in self.grants)
        )

    def require(self, role: str, namespace: str) -> None:
        if not self.may(role, namespace):
            raise PermissionDeniedError(
                f"This call needs a token with the grant {role}:{namespace}. Ask an admin for one."
            )


OWNER = Principal(None, (f"admin:{EVERYWHERE}",))  # whoever has the store's files, or its unguarded loopback port


def checked_grant(grant: str) -> str:
    role, _, prefix = grant.partition(":")
    if role not in ROLES or not prefix:
        raise InvalidArgumentError(
            f"Write a grant as ROLE:PREFIX, such as read:acme/users or admin:*. The roles are {', '.join(ROLES)}."
        )
    return f"{role}:{prefix if prefix == EVERYWHERE else checked_namespace(prefix.removesuffix('/'))}"
