"""A CODEOWNERS file: who owns each service's folder."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from graphmem._documents.catalogues.entries import Link, Named, entry
from graphmem._documents.parsed import Parsed

_HOLDERS = re.compile(r"(?:micro)?services?|apps?|applications|packages|cmd|src|components|charts|projects|workers")
_NO_SERVICE = re.compile(
    r"(?i)\..*|docs?|documentation|tests?|specs?|e2e|scripts?|tools?|bin|build|dist|ci|config|examples?|vendor|libs?"
    r"|pkg|internal|common|shared|utils?|assets|static|public|deploy(?:ments?)?|infra(?:structure)?|terraform|k8s"
    r"|kubernetes|helm|migrations|protos?|main|hack|licen[sc]e|codeowners|owners|\w+file|.*\.\w{1,5}"
)
_SECTION = re.compile(r"\^?\[[^\]]+\](?:\[\d+\])?(\s.*)?")  # GitLab's, with the owners of its rules


class _Rule(NamedTuple):
    line: int
    pattern: str
    owners: list[str]


def read(text: str, name: str, path: Path | None = None) -> Parsed:
    root = path and (path.parents[1] if path.parent.name in (".github", ".gitlab", "docs") else path.parent)
    # A rule for everything, or for a type of file, names reviewers and not the owners of a service.
    rules = [rule for rule in _rules(text) if not re.fullmatch(r"[/*]*(?:\.\w+)?", rule.pattern)]
    specs = [(rule, GitIgnoreSpec.from_lines([re.sub(r"/\*$", "/", rule.pattern)])) for rule in reversed(rules)]
    chunks = []
    for folder in dict.fromkeys(folder for rule in rules for folder in _folders(rule.pattern, root)):
        rule = next((rule for rule, spec in specs if spec.match_file(f"{folder}/any")), None)  # the last one wins
        if rule and rule.owners and _is_a_service(folder):
            this = Named(folder.name)
            links = [Link(_owner(each), "owns", this) for each in rule.owners]
            chunks.append(entry(this, "a folder in CODEOWNERS", rule.line, links, {"Folder": str(folder)}))
    return Parsed(chunks, warnings=() if chunks else ("names the owner of no service's folder",))


def _rules(text: str) -> Iterator[_Rule]:
    usual: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        line = re.sub(r"(?:^|\s)#.*", "", line).strip()
        if section := _SECTION.fullmatch(line):
            usual = (section[1] or "").split()
        elif line and not line.startswith("!"):
            pattern, *owners = re.split(r"(?<!\\)\s+", line)
            yield _Rule(number, pattern, [each for each in owners or usual if "@" in each])


def _folders(pattern: str, root: Path | None) -> list[PurePosixPath]:
    """Those that a pattern names; and those in it, if it is a folder of services or has a wildcard."""
    plain = re.sub(r"(?:/\*{0,2})+$|^\*\*/", "", pattern).strip("/").replace("\\ ", " ")
    if not plain or ".." in plain or "**" in plain:
        return []
    wanted = f"{plain}/*" if _HOLDERS.fullmatch(PurePosixPath(plain).name) else plain
    if not re.search(r"[*?]", wanted):
        return [PurePosixPath(wanted)]
    found = sorted(each for each in root.glob(wanted) if each.is_dir()) if root else []
    return [PurePosixPath(each.relative_to(root or each).as_posix()) for each in found]


def _is_a_service(folder: PurePosixPath) -> bool:
    is_placed = len(folder.parts) == 1 or (_HOLDERS.fullmatch(folder.parent.name) and "src" not in folder.parts[1:])
    return bool(is_placed) and not (_NO_SERVICE.fullmatch(folder.name) or _HOLDERS.fullmatch(folder.name))


def _owner(written: str) -> Named:
    """`@org/team`, `@user` or an e-mail address."""
    return Named(written.rpartition("/")[2].lstrip("@"), "team" if "/" in written else "person")
