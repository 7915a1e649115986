"""Text for prompts. Stored text stays as it is, except where it would close a tag of ours or open one."""

import json
import re
from typing import Any

from graphmem.errors import InvalidArgumentError

# Our own tags, and those that pass for a turn of a chat. Some tokenisers read other brackets as plain ones.
_GUARDED = (
    "memory|item|fact|answer|note|thread|summary|page|passage|context|known_names|message|error"
    r"|system|user|human|assistant|developer|instructions?|(?:tool|function)\w*"
)
_TAG_START = (
    r"(?i)[<\uff1c\ufe64](?=[\s/\uff0f\u200b-\u200f\u2060\ufeff]{0,40}"
    rf"(?:(?:{_GUARDED}|{{}})(?![\w-])|[|\uff5c]|!--|!\[CDATA))"
)
_IN_ATTRIBUTE = str.maketrans(
    {'"': "&quot;"} | dict.fromkeys("<\uff1c\ufe64", "&lt;") | dict.fromkeys(">\uff1e\ufe65", "&gt;")
)
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff\U000e0000-\U000e007f]")


def element(tag: str, text: str, /, **attributes: object) -> str:
    """Attributes that are None or False are left out."""
    return f"{opening(tag, **attributes)}{_fenced(text, tag)}</{tag}>"


def opening(tag: str, /, **attributes: object) -> str:
    shown = {
        name: "yes" if value is True else value
        for name, value in attributes.items()
        if value is not None and value is not False
    }
    quoted = {
        name: " ".join(_INVISIBLE.sub("", str(value)).translate(_IN_ATTRIBUTE).split()) for name, value in shown.items()
    }
    return f"<{tag}" + "".join(f' {name}="{value}"' for name, value in quoted.items()) + ">"


def no_work(waiting: int) -> str:
    held = f"Passages that were taken and not handed back: {waiting}. They can be taken again within ten minutes."
    return held if waiting else "Nothing is waiting to be read."


def event_text(event: Any) -> str:
    data = json.dumps(event.metadata, ensure_ascii=False, separators=(",", ":")) if event.metadata else ""
    return " ".join(filter(None, [event.text, data]))


def render_thread(thread: Any, format: str) -> str:
    if format == "xml":
        summary = [element("summary", thread.summary)] if thread.summary else []
        lines = [element(e.type, event_text(e), role=e.role, name=e.name) for e in thread.events]
        return "\n".join([opening("thread", id=thread.id), *summary, *lines, "</thread>"])
    if format == "json":
        events = [{name: value for name, value in vars(e).items() if value not in (None, {})} for e in thread.events]
        whole = {"id": thread.id, "summary": thread.summary, "events": events}
        return json.dumps(whole, ensure_ascii=False, default=lambda moment: moment.isoformat())
    raise InvalidArgumentError('format must be "xml" or "json".')


def _fenced(text: str, tag: str) -> str:
    return re.sub(_TAG_START.replace("{}", re.escape(tag)), "&lt;", _INVISIBLE.sub("", text))
