"""The labels of fields and columns that state a relation, and the names in their values."""

import re
from typing import NamedTuple

from graphmem_extractors._kinds import labelled

ARROW, FLOW, ALIAS, ALERT = "->", "~>", "alias", "alert"  # linking reads an arrow by the types at its ends

# A predicate, after "by" where the value is its subject.
_ROLES = labelled(
    by_owns="owner owned_by owning_team maintainer maintained_by responsible_team operated_by managed_by team squad",
    owns="owns maintains responsible_for",
    runs_on="host runs_on hosted_on hosted_at hosted_in hosting cluster deployed_to deployed_on lives_on running_on",
    by_runs_on="runs_here hosted_service workload",
    depends_on="depends_on dependency dep uses needs relies_on talks_to connects_to datastore data_store database",
    by_depends_on="used_by dependant dependent depended_on_by needed_by required_by",
    calls="calls",
    by_calls="caller called_by",
    reads_from="reads reads_from",
    by_reads_from="reader read_by",
    writes_to="writes writes_to",
    by_writes_to="writer",
    publishes_to="publishes publishes_to produces emits",
    by_publishes_to="producer publisher",
    consumes_from="consumes consumes_from subscribes_to",
    by_consumes_from="consumer subscriber",
    by_member_of="member",
    by_leads="lead led_by team_lead",
    part_of="part_of",
    alias="aka alias also_known_as known_as",
    alert="alert alertname",
)
PROPERTIES = "Page properties"  # heads the fields of a page's front matter that state facts
HOLDERS = labelled(  # the label of what a row or a list of fields is about, and its type
    service="service application app job system",
    datastore="database datastore",
    topic="topic queue",
    host="host cluster server machine hostname",
    team="team squad",
    person="person engineer",
    thing="name component",
)
_NOT_A_VALUE = re.compile(
    r"\b(?:not?|none|nobody|n/a|tb[dc]|planned|proposed|formerly|previously|was|until|retired|removed|maybe|unknown"
    r"|decommissioned|unowned|future|soon|nothing|various|all|everything|yes|true|false|null|of|for|to|in|on|via|is)\b(?![-_])",
    re.IGNORECASE,
)
_UNREAL_NOTE = re.compile(r"\(\s*(?:planned|proposed|future|retired|removed|former|not yet|tb[dc]|no longer)", re.I)
_NAME = re.compile(r"[^\W\d][\w.&'’+#-]*(?: [\w.&'’+#-]+){0,3}")
_LONGEST_VALUE = 12_000


class Entry(NamedTuple):
    """A line that relates its holder to some names. With no holder, it is about the page's topic."""

    start: int
    end: int
    holder: str
    role: str
    values: list[str]
    holder_type: str = ""
    is_certain: bool = False  # its place shows that these are names, whatever they look like
    is_drawn: bool = False  # its names are boxes in a diagram


def role_of(label: str) -> str | None:
    return _look_up(label, _ROLES)


def holder_type(label: str) -> str | None:
    return _look_up(re.sub(r"(?i)(?<=\w) name$", "", label.strip()), HOLDERS)


def _look_up(label: str, table: dict[str, str]) -> str | None:
    text = " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*", " ", label[:80]).lower()))
    return next(
        (table[form] for form in (text, text.removesuffix("s"), re.sub("ies$", "y", text)) if form in table), None
    )


def values_of(text: str, *, may_hold_and: bool = False) -> list[str]:
    """The names in a value such as "`a`, b (read only) and the c queue". "Risk and Fraud" may be one."""
    text = re.sub(r"\([^()]*\)", lambda note: " not " if _UNREAL_NOTE.match(note[0]) else "", text[:_LONGEST_VALUE])
    text = re.split(r"\s[-–—]\s|\.\s", text)[0]
    pieces = re.split(r"[,;]|\s[/+]\s" if may_hold_and and "," not in text else r"[,;]|\s(?:and|[/+])\s", text)
    names = []
    for piece in pieces:
        code = re.match(r"\s*`([^`]+)`", piece)
        name = " ".join((code[1] if code else piece).strip(" \t\"'.[]“”@").split())
        name = re.sub(r"(?i)^(?:the|our) ", "", name)
        names += [name] if _NAME.fullmatch(name) and not _NOT_A_VALUE.search(name) else []
    return names
