"""Reads the labels that LABELS.md describes. As a command, it checks the files that it is given."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
PAGES = HERE.parents[2] / "shared" / "training"

TYPES = "service datastore topic host external team person organisation place incident thing".split()  # noqa: SIM905
PREDICATES = (  # noqa: SIM905
    "depends_on calls reads_from writes_to publishes_to consumes_from runs_on owns member_of leads part_of works_for "
    "lives_in located_in manages prefers dislikes allergic_to caused fixed retired"
).split()
_LABEL = re.compile(r"(?:(?P<line>\d+)|=>) +(?:(?P<mark>[-+!~?]) +)?(?P<a>.+?) > (?P<predicate>\w+) > (?P<b>.+)")


class Label(NamedTuple):
    line: int  # from 1
    mark: str
    subject: str
    predicate: str
    object: str


@dataclass
class Page:
    name: str  # its path, or "note"
    lines: list[str] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    about: str | None = None
    speaker: str | None = None


class Organisation:
    """One label file. Without a folder of pages, the text is in the file."""

    def __init__(self, name: str, file: Path, docs: Path | None) -> None:
        self.name, self.docs = name, docs
        self.types: dict[str, str] = {}
        self.spellings: dict[str, str] = {}
        self.pages: list[Page] = []
        self._faults: list[str] = []
        for line in file.read_text("utf-8").split("\n"):
            self._take(line.rstrip())
        self.pages = [part for page in self.pages for part in _split_notes(page)]
        self._forms = sorted(self.spellings, key=len, reverse=True)
        choices = "|".join(map(_pattern, self._forms))
        self._finder = re.compile(rf"(?<![^\W_])(?<!\w[-./_])(?:{choices})(?![^\W_]|[-._]\w)")

    def _take(self, line: str) -> None:
        head, _, rest = line.partition(": ")
        page = self.pages[-1] if self.pages else None
        if line.startswith("@ "):
            name = line[2:].strip()
            text = (self.docs / name).read_text("utf-8", "replace").split("\n") if self.docs else []
            self.pages.append(Page(name, text))
        elif head in TYPES and (page is None or self.docs):
            forms = [form.strip() for form in rest.split(" | ")]
            self.types[forms[0].removeprefix("=")] = head
            self.spellings |= dict.fromkeys(forms, forms[0].removeprefix("="))
        elif page and head in ("about", "speaker") and (self.docs or not page.lines):
            setattr(page, head, rest)
        elif page and (self.docs or line.startswith("=>")) and (found := _LABEL.fullmatch(line.strip())):
            number = int(found["line"] or len(page.lines))
            page.labels.append(Label(number, found["mark"] or "", found["a"], found["predicate"], found["b"]))
        elif page and not self.docs and not line.startswith("=>"):
            page.lines.append(line)
        elif line and not line.startswith("#"):
            self._faults.append(f"not understood: {line}")

    def mentions(self, text: str) -> Iterator[tuple[int, int, str]]:
        for found in self._finder.finditer(text):
            yield found.start(), found.end(), self.spellings[self._forms[(found.lastindex or 1) - 1]]

    def faults(self) -> Iterator[str]:
        yield from self._faults
        for page in self.pages:
            named = {name for *_, name in self.mentions("\n".join(page.lines))} | {page.about, page.speaker}
            for label in page.labels:
                near = "\n".join(page.lines[max(0, label.line - 3) : label.line + 2])
                ends = {label.subject, label.object}
                if label.predicate not in PREDICATES:
                    yield f"{page.name}: unknown predicate in {label}"
                elif not ends <= named & self.types.keys():
                    yield f"{page.name}: a name is not declared, or not in the page: {label}"
                elif not ends & {name for *_, name in self.mentions(near)}:
                    yield f"{page.name}: neither name is near the line: {label}"


def _pattern(form: str) -> str:
    words = r"[-_\s]+".join(map(re.escape, re.split(r"[-_ ]+", form.removeprefix("=")))) + "s?"
    return f"({words})" if form.startswith("=") else f"((?i:{words}))"


def _split_notes(page: Page) -> list[Page]:
    if not page.name.endswith(".jsonl"):
        return [page]
    return [
        Page("note", [json.loads(row)["text"]], [label._replace(line=1) for label in page.labels if label.line == at])
        for at, row in enumerate(page.lines, 1)
        if row
    ]


def load(file: Path, pages: Path = PAGES) -> Organisation:
    if file.name == "labels.txt":
        return Organisation(file.parent.name, file, file.parent / "docs")
    is_real = file.resolve().parent.name == "labels"
    return Organisation(file.stem, file, pages / "unlabelled" / file.stem / "docs" if is_real else None)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        loaded = load(Path(argument))
        words = sum(len(line.split()) for page in loaded.pages for line in page.lines)
        count = sum(len(page.labels) for page in loaded.pages)
        print(f"{argument}: {words} words, {len(loaded.types)} names, {count} labels", *loaded.faults(), sep="\n  ")
