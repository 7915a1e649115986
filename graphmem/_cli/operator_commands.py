"""Commands for whoever runs a store."""

from collections.abc import Sequence
from pathlib import Path

from graphmem._cli.command import Commands, Invocation
from graphmem._cli.output import counted, say, warn
from graphmem._settings.schema import Settings
from graphmem.errors import InvalidArgumentError
from graphmem.types import AuditEntry, Token


def register(commands: Commands) -> None:
    tokens = commands.group("tokens", "Manage who may call the server.")
    parser = tokens.add("create", create_token, creates_store=True)
    parser.add_argument("name", metavar="NAME", help="the author of what it writes")
    parser.add_argument(
        "grants", nargs="+", metavar="ROLE:PREFIX", help="such as read:acme, write:acme/bots or admin:*"
    )
    tokens.add("list", list_tokens)
    tokens.add("revoke", revoke_token).add_argument("id", metavar="ID")

    parser = commands.add("audit", audit)
    parser.add_argument("--who", metavar="NAME")
    parser.add_argument("--memory-id", metavar="ID")
    parser.add_argument("--since", metavar="DATE")
    parser.add_argument("--until", metavar="DATE")
    parser.add_argument("--everywhere", action="store_true", help="in every namespace")

    commands.add("kill-switch", kill_switch).add_argument("position", choices=("on", "off"))
    commands.add("purge", purge)
    commands.add("doctor", doctor).add_argument("--everywhere", action="store_true", help="in every namespace")
    commands.add("backup", backup).add_argument("folder", type=Path, metavar="NEW_FOLDER")
    commands.add("rekey", rekey).add_argument("key_file", metavar="NEW_KEY_FILE")
    commands.add("reembed", reembed)


def create_token(call: Invocation) -> None:
    """Make a token. From then on, every call to the server needs one."""
    token = call.client.admin.create_token(call.arguments.name, grants=call.arguments.grants)
    warn(f"Made token {token.id}. Keep it now: only its hash is stored.")
    call.show(token, lambda token: say(str(token.secret)))


def list_tokens(call: Invocation) -> None:
    """List tokens."""
    call.show(call.client.admin.tokens(), _draw_tokens)


def revoke_token(call: Invocation) -> None:
    """Revoke a token, at once."""
    call.show(call.client.admin.revoke_token(call.arguments.id), lambda token: _draw_tokens([token]))


def audit(call: Invocation) -> None:
    """Show who read and wrote what."""
    options = {name: getattr(call.arguments, name) for name in ("who", "memory_id", "since", "until", "everywhere")}
    call.show(list(call.client.admin.audit(**options)), _draw_audit)


def kill_switch(call: Invocation) -> None:
    """Pause the writes of every namespace, or let them go on. `write-mode paused` does it for one."""
    is_on = call.arguments.position == "on"
    call.client.admin.set_write_mode("paused" if is_on else "open", everywhere=True)
    call.show({"paused": is_on}, lambda _: say("All writes are paused." if is_on else "Writes go on."))


def purge(call: Invocation) -> None:
    """Erase from the disk all that was forgotten."""
    call.client.admin.purge()
    call.show({}, lambda _: say("Purged."))


def doctor(call: Invocation) -> None:
    """Check the ledger, check the indexes against it, and repair them."""
    names = call.client.admin.namespaces() if call.arguments.everywhere else [call.client.namespace]
    call.show({name: call.client.with_namespace(name).admin.doctor() for name in names}, _draw_repairs)


def backup(call: Invocation) -> None:
    """Copy the store to a new folder, also while a server holds it."""
    from graphmem._embedded import offline as _offline

    _offline.back_up(_local(call), call.arguments.folder)
    call.show({"folder": str(call.arguments.folder)}, lambda _: say(f"Backed up to {call.arguments.folder}."))


def rekey(call: Invocation) -> None:
    """Encrypt the store, or change its key. Stop its server first."""
    from graphmem._embedded import offline as _offline

    _offline.rekey(_local(call), call.arguments.key_file)
    call.show({}, lambda _: say(f"Done. Now set encryption.key_file to {call.arguments.key_file}."))


def reembed(call: Invocation) -> None:
    """Move the store to the embedder that the settings name. Stop its server first."""
    from graphmem._embedded import offline as _offline

    count = _offline.reembed(_local(call))
    call.show({"memories": count}, lambda _: say(f"Embedded {counted(count, 'memory', 'memories')} again."))


def _local(call: Invocation) -> Settings:
    if call.settings.address:
        raise InvalidArgumentError("This command works on a store's files. Run it on that machine, with --store.")
    return call.settings


def _draw_tokens(tokens: Sequence[Token]) -> None:
    for token in tokens:
        say(f"{token.id}  {token.name}  {' '.join(token.grants)}{'  (revoked)' if token.revoked_at else ''}")


def _draw_audit(entries: Sequence[AuditEntry]) -> None:
    for each in entries:
        what = f"{each.who or '-'}  {each.namespace}  {each.call}  {each.outcome}"
        say(f"{each.at:%Y-%m-%dT%H:%M:%SZ}  {what}  {' '.join(each.ids)}".rstrip())


def _draw_repairs(repairs: dict[str, list[str]]) -> None:
    for namespace, repaired in repairs.items():
        say(f"{namespace}: {'rebuilt the ' + ' and '.join(repaired) + ' index' if repaired else 'sound'}.")
