"""A passage to its outline: headings, entries and sentences, in reading order."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from graphmem_extractors._keys import name_key
from graphmem_extractors._lexicon.kinds import GIVEN_NAMES
from graphmem_extractors._lexicon.relations import SUBJECT_HEADERS
from graphmem_extractors._records import Passage
from graphmem_extractors._text.blocks import Block, Span, blank_markup, join_lines, split_blocks
from graphmem_extractors._text.diagrams import read_diagram
from graphmem_extractors._text.fields import (
    LABEL,
    read_front_matter,
    read_manifest,
    read_table,
    role_asked,
    role_of,
    values_of,
)
from graphmem_extractors._text.outline import Entry, Heading, Item, Part, Sentence, Token
from graphmem_extractors._text.tokens import LONGEST_PART, split_parts, split_sentences, tokenise

_LONGEST_HEADING = 200
_LONGEST_FIELD = 8  # words between commas; a longer value is a sentence after a colon
_SPEAKER = re.compile(r"\s{0,4}([A-Z][^\W\d_]{0,20}(?: [A-Z][^\W\d_]{1,20})?)\s{0,3}:\s+(?=[A-Z][a-z' ])")
_ITEM_LEAD = re.compile(r"(.{1,90}?)(?:\s*:\s|\s+[-–—]\s|\s*[(,]|\s+(?:for|to)\s|\.?\s*$)")


def outline(passage: Passage) -> list[Item]:
    page = _Page(_speakers(passage.text))
    for level, text in enumerate((passage.title or "", *passage.headings)):
        if text:
            page.add_heading(level, text)
    for block in split_blocks(passage.text):
        page.add(block)
    return page.items


def _speakers(text: str) -> set[str]:
    """The names that open the turns of a transcript, where they are no part of the sentence."""
    labels = Counter(found[1] for line in text.split("\n") if (found := _SPEAKER.match(blank_markup(line[:80]))))
    people = {label for label, turns in labels.items() if turns > 1 or name_key(label.split()[0]) in GIVEN_NAMES}
    return {label for label in people if not role_of(label) and not _names_subject(label)}


@dataclass
class _Page:
    speakers: set[str]
    items: list[Item] = field(default_factory=list)
    list_role: str | None = None  # what a heading or a label says of the list below it
    lead_in: Sentence | None = None  # a sentence that ends in a colon, which the items below complete
    outer_item: str = ""  # the name that leads the list item which this one is nested in

    def add(self, block: Block) -> None:
        if block.kind != "item":
            self.lead_in, self.outer_item = None, ""
        if block.kind == "front":
            self.items += read_front_matter(block.lines)
        elif block.kind == "manifest":
            self.items += read_manifest(block.lines)
        elif block.kind == "diagram":
            self.items += read_diagram(block.lines)
        elif block.kind == "heading":
            self.add_heading(block.depth, block.lines[0].text)
        elif block.kind == "table":
            self._add_table(block)
        elif block.kind == "item":
            self._add_item(join_lines(block.lines).cut(0), block.depth)
        else:
            self._add_paragraph(block.lines)

    def add_heading(self, level: int, text: str) -> None:
        text = " ".join(blank_markup(text[:_LONGEST_HEADING]).split())
        text = re.sub(r"^\d[\d.]*\s+", "", text)
        self.items.append(Heading(level, text, [token.text for token in tokenise(Span(text, 0)) if token.shape]))
        self.list_role = role_asked(text) if re.match(r"(?i)wh\w+ .*\b(?:it|this)\b", text) else role_of(text)

    def _add_table(self, block: Block) -> None:
        for found in read_table(block.lines):
            if isinstance(found, Entry):
                self.items.append(found)
                if found.role == "listed" and self.list_role:
                    self.items.append(found._replace(holder="", role=self.list_role, values=[found.holder]))
            else:
                self._add_prose(found[1], about=found[0])

    def _add_paragraph(self, lines: list[Span]) -> None:
        # A line that opens with a label stands alone; other lines are wrapped prose.
        groups: list[list[Span]] = []
        for line in lines:
            if not groups or _opens_with_label(line) or _is_field(groups[-1][-1]):
                groups.append([])
            groups[-1].append(line)
        for group in groups:
            self._add_prose(join_lines(group))
        self._note_lead_in(lines[-1])

    def _note_lead_in(self, line: Span) -> None:
        if line.text.rstrip().endswith(":") or role_of(line.text):
            self.list_role = role_of(line.text)
            last = self.items[-1] if self.items else None
            self.lead_in = last if isinstance(last, Sentence) and last.parts and not self.list_role else None

    def _add_item(self, item: Span, depth: int) -> None:
        if item.text.startswith("[ ]"):  # still to do
            return
        holder = self.outer_item if depth else ""
        if _is_field(item) or item.text.endswith(":"):
            self._add_prose(item, about=holder)
            self._note_lead_in(item)
            if not depth and not self.list_role:
                self.outer_item = "".join(values_of(item.text.rstrip(":"), "")[:1])
            return
        lead = _ITEM_LEAD.match(item.text)
        names = values_of(lead[1], self.list_role or "") if lead and len(lead[1].split()) <= 5 else []
        if self.list_role and not names and (first := tokenise(item)[:1]) and first[0].shape not in ("", "initial"):
            names = [first[0].text]
        if self.list_role and names:
            self.items.append(Entry(item.start, item.end, holder, self.list_role, names))
        elif self.lead_in and names and lead and _is_only(names, lead[1]):
            self._complete_lead_in(self.lead_in, names, item)
        about = names[0] if names and lead and _is_only(names, lead[1]) else holder
        if not depth:
            self.outer_item = about
        self._add_prose(item, about=about)

    def _complete_lead_in(self, lead_in: Sentence, names: list[str], item: Span) -> None:
        """Read "It depends on:" and its items as one sentence."""
        tokens = next((part for part in reversed(lead_in.parts) if not part.aside), lead_in.parts[0]).tokens
        if len(tokens) >= LONGEST_PART:
            return
        for name in names:
            if tokens[-1].text != ":":
                tokens.append(Token("and", item.start))
            tokens += tokenise(Span(name, item.start))
        at = next(n for n in range(len(self.items) - 1, -1, -1) if self.items[n] is lead_in)
        self.items[at] = self.lead_in = lead_in._replace(end=item.end)

    def _add_prose(self, span: Span, about: str = "") -> None:
        if (label := _SPEAKER.match(span.text)) and label[1] in self.speakers:
            span = span.cut(label.end())
        for sentence in split_sentences(span):
            entries = list(_entries(sentence, about))
            for entry in entries:
                about = entry.holder
            self.items += entries
            if not entries or "(" in sentence.text:
                parts = split_parts(tokenise(sentence))
                self.items.append(Sentence(sentence.start, sentence.end, parts, about))
                self.items += _bracketed_entries(sentence, parts)


def _bracketed_entries(sentence: Span, parts: list[Part]) -> Iterator[Entry]:
    """The fields of "Billing (lead: Ana Ruiz)"."""
    for part in parts:
        if part.after:
            begin, last = part.tokens[0].start - sentence.start, part.tokens[-1].start - sentence.start
            for entry in _entries(sentence.cut(begin, last + len(part.tokens[-1].text)), part.after):
                yield entry._replace(start=sentence.start, end=sentence.end)


def _is_only(names: list[str], text: str) -> bool:
    """Whether the text holds little more than these names."""
    opens_with_name = re.sub(r"^\W*(?i:the |our )?\W*", "", text).startswith(names[0].split()[0])
    return opens_with_name and len(text.split()) <= sum(len(name.split()) for name in names) + 2


def _opens_with_label(line: Span) -> bool:
    label = LABEL.match(line.text)
    return bool(label and len(label[1].split()) <= 3 and (label[1][0].isupper() or role_of(label[1])))


def _is_field(line: Span) -> bool:
    label = LABEL.match(line.text)
    if not label or not _opens_with_label(line) or line.text.rstrip().endswith(","):
        return False
    value = line.text[label.end() :]
    return bool(role_of(label[1]) or _names_subject(label[1])) and _is_short(value)


def _is_short(value: str) -> bool:
    return all(len(piece.split()) <= _LONGEST_FIELD for piece in re.split(r"[,;|.]", re.sub(r"\([^()]*\)", "", value)))


def _names_subject(label: str) -> bool:
    return SUBJECT_HEADERS.get(label.lower().strip()) in ("system", "service") and label.lower() not in ("what", "from")


def _entries(sentence: Span, holder: str) -> Iterator[Entry]:
    """The fields of a line such as "Service: a | Owner: b"."""
    if not LABEL.match(sentence.text):
        return
    for piece in re.split(r"[|·;]|,(?=\s[\w ]{1,20}:\s)", sentence.text):
        if not (label := LABEL.match(piece)):
            continue
        value, role = piece[label.end() :], role_of(label[1])
        if _names_subject(label[1]) and len(value.split()) <= 4 and (names := values_of(value, "")):
            holder = names[0]
            yield Entry(sentence.start, sentence.end, holder, "listed", ["system"])
        elif role and (_is_short(value) or role in ("cause", "fix")) and (values := values_of(value, role)):
            yield Entry(sentence.start, sentence.end, holder, role, values)
